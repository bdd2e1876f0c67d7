// Package journal reads a broker's list of trades, and describes how its owner trades.
package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bullpen/internal/market"
	"bullpen/internal/plaintext"
	"bullpen/internal/quant"
)

// MaxTrades bounds a journal.
const MaxTrades = 250_000

// Trade is one execution. Its quantity is negative for a sale.
type Trade struct {
	Date                             quant.Date
	Symbol, Market, Currency         string
	Quantity, Price, Fee, Multiplier float64
	// Short marks a sale that the file says opens a short position, and Cover a purchase that closes one.
	Short, Cover bool
	// Lapse marks an option that expired or was exercised. It closes, at no price, that many of those held, or all if zero.
	Lapse  bool
	second int // of the day
}

// Journal is a file's trades, oldest first.
type Journal struct {
	Trades []Trade
	// Format says how the file tells purchases from sales.
	Format string
	Notes  []string
}

func columns() []market.SheetColumn {
	return []market.SheetColumn{
		{Name: "date", Required: true, Headings: "tradedate 成交日期 交易日期 date datetime rundate activitydate transactiondate executiontime filltime filledtime tradetime timestamp 发生日期 日期 成交时间 成交時間 time datum"},
		{Name: "price", Required: true, Headings: "tradeprice tprice fillprice filledprice executionprice avgprice averageprice 成交价格 成交價格 成交均价 成交价 price priceshare pricepershare shareprice unitprice 价格 kurs"},
		{Name: "symbol", Required: true, Headings: "symbol ticker 证券代码 股票代码 代码 代碼 code stockcode instrument pair stock security"},
		{Name: "quantity", Required: true, Headings: "filledqty fillqty filledquantity filled 成交数量 成交數量 quantity qty shares noofshares units 成交股数 数量 size volume anzahl"},
		{Name: "side", Headings: "side buysell action direction bs transcode 买卖标志 买卖方向 操作 方向 业务名称 交易类别 委托类别 transactiontype tradetype type"},
		{Name: "time", Headings: "成交时间 成交時間 executiontime filltime tradetime time 时间 datetime timestamp"},
		{Name: "fee", Every: true, Headings: "fee fees commission commissions commissionfees commissionsandfees comm commfee feescomm ibcommission platformfee tax stampduty 手续费 佣金 印花税 过户费 其他费 规费"},
		{Name: "total fee", Headings: "totalfees totalfee 合计费用 费用合计 合計費用"},
		{Name: "currency", Headings: "currency currencyprimary ccy 币种 幣種"},
		{Name: "multiplier", Headings: "multiplier"},
		{Name: "notional", Headings: "notionalvalue"},
		{Name: "open or close", Headings: "opencloseindicator"},
		{Name: "description", Headings: "description"},
		{Name: "status", Headings: "status orderstatus 状态 交易状态"},
	}
}

// Read takes CSV text. A trade that cannot be read is an error; a row that is no trade is counted in the notes.
func Read(ctx context.Context, text string, options market.FileOptions) (Journal, error) {
	text, splits := fromStatement(text)
	sheet, err := market.ReadSheet(text, columns(), options)
	if err != nil {
		return Journal{}, err
	}
	if len(sheet.Rows) > MaxTrades {
		return Journal{}, fmt.Errorf("the file has more than %d rows", MaxTrades)
	}
	j := Journal{Format: "side column", Trades: make([]Trade, 0, len(sheet.Rows))}
	if !sheet.Has("side") || !slices.ContainsFunc(sheet.Rows, func(row market.SheetRow) bool { return actionOf(row.Text("side")).side != 0 }) {
		j.Format = "signed quantity"
	}
	var others []int
	for _, row := range sheet.Rows {
		act := actionOf(row.Text("side"))
		trade, isTrade, err := readTrade(row, act, j.Format == "signed quantity")
		switch {
		case err != nil || ctx.Err() != nil:
			return j, cmp.Or(ctx.Err(), fmt.Errorf("line %d: %w", row.Line, err))
		case isTrade && act.split:
			splits = append(splits, trade)
		case isTrade:
			j.Trades = append(j.Trades, trade)
		default:
			others = append(others, row.Line)
		}
	}
	if len(j.Trades) == 0 || j.Format == "signed quantity" && !slices.ContainsFunc(j.Trades, func(t Trade) bool { return t.Quantity < 0 }) {
		return j, errors.New("the file shows no trades with a side; it needs a column that says buy or sell, or negative quantities for sales")
	}
	if len(others) > 0 {
		j.Notes = append(j.Notes, fmt.Sprintf("Rows left out as no completed purchase or sale: %d, the first on line %d. Transfers are not applied.", len(others), others[0]))
	}
	byTime := func(a, b Trade) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.second, b.second)) }
	// A file that lists the newest first does so within a day too.
	if slices.IsSortedFunc(j.Trades, func(a, b Trade) int { return byTime(b, a) }) && byTime(j.Trades[0], j.Trades[len(j.Trades)-1]) > 0 {
		slices.Reverse(j.Trades)
	}
	slices.SortStableFunc(j.Trades, byTime)
	j.stopAtSplits(splits)
	return j, nil
}

