package evidence

import (
	"math"
	"slices"

	"bullpen/internal/research"
)

// match is a cell that states a figure.
type match struct {
	entry
	reading  reading
	affinity int
}

func (m match) found() bool { return m.cell != nil }

// exact reports whether the figure was not even rounded.
func (m match) exact() bool { return math.Abs(m.digits-m.reading.digits) <= m.reading.slack/100 }

// value is the cell's size in the figure's terms, without the figure's rounding.
func (m match) value(c *claim) float64 {
	if m.reading.digits == 0 {
		return 0
	}
	return c.size() * m.digits / m.reading.digits
}

var kindRanks = map[research.FigureKind]int{research.FigureObserved: 3, research.FigureDerived: 2, research.FigureForecast: 1}

func (m match) betterThan(other match) bool {
	switch {
	case !other.found():
		return true
	case m.affinity != other.affinity:
		return m.affinity > other.affinity
	case m.kind() != other.kind():
		return kindRanks[m.kind()] > kindRanks[other.kind()]
	case m.exact() != other.exact():
		return m.exact()
	}
	return m.row.date.order() > other.row.date.order()
}

// findings is the best cell for a figure, or else a near miss that explains why there is none.
type findings struct {
	best      match
	miss      match
	objection objection
}

// The most cells that are weighed for one reading of a figure, in one piece.
const (
	allCandidates = 50_000
	// fewCandidates is for a figure with nothing to single out its cell. With more than these, a match is chance anyway.
	fewCandidates = 16
	// enoughMatches ends the search for the best of many cells that would all do.
	enoughMatches = 200
)

func (l *Library) search(c *claim, pieces []*piece, most int) (f findings) {
	var buffer [16]reading
	for _, p := range pieces {
		for _, r := range c.readings(p, buffer[:0]) {
			keys, matches := p.between(r.digits-r.slack, r.digits+r.slack), 0
			for _, key := range keys[max(len(keys)-most, 0):] {
				m := match{entry: p.entry(key), reading: r}
				if !r.holds(m.digits) || !c.readsAs(m.entry, r) {
					continue
				}
				why := l.contradicts(c, m.entry)
				if why == "" {
					why = l.distrusts(c, m.entry)
				}
				if why != "" {
					f.miss, f.objection = m, why
					continue
				}
				if m.affinity = l.affinity(c, m.entry); m.betterThan(f.best) {
					f.best = m
				}
				if matches++; matches == enoughMatches {
					break
				}
			}
		}
	}
	if f.best.found() {
		if rival := l.rivalOf(c, f.best); rival.cell != nil {
			return findings{miss: f.best, objection: wrongField + objection("; what the sentence names is "+rival.cite())}
		}
	}
	return f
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
	if c.contract.strike != 0 && c.contract.strike == e.row.contract.strike {
		score += 3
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
