package evidence

import (
	"cmp"
	"slices"
)

// objection is why a cell with the right digits is not the figure's source.
type objection string

const (
	wrongSign   objection = "with the opposite sign"
	wrongDate   objection = "for another date"
	wrongField  objection = "for another measure"
	wrongSymbol objection = "for another symbol"
	wrongOption objection = "for another option"
)

// contradicts finds what the sentence says that the cell does not.
func (l *Library) contradicts(c *claim, e entry) objection {
	switch {
	case !c.agreesInDate(e):
		return wrongDate
	case !c.agreesInField(e):
		return wrongField
	case !l.agreesInSymbol(c, e):
		return wrongSymbol
	case !c.contract.agrees(e.row.contract):
		return wrongOption
	case !c.agreesInSign(e):
		return wrongSign
	}
	return ""
}

func (c *claim) agreesInSign(e entry) bool {
	prose := e.row.table == nil
	down := e.sign == minus || prose && e.row.roles&falling != 0
	switch {
	case e.digits == 0:
		return true
	case c.sign == minus:
		return down || e.sign == bracketed || prose || e.is(negative)
	case c.sign == plus || c.direction == rising && c.isRate():
		return !down && (e.sign != bracketed || prose || c.roles&negative != 0)
	case c.direction == falling && c.isRate():
		return down || e.sign == bracketed || e.sign != plus && !e.is(rising) && (prose || !e.is(changes))
	case c.sign == bracketed || c.roles&(negative|falling) != 0:
		return true
	case e.sign == minus:
		return e.is(negative) && c.roles&positive == 0 && e.fields()&profitFields == 0
	}
	return e.sign != bracketed || prose || c.roles&positive == 0
}

func (c *claim) agreesInDate(e entry) bool {
	row, column := e.row.date, e.column.date
	if !row.known() && !column.known() {
		return true
	}
	if len(c.dates) == 0 {
		return !c.wantsNewest(e) || !e.isStale()
	}
	for _, date := range c.dates {
		if row.known() && date.agrees(row) || column.known() && date.agrees(column) {
			return true
		}
		if date.year == 0 {
			date.year = row.year
		}
		if e.fields()&^barFields != 0 && date.soonAfter(cmp.Or(row, column)) {
			return true // the day on which a period's results came out
		}
		if c.asOf && e.row.table != nil && row.day != 0 && row == e.row.table.last && row.order() < date.order() {
			return true
		}
	}
	return false
}

// namedFields gives the fields of the clause that a figure of this sort can be.
func (c *claim) namedFields() fields {
	switch {
	case c.isRate():
		return c.fields & marginFields
	case c.unit == multiple:
		return 0
	case c.fields&(fieldHigh|fieldLow) != 0 && c.roles&spans != 0:
		return c.fields | fieldClose // a year's high is often taken from the closes
	}
	return c.fields &^ marginFields
}

func (c *claim) agreesInField(e entry) bool {
	named, own := c.namedFields(), e.fields()
	if c.dayPrice && e.isBar() && e.digits != c.digits {
		named = fieldClose | fieldVolume
	}
	if named&own != 0 {
		return !c.namesOtherRow(e) || named&barFields != 0
	}
	return (own == 0 || named&e.piece.fields == 0) && !c.namesOtherRow(e)
}

func (l *Library) symbolOf(e entry) string {
	switch {
	case l.symbols[e.row.symbol]:
		return e.row.symbol
	case l.symbols[e.column.symbol]:
		return e.column.symbol
	case e.row.table != nil:
		return e.row.table.symbol
	}
	return ""
}

func (l *Library) agreesInSymbol(c *claim, e entry) bool {
	if len(c.symbols) == 0 && c.ticker == "" {
		return true
	}
	own := l.symbolOf(e)
	return own == "" || own == c.ticker || slices.Contains(c.symbols, own) ||
		c.ticker == "" && !slices.ContainsFunc(c.symbols, func(symbol string) bool { return l.symbols[symbol] })
}
