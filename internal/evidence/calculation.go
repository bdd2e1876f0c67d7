package evidence

import (
	"math"
	"slices"
	"strconv"

	"bullpen/internal/research"
)

// grade holds a calculation to the weakest of the evidence that it read.
func (l *Library) grade(e research.Evidence) research.FigureKind {
	if e.Basis == nil {
		return research.FigureObserved
	}
	kind, inputs := research.FigureDerived, slices.Clone(e.Basis.Evidence)
	for _, operand := range e.Basis.Operands {
		if operand.Role == research.OperandFact {
			inputs = append(inputs, operand.EvidenceID)
		}
	}
	if len(inputs) == 0 && !hasAssumption(e.Basis) {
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
		if input.assumes() && kind == research.FigureDerived {
			kind = research.FigureForecast
		}
	}
	return kind
}

func hasAssumption(basis *research.Basis) bool {
	return basis != nil && slices.ContainsFunc(basis.Operands, func(o research.Operand) bool { return o.Role == research.OperandAssumption })
}

// assumes reports whether some of a piece's values rest on assumptions.
func (p *piece) assumes() bool { return p.kind == research.FigureForecast || p.assumed }

// kind is the best that a figure found in a cell can be.
func (e entry) kind() research.FigureKind {
	if e.piece.kind == research.FigureDerived && e.piece.assumed && !e.measured {
		return research.FigureForecast
	}
	return e.piece.kind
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
	case e.kind() == research.FigureForecast && c.mood == recorded:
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

// misquotes reports whether a figure that matches no result is cited to calculations alone, and is none of their assumptions.
func (c *claim) misquotes(cited []*piece) bool {
	for _, p := range cited {
		if !p.assumed || slices.ContainsFunc(p.Basis.Operands, c.isTyped) {
			return false
		}
	}
	return len(cited) > 0
}

func (c *claim) isTyped(operand research.Operand) bool {
	typed, _ := strconv.ParseFloat(operand.Value, 64)
	return operand.Role != research.OperandFact && (c.equals(typed) || c.isRate() && c.equals(100*typed) || math.Abs(typed) == c.digits)
}
