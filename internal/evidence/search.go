package evidence

import (
	"math"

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
	case m.piece.kind != other.piece.kind:
		return kindRanks[m.piece.kind] > kindRanks[other.piece.kind]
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

const (
	// maxChance is how likely an invented figure may be to find a cell as good, for a match to count without a citation.
	maxChance = 0.1
	// nearby is the share of a figure, on either side of it, within which an invented one might as well have fallen.
	nearby = 0.05
	// samples bounds the neighbours that are weighed; the rest are taken to be like them.
	samples = 32
)

// beatsChance reports whether an invented figure as precise as this one would seldom match as well.
// That chance is the share of the figure's neighbourhood that rounds to a cell with at least the match's affinity.
func (l *Library) beatsChance(c *claim, m match, pieces []*piece) bool {
	size := c.size()
	if size == 0 {
		return m.affinity > 0
	}
	share := c.tolerance() / (size * nearby)
	// A cell that the sentence names is no accident, and so is not its own rival.
	rivals := float64(1 - min(m.affinity, 1))
	var buffer [16]reading
	for _, p := range pieces {
		for _, r := range c.readings(p, buffer[:0]) {
			reach := max(r.digits*nearby, 3*r.slack)
			keys := p.between(r.digits-reach, r.digits+reach)
			step := max(len(keys)/samples, 1)
			for i := 0; i < len(keys); i += step {
				e := p.entry(keys[i])
				if e.digits != m.digits && c.readsAs(e, r) && l.contradicts(c, e) == "" && l.affinity(c, e) >= m.affinity {
					if rivals += float64(step) * r.digits * nearby / reach; rivals*share >= maxChance {
						return false
					}
				}
			}
		}
	}
	return rivals*share < maxChance
}

// tooSlight reports whether a citation is not enough: two rounded digits will fit some value of any long table,
// so the sentence must also name something of the cell.
func (m match) tooSlight(c *claim) bool {
	const short = 20 // values
	named := m.affinity > 0 || c.fields&m.fields() != 0 || c.direction != 0 && m.is(changes)
	return c.significant() <= 2 && !m.exact() && !c.rounded && !named && len(m.piece.cells) > short
}
