package calculate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"bullpen/internal/market"
	"bullpen/internal/quant"
	"bullpen/internal/quant/chart"
	"bullpen/internal/research"
)

// plot is what a piece of evidence gives to draw: series along labels, which may be dates, or along prices.
type plot struct {
	labels []string
	dates  []quant.Date
	spots  []float64
	series []chart.Series
	unit   string
}

// datesOf is nil unless every label is a date.
func datesOf(labels []string) []quant.Date {
	dates := make([]quant.Date, len(labels))
	for i, label := range labels {
		text, err := market.ParseDate(label)
		if err != nil {
			return nil
		}
		dates[i], _ = quant.ParseDate(text) // it has just been written in that form
	}
	return dates
}

// keepBetween cuts dated rows to a period, whose end counts only if it is closed.
func (p *plot) keepBetween(first string, closed bool, last string) error {
	from, to := 0, len(p.dates)
	for from < to && p.dates[from].String() < first {
		from++
	}
	for closed && from < to && p.dates[to-1].String() > last {
		to--
	}
	if from == to {
		return errors.New("the evidence has no rows in that period")
	}
	p.labels, p.dates = p.labels[from:to], p.dates[from:to]
	for i, s := range p.series {
		p.series[i].Values = s.Values[from:to]
	}
	return nil
}

func tablePlot(piece research.Evidence, title string, columns []string) (p plot, err error) {
	tables, err := tablesOf(piece)
	if err != nil {
		return p, err
	}
	var titles []string
	tables = slices.DeleteFunc(tables, func(t market.Table) bool {
		titles = append(titles, t.Title)
		return len(t.Rows) == 0 || !strings.Contains(strings.ToLower(t.Title), strings.ToLower(title))
	})
	if len(tables) != 1 {
		return p, fmt.Errorf("%d tables with rows match; set table to words from one of these titles: %.600q", len(tables), strings.Join(titles, "; "))
	}
	table := tables[0]
	if len(columns) == 0 && len(table.Header) == 2 {
		columns = table.Header[1:]
	}
	if len(columns) == 0 || len(columns) > chart.MaxSeries {
		return p, fmt.Errorf("set columns to at most %d of: %.600s", chart.MaxSeries, strings.Join(table.Header[1:], ", "))
	}
	if _, units, has := strings.Cut(table.Title, " ("); has {
		p.unit, _, _ = strings.Cut(strings.TrimSuffix(units, ")"), ";")
	}
	rows := byDate(table.Rows)
	p.labels = firstCells(rows)
	p.dates = datesOf(p.labels)
	for _, name := range columns {
		s, err := tableColumn(table.Header, rows, name)
		if err != nil {
			return p, err
		}
		p.series = append(p.series, s)
	}
	if len(columns) == 1 {
		p.unit = strings.TrimSuffix(columns[0]+", "+p.unit, ", ")
	}
	return p, nil
}

func firstCells(rows [][]string) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = strings.TrimSpace(row[0])
	}
	return cells
}

// byDate puts dated rows oldest first, and leaves others as they are.
func byDate(rows [][]string) [][]string {
	dates := datesOf(firstCells(rows))
	if dates == nil {
		return rows
	}
	dateOf := make(map[string]quant.Date, len(rows))
	for i, row := range rows {
		dateOf[row[0]] = dates[i]
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Compare(dateOf[a[0]], dateOf[b[0]]) })
	return rows
}

func tableColumn(header []string, rows [][]string, name string) (chart.Series, error) {
	s := chart.Series{Name: name}
	at := slices.IndexFunc(header, func(heading string) bool { return strings.EqualFold(strings.TrimSpace(heading), name) })
	if at < 0 {
		return s, fmt.Errorf("there is no column %.40q; the columns are %.600s", name, strings.Join(header, ", "))
	}
	for _, row := range rows {
		if len(row) != len(header) {
			return s, fmt.Errorf("the row %.40q has %d cells under a header of %d", row[0], len(row), len(header))
		}
		value := market.CellNumber(strings.TrimSuffix(row[at], "%"))
		if math.IsNaN(value) && strings.ContainsAny(row[at], "0123456789") {
			return s, fmt.Errorf("%.40q in the column %s is not a plain number", row[at], name)
		}
		s.Values = append(s.Values, value)
	}
	return s, nil
}

// drawable holds the parts of calculations' results that make a chart.
type drawable struct {
	Equity *struct {
		Dates               []string `json:"date"`
		Strategy, Benchmark []float64
	} `json:"equity_curve"`
	Expiry        *quant.PayoffCurve `json:"expiry_curve"`
	GroupReturns  map[string]float64 `json:"group_mean_return"`
	Holdings      []quant.Holding    `json:"weights"`
	CashFlows     []float64          `json:"cash_flows"`
	PresentValues []float64          `json:"present_values"`
}

func resultPlot(result string) (p plot, err error) {
	var r drawable
	if err := json.Unmarshal([]byte(result), &r); err != nil {
		return p, err
	}
	var first, second []float64
	switch {
	case r.Equity != nil:
		p.labels, p.dates, p.unit = r.Equity.Dates, datesOf(r.Equity.Dates), "start = 1"
		p.series = []chart.Series{{Name: "Strategy", Values: r.Equity.Strategy}, {Name: "Benchmark", Values: r.Equity.Benchmark}}
	case r.Expiry != nil:
		p.spots, p.series, p.unit = r.Expiry.Spot, []chart.Series{{Name: "At expiry", Values: r.Expiry.PnL}}, "profit or loss by the price at expiry"
	case r.GroupReturns != nil:
		for group := range len(r.GroupReturns) {
			number := strconv.Itoa(group + 1)
			p.labels, first = append(p.labels, number), append(first, 100*r.GroupReturns["Group_"+number])
		}
		p.series, p.unit = []chart.Series{{Name: "Mean return", Values: first}}, "mean return in %, from the lowest group to the highest"
	case r.Holdings != nil:
		for _, h := range r.Holdings {
			p.labels, first, second = append(p.labels, h.Symbol), append(first, 100*h.Weight), append(second, 100*h.RiskShare)
		}
		p.series, p.unit = []chart.Series{{Name: "Weight", Values: first}, {Name: "Share of risk", Values: second}}, "%"
	case r.PresentValues != nil:
		for year := range r.PresentValues {
			p.labels = append(p.labels, strconv.Itoa(year+1))
		}
		p.series, p.unit = []chart.Series{{Name: "Cash flow", Values: r.CashFlows}, {Name: "Present value", Values: r.PresentValues}}, "by forecast year"
	default:
		return p, errors.New("this result has nothing to draw; those of backtest, factor_analysis, optimize_portfolio, dcf and options_payoff do")
	}
	return p, nil
}