// readTrade also gives the symbol and date of a split.
func readTrade(row market.SheetRow, act action, signed bool) (t Trade, isTrade bool, err error) {
	t.Symbol, t.Currency = symbolOf(row), strings.ToUpper(strings.TrimSuffix(row.Text("currency"), "."))
	t.Lapse = act.lapse && optionCode().MatchString(t.Symbol)
	quantity := row.Number("quantity")
	if signed {
		act.side, act.short = math.Copysign(1, quantity), true
	}
	date, dated := row.Date("date")
	switch {
	case plaintext.Mentions(strings.ToLower(row.Text("status")), "cancel", "reject", "fail", "pending", "expired", "撤", "废"):
		return t, false, nil
	case dated && (t.Lapse || act.split && quantity != 0):
		if !math.IsNaN(quantity) {
			t.Quantity = math.Abs(quantity)
		}
	case act.side == 0 || quantity == 0 && row.Text("price") == "" || !dated && (math.IsNaN(quantity) || row.Text("date") == "" && signed):
		return t, false, nil // a repeated header, a total or a cash movement
	case row.Overfull:
		return t, false, errors.New("the row has more cells than the header; a number with a comma needs quotes")
	case !dated:
		return t, false, fmt.Errorf("the date %.30q cannot be read", row.Text("date"))
	default:
		err = t.readExecution(row, act)
	}
	if err == nil {
		t.identify()
		t.Date, err = quant.ParseDate(date)
	}
	return t, true, err
}

func (t *Trade) readExecution(row market.SheetRow, act action) error {
	t.Quantity, t.Price, t.Multiplier = act.side*math.Abs(row.Number("quantity")), row.Number("price"), row.Number("multiplier")
	t.Fee, t.second = math.Abs(cmp.Or(row.Number("total fee"), row.Number("fee"))), secondOf(row.Text("date")+" "+row.Text("time"))
	marks := strings.Split(row.Text("open or close"), ";")
	opens := slices.Contains(marks, "O")
	closes := slices.Contains(marks, "C") && !opens
	t.Short, t.Cover = act.side < 0 && (act.short || opens) && !closes, act.side > 0 && (act.cover || closes)
	switch {
	case t.Symbol == "":
		return errors.New("the trade has no symbol")
	case !(t.Price > 0 || t.Price == 0 && closes) || !(math.Abs(t.Quantity) > 0):
		return fmt.Errorf("the price %.30q and the quantity %.30q must be numbers above zero", row.Text("price"), row.Text("quantity"))
	case math.IsNaN(t.Fee) || !(t.Multiplier >= 0):
		return errors.New("a fee or the multiplier is not a number")
	}
	// A future's or a bond's multiplier may show only in the trade's value. Near 1, the difference is rounding.
	if implied := math.Abs(row.Number("notional") / t.Quantity / t.Price); t.Multiplier == 0 && t.Price > 0 && implied > 0 && math.Abs(implied-1) > 0.4 {
		t.Multiplier = implied
	}
	return nil
}

// optionCode matches AAPL240119C00150000 and AAPL 01/19/2024 150.00 C.
var optionCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{6}[CP]\d+|\d (C|P|CALL|PUT)$`) })

// describedOption matches AAPL 1/19/2024 Call $150.00.
var describedOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+/\d+/\d{4}) (Call|Put) \$([\d,.]+)`) })

// symbolOf names an option in full where the file lists it under its stock's symbol.
func symbolOf(row market.SheetRow) string {
	symbol := strings.ToUpper(row.Text("symbol"))
	if terms := describedOption().FindStringSubmatch(row.Text("description")); terms != nil && !optionCode().MatchString(symbol) {
		return strings.ToUpper(strings.Join([]string{symbol, terms[1], terms[3], terms[2]}, " "))
	}
	return symbol
}

// identify settles the symbol's one spelling, its market, and what the file leaves unsaid.
func (t *Trade) identify() {
	t.Market = string(market.Other)
	if optionCode().MatchString(t.Symbol) {
		t.Market, t.Multiplier = string(market.US), cmp.Or(t.Multiplier, 100)
	} else if symbol, err := market.ParseSymbol(t.Symbol); err == nil {
		if t.Symbol, t.Market = symbol.String(), string(symbol.Market); symbol.Market == market.Crypto && t.Currency == "" {
			_, t.Currency = symbol.Pair()
		}
	} else if len(t.Symbol) == 6 && strings.Trim(t.Symbol, "0123456789") == "" {
		t.Market = string(market.Shenzhen) // in a list of trades, 000001 is the share and not the index
	}
	usual := map[market.Market]string{market.US: "USD", market.HongKong: "HKD", market.Shanghai: "CNY", market.Shenzhen: "CNY", market.Beijing: "CNY"}
	_, suffix, _ := strings.Cut(t.Symbol, ".")
	t.Currency = cmp.Or(t.Currency, usual[market.Market(t.Market)], strings.TrimSpace("unstated "+suffix))
	t.Multiplier = cmp.Or(t.Multiplier, 1)
}

var clock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([ap]m)?|[ ;](\d\d?)(\d\d)(\d\d)$`)
})

// secondOf finds a time such as 14:05, 2:05:00 PM or, at the end, 140500. Without one it is 0.
func secondOf(text string) (second int) {
	match := clock().FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	for i := 1; i <= 3; i++ {
		part, _ := strconv.Atoi(match[i] + match[i+4])
		second = second*60 + part
	}
	const noon = 12 * 60 * 60
	switch strings.ToLower(match[4]) {
	case "am":
		return second % noon
	case "pm":
		return second%noon + noon
	}
	return second
}
