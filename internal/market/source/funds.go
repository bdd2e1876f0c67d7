package source

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"bullpen/internal/market"
)

// FundQuery asks for a fund's holdings.
type FundQuery struct {
	Symbol market.Symbol
	Year   int  // of a Chinese fund's reports; 0 for the latest
	Full   bool // takes only a Chinese fund's complete, half-yearly list
	AsOf   string
}

// FundHoldings lists what a fund holds, largest first.
func (c *Client) FundHoldings(ctx context.Context, q FundQuery) (market.Table, error) {
	if err := q.Symbol.Ambiguity(); err != nil {
		return market.Table{}, err
	}
	var ids []ID
	if q.Symbol.Market == market.US {
		ids = []ID{SEC}
	}
	switch err := c.undated(q.AsOf, "holdings that come without a date of publication"); {
	case err != nil && ids == nil:
		return market.Table{}, err
	case err != nil:
	case q.Symbol.IsAShare():
		ids = []ID{Eastmoney}
	default:
		ids = append(ids, Yahoo)
	}
	fetchers := map[ID]func(context.Context, FundQuery) (market.Table, error){SEC: c.secFund, Yahoo: c.yahooFund, Eastmoney: c.eastmoneyFund}
	return firstTable(ctx, ids, func(id ID) (market.Table, error) { return fetchers[id](ctx, q) })
}

// secFundID is a fund's series, or the CIK of a trust that has none.
func (c *Client) secFundID(ctx context.Context, symbol market.Symbol) (string, error) {
	// Each row is a CIK, a series, a class and a ticker.
	funds, err := fetchJSON(ctx, c, c.secRequest("https://www.sec.gov/files/company_tickers_mf.json"), asIs[struct{ Data [][]any }])
	if err != nil && !errors.Is(err, ErrNoData) {
		return "", err
	}
	for _, row := range funds.Data {
		if len(row) == 4 && row[3] == symbol.Code {
			return fmt.Sprint(row[1]), nil
		}
	}
	cik, err := c.cikOf(ctx, symbol)
	return strconv.Itoa(cik), err
}

type fundReport struct {
	XMLName   xml.Name `xml:"edgarSubmission"`
	Name      string   `xml:"formData>genInfo>seriesName"`
	Date      string   `xml:"formData>genInfo>repPdDate"`
	NetAssets string   `xml:"formData>fundInfo>netAssets"`
	Holdings  []struct {
		Name    string `xml:"name"`
		Title   string `xml:"title"`
		CUSIP   string `xml:"cusip"`
		Balance string `xml:"balance"`
		Value   string `xml:"valUSD"`
		Percent string `xml:"pctVal"`
		Kind    string `xml:"assetCat"`
	} `xml:"formData>invstOrSecs>invstOrSec"`
}

func (c *Client) secFund(ctx context.Context, q FundQuery) (market.Table, error) {
	id, err := c.secFundID(ctx, q.Symbol)
	if err != nil {
		return market.Table{}, err
	}
	feed, err := fetchXML[struct {
		XMLName xml.Name `xml:"feed"`
		Entries []struct {
			Form  string `xml:"content>filing-type"`
			Filed string `xml:"content>filing-date"`
			Index string `xml:"content>filing-href"`
		} `xml:"entry"`
	}](ctx, c, address("https://www.sec.gov/cgi-bin/browse-edgar", "action", "getcompany", "CIK", id, "type", "NPORT-P", "count", "100", "output", "atom"))
	if err != nil {
		return market.Table{}, err
	}
	for _, entry := range feed.Entries {
		// An amendment may be of a period long past.
		if entry.Form != "NPORT-P" || !isDay(entry.Filed) || entry.Filed > c.LatestDay(q.AsOf) || !strings.HasPrefix(entry.Index, secArchive) {
			continue
		}
		report, err := fetchXML[fundReport](ctx, c, entry.Index[:strings.LastIndexByte(entry.Index, '/')]+"/primary_doc.xml")
		if err != nil {
			return market.Table{}, err
		}
		table := c.newTable(SEC, q.Symbol.String()+" fund holdings (USD, whole units; complete)", "name", "weight_pct", "value", "quantity", "title", "cusip", "asset_kind")
		table.Add("name", report.Name)
		table.Addf("period", "held on %s, filed %s", report.Date, entry.Filed)
		table.Add("net assets", market.Rounded(market.Float(report.NetAssets), 2))
		table.Addf("holdings", "%d", len(report.Holdings))
		for _, h := range report.Holdings {
			table.Row(h.Name, market.Rounded(market.Float(h.Percent), 4), market.Rounded(market.Float(h.Value), 2), market.Number(market.Float(h.Balance)), h.Title, h.CUSIP, h.Kind)
		}
		slices.SortStableFunc(table.Rows, func(a, b []string) int { return cmp.Compare(market.Float(b[1]), market.Float(a[1])) })
		return table, nil
	}
	return market.Table{}, noData("SEC EDGAR has no portfolio report of %s", q.Symbol)
}

