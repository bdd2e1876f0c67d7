package evidence

import (
	"cmp"
	"math"
	"slices"

	"bullpen/internal/research"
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
		return append(into, reading{digits: size, slack: slack, form: percent}, reading{digits: size / 100, slack: slack / 100, form: plain},
			reading{digits: size * 100, slack: slack * 100, form: basisPoints})
	}
	if c.unit == cents {
		return append(into, reading{digits: size, slack: slack}, reading{digits: size * 100, slack: slack * 100, form: cents})
	}
	if c.scale == 0 && c.currency != noCurrency {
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
		if e.currency != noCurrency || e.scale != 0 || e.isBar() || e.ledger == ledgerMoney || e.row.table == nil && e.bare() && !e.is(percentage) {
			return false
		}
		return r.form == percent && (c.unit == percent || e.decimals > 0) || r.form == basisPoints && c.unit == basisPoints ||
			r.form == plain && !e.is(percentage) && (e.decimals > 0 || e.digits == 1)
	}
	switch {
	case c.amount && (e.isRate() || e.is(percentage) && e.currency == noCurrency):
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
		return e.currency == noCurrency && e.scale == 0 && r.scale == 0 && !e.isBar()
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

// objection is why a cell with the right digits is not the figure's source.
type objection string

const (
	wrongSign   objection = "with the opposite sign"
	wrongDate   objection = "for another date"
	wrongField  objection = "for another measure"
	wrongSymbol objection = "for another symbol"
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
	newest := e.row.table == nil || row.day == 0 || row.swappable || row == e.row.table.last
	if len(c.dates) == 0 {
		ofNow := c.latest || c.present && e.isBar() && c.roles&spans == 0 && c.fields&(fieldHigh|fieldLow) == 0
		return !ofNow || newest || e.row.symbol != ""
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

// namesOtherRow reports whether the figure is said of exactly what another row or column of the table is called.
func (c *claim) namesOtherRow(e entry) bool {
	if len(c.subject) == 0 || e.row.table == nil || c.isRate() && e.is(percentage|changes) || e.piece.Kind == research.EvidenceCalculation {
		return false
	}
	subject := subjectOf(c.subject)
	if !e.row.table.subjects[subject] {
		return c.namesSiblingRow(e)
	}
	row, column := subjectOf(e.row.terms), subjectOf(e.column.terms)
	return row+column != 0 && subject != row && subject != column && subject != row+column
}

// namesSiblingRow reports whether the subject ends in the name of a row like the cell's own: "the number of Hindi films", for Tamil films.
func (c *claim) namesSiblingRow(e entry) bool {
	own := e.row.terms
	if len(own) < 2 || len(own) > len(c.subject) || !slices.ContainsFunc(own, func(t term) bool { return !slices.Contains(c.terms, t) }) {
		return false
	}
	name := c.subject[len(c.subject)-len(own):]
	return name[len(own)-1] == own[len(own)-1] && e.row.table.subjects[subjectOf(name)] && subjectOf(name) != subjectOf(e.column.terms)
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

// affinity grows with what the sentence and the cell's labels both name.
func (l *Library) affinity(c *claim, e entry) (score int) {
	for _, date := range c.hints {
		if e.row.date.known() && date.agrees(e.row.date) || e.column.date.known() && date.agrees(e.column.date) {
			score = max(score, 1+3*min(int(date.day), 1))
		}
	}
	if c.namedFields()&e.fields() != 0 {
		score += 2
	}
	if len(c.symbols) > 0 && slices.Contains(c.symbols, l.symbolOf(e)) {
		score++
	}
	if c.roles&current != 0 && e.row.table != nil && e.row.date.day != 0 && e.row.date == e.row.table.last {
		score += 2
	}
	for _, named := range [][]term{e.row.terms, e.column.terms} {
		for _, t := range named {
			if slices.Contains(c.terms, t) {
				score++
			}
		}
	}
	return score
}
