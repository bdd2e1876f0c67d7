package evidence

import (
	"fmt"
	"math"
	"slices"

	"bullpen/internal/research"
)

// finding is a figure with what the check has learnt of it.
type finding struct {
	research.Figure
	claim *claim
	// value is the size of the cell behind it, which may be finer than what was written.
	value float64
	// operand means that other figures may be derived from it.
	operand bool
}

// maxOperands bounds the neighbours tried, since with enough of them some step gives any number.
const maxOperands = 6

// derive finds one step from the figures of a sentence to the one at a place.
func derive(group []finding, at int) (research.Figure, bool) {
	var operands []*finding
	for distance := 1; distance < min(len(group), 3*maxOperands) && len(operands) < maxOperands; distance++ {
		for _, i := range []int{at - distance, at + distance} {
			if i >= 0 && i < len(group) && group[i].operand {
				operands = append(operands, &group[i])
			}
		}
	}
	slices.SortFunc(operands, func(a, b *finding) int { return a.Start - b.Start })
	// A step from traced figures is preferred to one that rests on a forecast.
	traced := slices.DeleteFunc(slices.Clone(operands), func(f *finding) bool { return !f.Kind.Traced() })
	figure := group[at].Figure
	for i, from := range [][]*finding{traced, operands} {
		if note, id := step(group[at].claim, from); note != "" {
			figure.Kind, figure.Note, figure.EvidenceID = []research.FigureKind{research.FigureDerived, research.FigureForecast}[i], note, id
			return figure, true
		}
	}
	return figure, false
}

// step tries the operands as written, and as the evidence has them.
func step(c *claim, operands []*finding) (note, evidenceID string) {
	for _, size := range []func(*finding) float64{
		func(f *finding) float64 { return f.claim.size() },
		func(f *finding) float64 { return f.value },
	} {
		signed := func(f *finding) float64 {
			if f.claim.sign == minus || f.claim.sign == bracketed && f.claim.tabular && !f.claim.base {
				return -size(f)
			}
			return size(f)
		}
		for i, a := range operands {
			for j, b := range operands {
				if i != j && a.claim.isRate() == b.claim.isRate() {
					if form := c.stepFrom(a.claim, b.claim, signed(a), signed(b)); form != "" {
						return fmt.Sprintf(form, a.Text, b.Text), firstID(b, a)
					}
				}
			}
		}
		total, alike := 0.0, 0
		for _, f := range operands {
			if f.claim.isRate() == c.isRate() {
				total, alike = total+signed(f), alike+1
			}
		}
		switch {
		case alike <= 2:
		case c.equals(total):
			return "The sum of the figures beside it.", firstID(operands...)
		case c.equals(total / float64(alike)):
			return "The mean of the figures beside it.", firstID(operands...)
		}
	}
	return "", ""
}

func firstID(findings ...*finding) string {
	for _, f := range findings {
		if f.EvidenceID != "" {
			return f.EvidenceID
		}
	}
	return ""
}

func (c *claim) equals(value float64) bool {
	return reading{digits: c.size(), slack: c.tolerance()}.holds(math.Abs(value))
}

// stepFrom words the step that gives the figure from two others, the first taken as the base.
func (c *claim) stepFrom(first, second *claim, a, b float64) string {
	alike := c.isRate() == first.isRate() && (c.unit != multiple || first.unit == multiple)
	moved := c.direction != 0 || c.sign == plus || c.sign == minus
	if c.movesLike(first, second, a, b) {
		// The gap between two rates may be written as "2.5 points".
		if (alike || first.isRate() && c.bare() || first.isRate() && c.number == number{digits: c.digits, decimals: c.decimals}) && c.equals(b-a) {
			return "The difference between %s and %s."
		}
		if c.unit == percent && c.equals((b-a)/a*100) {
			return "The change from %s to %s."
		}
	}
	switch {
	case alike && c.equals(a+b) && !moved:
		return "The sum of %s and %s."
	case alike && c.equals((a+b)/2) && !moved && c.significant() > 2:
		return "The mean of %s and %s."
	case c.unit == percent && !moved && c.equals(b/a*100), !c.isRate() && (c.scale == 0 || second.scale > first.scale) && c.equals(b/a):
		return "%[2]s divided by %[1]s."
	}
	return ""
}

// movesLike reports whether a move from a to b goes the way that the sentence says.
func (c *claim) movesLike(first, second *claim, a, b float64) bool {
	if second.base && !first.base {
		return false
	}
	if len(first.dates) == 1 && len(second.dates) == 1 && first.dates[0].year != 0 && second.dates[0].year != 0 && first.dates[0].order() > second.dates[0].order() && !first.base {
		return false
	}
	switch {
	case a < 0 || b < 0:
		return true // a loss that grows is a figure that falls
	case c.sign == minus || c.direction == falling:
		return b < a
	case c.sign == plus || c.direction == rising:
		return b > a
	}
	return true
}