func (c *Client) yahooFund(ctx context.Context, q FundQuery) (market.Table, error) {
	type modules struct {
		TopHoldings struct {
			Holdings []struct {
				Symbol, HoldingName string
				HoldingPercent      number
			}
		}
	}
	summary, err := yahooSummary[modules](ctx, c, q.Symbol, "topHoldings")
	if err == nil && len(summary.TopHoldings.Holdings) == 0 {
		err = noData("Yahoo has no holdings for %s", q.Symbol)
	}
	table := c.newTable(Yahoo, q.Symbol.String()+" fund holdings (percent of assets; the ten largest only)", "symbol", "weight_pct", "name")
	table.Add("period", "undated, fetched "+c.Today())
	for _, holding := range summary.TopHoldings.Holdings {
		table.Row(holding.Symbol, holding.HoldingPercent.percent(), holding.HoldingName)
	}
	return table, err
}

func (c *Client) eastmoneyFund(ctx context.Context, q FundQuery) (market.Table, error) {
	year := ""
	if q.Year > 0 {
		year = strconv.Itoa(q.Year)
	}
	r := request{source: Eastmoney, keep: keepFiled, header: map[string]string{"Referer": "https://fundf10.eastmoney.com/"},
		url: address("https://fundf10.eastmoney.com/FundArchivesDatas.aspx", "type", "jjcc", "code", q.Symbol.Code, "topline", "100", "year", year, "month", "6,12")}
	return fetch(ctx, c, r, func(body []byte) (market.Table, error) {
		_, content, found := strings.Cut(string(body), `content:"`)
		page, err := goquery.NewDocumentFromReader(strings.NewReader(content))
		if err != nil || !found {
			return market.Table{}, errors.New("it holds no report")
		}
		for _, report := range page.Find(".boxitem").EachIter() {
			date, err := market.ParseDate(report.Find("h4 font").Last().Text())
			complete := strings.HasSuffix(date, "-06-30") || strings.HasSuffix(date, "-12-31")
			// A year that has no reports is answered with the latest ones.
			if err == nil && strings.HasPrefix(date, year) && (complete || !q.Full) {
				return c.eastmoneyFundTable(q.Symbol, date, report), nil
			}
		}
		return market.Table{}, noData("Eastmoney has no such report of %s", q.Symbol)
	})
}

func (c *Client) eastmoneyFundTable(symbol market.Symbol, date string, report *goquery.Selection) market.Table {
	table := c.newTable(Eastmoney, symbol.String()+" fund holdings (CNY, whole units)", "code", "weight_pct", "name", "shares", "value")
	table.Add("period", "held on "+date)
	table.Add("note", "quarterly reports list the ten largest holdings; only the half-yearly and annual ones list all")
	text := func(_ int, cell *goquery.Selection) string { return strings.TrimSpace(cell.Text()) }
	for _, row := range report.Find("tbody tr").EachIter() {
		// The last three cells are the weight, and the shares and their value in ten thousands.
		cells := row.Find("td").Map(text)
		if len(cells) < 6 || strings.Contains(cells[0], "*") { // a starred row is not from the fund's report
			continue
		}
		fromEnd := func(i int) float64 {
			return market.Float(strings.NewReplacer(",", "", "%", "").Replace(cells[len(cells)-i]))
		}
		table.Row(cells[1], market.Number(fromEnd(3)), cells[2], market.Rounded(fromEnd(2)*1e4, 0), market.Rounded(fromEnd(1)*1e4, 0))
	}
	return table
}
