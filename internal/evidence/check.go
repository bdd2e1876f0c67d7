package evidence

import (
	"fmt"
	"slices"
	"strings"

	"bullpen/internal/research"
)

// Check gives each figure of a report its kind. upstream holds the checked figures of the reports
// that its author received: quoting one keeps its citation, and never makes it better than it was.
func (l *Library) Check(report Report, upstream []research.Figure) []research.Figure {
	findings := make([]finding, len(report.claims))
	for i := range report.claims {
		c := new(report.claims[i])
		findings[i] = finding{claim: c, value: c.size(), Figure: research.Figure{
			Start: c.start, Line: c.line, Text: report.text[c.start:c.end], Kind: research.FigureUnsupported,
		}}
		l.trace(&findings[i])
	}
	deriveAll(findings)

	known := knownFigures{}
	for _, f := range findings {
		known.add(f.claim.number, f.claim.direction, f.Figure)
	}
	for _, figure := range upstream {
		text, _ := narrowed(figure.Text)
		if tokens := tokenize(nil, text, 0, len(text)); len(tokens) > 0 {
			known.add(tokens[0].number, 0, figure)
		}
	}
	for i := range findings {
		if f := &findings[i]; f.Kind == research.FigureUnsupported {
			l.quote(f, known)
		}
	}
	deriveAll(findings)

	figures := make([]research.Figure, len(findings))
	for i, f := range findings {
		figures[i] = f.Figure
	}
	return figures
}

// trace looks for a figure in the evidence that it cites, or else in all of it.
func (l *Library) trace(f *finding) {
	c := f.claim
	cited, missing := l.cited(c.cited)
	// A citation of its own says that a figure is in the evidence, which outweighs its place in a plan.
	if c.mood == presumed && len(c.cited) > 0 && !c.trailing && !slices.ContainsFunc(cited, (*piece).assumes) {
		c.mood = neutral
	} else if c.mood == presumed {
		c.mood = ownView
	}
	near := l.search(c, cited, allCandidates)
	if m := near.best; m.found() && !m.tooSlight(c) && (c.mood != ownView || l.outweighsView(c, m, cited)) {
		f.accept(near.best)
		return
	}
	most := fewCandidates
	if len(c.hints) > 0 || len(c.symbols) > 0 || c.roles&current != 0 {
		most = allCandidates
	}
	if len(c.cited) == 0 && c.mood != ownView {
		nearby, _ := l.cited(c.nearby)
		if m := l.search(c, nearby, most).best; m.found() && l.beatsChance(c, m, nearby) {
			f.accept(m)
			return
		}
	}
	far := l.search(c, l.pieces, most)
	telling := far.best.found() && l.beatsChance(c, far.best, l.pieces)
	switch {
	case telling && (len(c.cited) == 0 || c.trailing) && (c.mood != ownView || far.best.backsView(c)):
		f.accept(far.best)
	case c.mood == ownView && (!c.pinned || near.best.found() || !c.misquotes(cited)):
		f.Kind, f.operand = research.FigureForecast, true
	case len(cited) == 0 && len(missing) > 0:
		f.Note = "This run has no evidence " + strings.Join(missing, ", ") + "."
	case near.best.found():
		f.Note = "It is too rounded to tell from chance: give more digits, or name what it measures."
	case near.miss.found():
		f.Note = near.explain()
	case telling:
		f.Note = fmt.Sprintf("It is not in the evidence cited, though %s holds it.", far.best.piece.ID())
	case slices.ContainsFunc(cited, (*piece).full):
		f.Note = "It is not among the first million values of the evidence cited, which are all that is searched. Fetch and cite a smaller part."
	case len(cited) > 0:
		f.Note = "It is not in the evidence cited, at this scale and rounding."
	case far.best.found():
		f.Note = "It has no citation, and so many values lie near it that a match could be chance."
	case far.miss.found():
		f.Note = far.explain()
	case slices.ContainsFunc(l.pieces, (*piece).full):
		f.Note = "It was not found, but only the first million values of each piece of evidence are searched. Fetch and cite a smaller part."
	default:
		f.Note = "No evidence holds it."
	}
}

func (f findings) explain() string {
	return fmt.Sprintf("%s has %s, but %s.", f.miss.piece.ID(), f.miss.cite(), f.objection)
}

// cite words a cell for a note: "232.71 (AAPL, close, 2026-11-03)".
func (e entry) cite() string {
	cell := e.describe(0)
	where := slices.DeleteFunc([]string{cell.Symbol, cell.Label, cell.Date}, func(part string) bool { return part == "" })
	if len(where) == 0 {
		return cell.Text
	}
	return fmt.Sprintf("%s (%s)", cell.Text, strings.Join(where, ", "))
}

func (l *Library) cited(numbers []int) (pieces []*piece, missing []string) {
	for _, number := range numbers {
		if p := l.byNumber[number]; p != nil {
			pieces = append(pieces, p)
		} else {
			missing = append(missing, research.Evidence{Number: number}.ID())
		}
	}
	return pieces, missing
}

func (f *finding) accept(m match) {
	f.Kind, f.EvidenceID, f.Cell, f.Note = m.kind(), m.piece.ID(), m.describe(m.reading.scale), ""
	f.value, f.operand = m.value(f.claim), true
	if f.Kind == research.FigureForecast {
		f.Note = "Calculated from declared assumptions."
	}
}

func deriveAll(findings []finding) {
	for start, end := 0, 0; start < len(findings); start = end {
		for end < len(findings) && findings[end].claim.group == findings[start].claim.group {
			end++
		}
		group := findings[start:end]
		for i := range group {
			if group[i].Kind == research.FigureUnsupported {
				group[i].Figure, _ = derive(group, i)
			}
		}
	}
}
