package evidence

import "slices"

// presence says whether a figure is given as the newest of its series.
type presence uint8

const (
	untimed presence = iota
	// valueNow is said of something other than the price, as in "the floor is now", which an old price may well be.
	valueNow
	priceNow
	lastClose
)

var (
	presentWords = []string{"trades", "trading", "current", "currently", "now", "today", "spot", "last", "latest", "现价", "当前", "目前", "最新"}
	priceWords   = []string{"trades", "trading", "price", "share", "shares", "stock", "quote", "near", "现价", "股", "价", "格", "报"}
)

// presenceIn reads the words before a figure: "trades at", "the current price is", "现价".
func (s sentence) presenceIn(before []token) (found presence) {
	if slices.ContainsFunc(pairs(before), func(p [2]*token) bool { return p[0].is(latest) && p[1].fields == fieldClose }) {
		return lastClose
	}
	priced := false
	for _, t := range slices.Backward(before) {
		priced = priced || slices.Contains(priceWords, t.word)
		switch {
		case t.is(happened|compares) || t.word == "been" || t.word == "from":
			return untimed
		case slices.Contains(presentWords, t.word):
			found = priceNow
		case t.is(filler|states) || slices.Contains(priceWords, t.word):
		case priced || looksLikeSymbol(s.text[t.start:t.end]):
			return found
		default:
			return min(found, valueNow)
		}
	}
	return found
}

// wantsNewest reports whether only the newest value of a cell's series will do.
func (c *claim) wantsNewest(e entry) bool {
	if c.present == lastClose {
		return true
	}
	extreme := c.roles&spans != 0 || c.fields&(fieldHigh|fieldLow) != 0
	return !extreme && (c.present == priceNow || c.present == valueNow && e.fields()&priceFields == 0)
}

// isStale reports whether a series has a newer value. A line of its summary, such as its first close, leaves the newest to the table.
func (e entry) isStale() bool {
	if e.row.date.day == 0 || e.row.date.swappable {
		return false
	}
	if e.row.table == nil {
		return e.row.symbol != "" && e.row.date != e.piece.last
	}
	return e.row.symbol == "" && e.row.text == "" && e.row.date != e.row.table.last
}
