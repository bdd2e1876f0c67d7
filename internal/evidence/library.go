// Package evidence traces the figures of a report to a run's evidence, and reads and scores verdicts.
// It calls no model and does no I/O.
package evidence

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"bullpen/internal/research"
)

// Library is the index of a run's evidence. It may be read by many at once, but not during Add.
type Library struct {
	pieces   []*piece
	byNumber map[int]*piece
	symbols  map[string]bool
}

// NewLibrary indexes evidence, oldest first.
func NewLibrary(evidence ...research.Evidence) *Library {
	l := &Library{byNumber: map[int]*piece{}, symbols: map[string]bool{}}
	l.Add(evidence...)
	return l
}

// Add indexes newer evidence.
func (l *Library) Add(evidence ...research.Evidence) {
	for _, e := range evidence {
		p := indexPiece(e)
		if p.kind = l.grade(e); e.Basis != nil && len(e.Basis.Operands) > 0 {
			p.scales |= 1<<3 | 1<<6 | 1<<9
		}
		for _, symbol := range p.symbols {
			l.symbols[symbol] = symbol != ""
		}
		l.pieces, l.byNumber[e.Number] = append(l.pieces, p), p
	}
}

// grade holds a calculation to the weakest of its inputs.
func (l *Library) grade(e research.Evidence) research.FigureKind {
	if e.Basis == nil {
		return research.FigureObserved
	}
	kind, inputs := research.FigureDerived, slices.Clone(e.Basis.Evidence)
	for _, operand := range e.Basis.Operands {
		switch operand.Role {
		case research.OperandFact:
			inputs = append(inputs, operand.EvidenceID)
		case research.OperandAssumption:
			kind = research.FigureForecast
		case research.OperandSetting:
		}
	}
	if len(inputs) == 0 && kind != research.FigureForecast {
		return research.FigureUnsupported
	}
	for _, id := range inputs {
		number, _ := research.EvidenceNumber(id)
		input := l.byNumber[number]
		if input == nil {
			return research.FigureUnsupported
		}
		if kindRanks[input.kind] < kindRanks[kind] {
			kind = input.kind
		}
	}
	return kind
}

const (
	typedInput  objection = "from a calculation on numbers that no evidence holds"
	assumedOnly objection = "from a calculation on assumptions, and it is worded as a fact"
)

// distrusts keeps a calculator from turning a typed number into evidence.
func (l *Library) distrusts(c *claim, e entry) objection {
	p := e.piece
	switch {
	case p.Basis == nil:
		return ""
	case p.kind == research.FigureUnsupported:
		return typedInput
	case p.kind == research.FigureForecast && c.mood == recorded:
		return assumedOnly
	}
	for _, operand := range p.Basis.Operands {
		if typed, _ := strconv.ParseFloat(operand.Value, 64); math.Abs(typed) != e.digits || c.mood == ownView {
			continue
		}
		if operand.Role != research.OperandFact {
			return typedInput
		}
		// A result that repeats its input is held to that input's date, measure and symbol.
		number, _ := research.EvidenceNumber(operand.EvidenceID)
		if source, _ := l.cited([]int{number}); number < p.Number {
			if first := l.search(c, source, allCandidates); !first.best.found() {
				return first.objection
			}
		}
	}
	return ""
}

// amountNames are the words of arguments that no rate can fill.
var amountNames = []string{"price", "spot", "premium", "premiums", "shares", "debt", "cap", "bvps", "dividend", "cash", "close"}

// Holding names the evidence that holds a number typed into a calculation, or is "" if none does.
// It allows rounding, any scale, and a fraction for a percentage, unless chance explains the match as well.
// The argument's name and the sign rule values out as a sentence would: an EPS of 2.33 is not a change of −2.33%.
func (l *Library) Holding(name, value string) string {
	words := strings.ToLower(spaced(name))
	tokens := tokenize(nil, words, 0, len(words))
	said := sense{roles: current, fields: senseOf(tokens).fields}
	if strings.HasPrefix(value, "-") {
		said.roles |= negative // it may as well be subtracted as negative
	}
	amount := said.fields&^marginFields != 0 || slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(amountNames, t.word) })
	value = strings.TrimLeft(value, "+-")
	var typed number
	if end, found := typed.readDigits(value, 0); !found || end != len(value) {
		return ""
	}
	forms := []number{typed, {digits: typed.digits * 100, decimals: max(typed.decimals-2, 0), unit: percent}}
	for _, scale := range powers[1:] {
		forms = append(forms, number{digits: typed.digits, decimals: typed.decimals, scale: scale})
	}
	const telling = 4 // digits, beyond which an exact match is no accident
	for i, form := range forms {
		if amount && form.isRate() {
			continue
		}
		c := &claim{number: form, sense: said, amount: amount}
		m := l.search(c, l.pieces, allCandidates).best
		if !m.found() {
			continue
		}
		if m.exact() && i <= 1 {
			c.decimals += 2 // a model drops the zeros of 200.00
		}
		if m.exact() && typed.significant() >= telling || l.beatsChance(c, m, l.pieces) {
			return m.piece.ID()
		}
	}
	return ""
}
