package evidence

import (
	"math"
	"slices"
	"strings"
)

// reading is one way in which a cell could state a figure.
type reading struct {
	digits, slack float64 // what the cell's digits must be
	// For an amount, scale is the power of ten taken for the cell and written that of the figure.
	scale, written int8
	// For a rate, form is how the cell writes it; plain is a fraction.
	form unit
}

func (r reading) holds(digits float64) bool {
	const noise = 1e-12 // of binary fractions, so that a half rounds either way
	return math.Abs(digits-r.digits) <= r.slack+r.digits*noise
}

// tolerance is how far a value may be from the figure and still round to it.
func (c *claim) tolerance() float64 {
	slack := c.slack()
	const longRound, kept = 1e6, 10
	if c.decimals == 0 && (c.rounded || c.digits >= longRound && math.Mod(c.digits, 1e4) == 0) {
		for digits := c.digits; digits >= kept*10 && math.Mod(digits, 10) == 0; digits /= 10 {
			slack *= 10
		}
	}
	return slack
}

func (c *claim) readings(p *piece, into []reading) []reading {
	size, slack := c.size(), c.tolerance()
	if c.isRate() {
		if c.unit == basisPoints || p.units&(1<<basisPoints) != 0 {
			into = append(into, reading{digits: size * 100, slack: slack * 100, form: basisPoints})
		}
		return append(into, reading{digits: size, slack: slack, form: percent}, reading{digits: size / 100, slack: slack / 100, form: plain})
	}
	if c.unit == cents {
		return append(into, reading{digits: size, slack: slack}, reading{digits: size * 100, slack: slack * 100, form: cents})
	}
	if c.scale == 0 && c.currency != noCurrency && p.units&(1<<cents) != 0 {
		into = append(into, reading{digits: size * 100, slack: slack * 100, form: cents})
	}
	for _, written := range powers {
		if written != c.scale && !c.implied.has(written) {
			continue
		}
		for _, scale := range powers {
			if scale == 0 || scale == written || p.scales.has(scale) {
				factor := math.Pow10(int(written - c.scale - scale))
				into = append(into, reading{digits: size * factor, slack: slack * factor, scale: scale, written: written})
			}
		}
	}
	return into
}

// readsAs reports whether a cell is the sort of value that the reading needs: in unit, scale and currency.
func (c *claim) readsAs(e entry, r reading) bool {
	if c.isRate() {
		if e.unit != plain {
			return e.unit == r.form
		}
		if e.currency != noCurrency || e.scale != 0 || e.isBar() || e.grouped && !e.is(percentage|changes) || e.ledger == ledgerMoney || e.row.table == nil && e.bare() && !e.is(percentage) {
			return false
		}
		if r.form == percent && e.row.table != nil && e.row.table.marksRates && !e.is(percentage) {
			return false
		}
		return r.form == percent && (c.unit == percent || e.decimals > 0) || r.form == basisPoints && c.unit == basisPoints ||
			r.form == plain && !e.is(percentage) && (e.decimals > 0 || e.digits == 1)
	}
	switch {
	case (c.scale != 0 || c.currency != noCurrency) && strings.HasSuffix(e.column.text, "_pct"),
		c.amount && (e.isRate() || e.is(percentage) && e.currency == noCurrency):
		return false
	case c.count && e.isRate() && !c.sharesTerm(e.row) && !c.sharesTerm(e.column):
		return false // 38 properties are not 38%
	case c.currency != noCurrency && e.currency != noCurrency && c.currency != e.currency:
		return false
	case c.unit == cents:
		return e.scale == 0 && (e.unit == r.form || e.unit == plain && e.currency == noCurrency)
	case r.form == cents:
		return e.unit == cents
	case e.unit != plain:
		return c.currency == noCurrency && r.written == 0 && r.scale == 0 && (c.unit == plain || c.unit == e.unit)
	case c.unit == multiple:
		return e.currency == noCurrency && e.scale == 0 && r.scale == 0 && !e.isBar() && (e.decimals > 0 || !e.is(unscaled))
	case e.scale != 0:
		return r.scale == e.scale
	}
	stated, near := e.statedScales()
	price := e.isBar() && e.fields()&priceFields != 0
	switch {
	case price || (e.fields() == fieldPerShare || e.ledger == ledgerPerShare) && e.decimals == 2 && e.digits < 100:
		return r.scale == 0 && r.written == 0
	case e.piece.Basis != nil && len(e.piece.Basis.Operands) > 0 && e.digits < 1e6:
		return true // its operands were typed at a scale of the model's choosing
	case r.scale != 0 && e.row.table == nil && e.bare() && e.digits < 10: // a footnote's number
		return false
	case r.scale != 0:
		return stated.has(r.scale) || stated == 0 && r.scale == r.written
	case r.written != 0:
		return !near || e.is(unscaled)
	}
	if c.implied == 0 && c.currency != noCurrency && c.decimals != 2 {
		return !near || e.is(unscaled) // $12,486 is not 12,486 million
	}
	return c.implied == 0 || !near || c.implied&stated != 0 || e.is(unscaled)
}

func (c *claim) sharesTerm(l *label) bool {
	return slices.ContainsFunc(l.terms, func(t term) bool { return slices.Contains(c.terms, t) })
}
