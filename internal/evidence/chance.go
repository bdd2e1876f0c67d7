package evidence

import "bullpen/internal/research"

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
	named := m.affinity > 0 || (c.fields|c.topics)&m.fields() != 0 || c.direction != 0 && m.is(changes)
	return c.significant() <= 2 && !m.exact() && !c.rounded && !named && len(m.piece.cells) > short
}

// outweighsView reports whether a figure that is worded as a view comes from the cell that it cites.
// A target that happens to round to some old price is still a target.
func (l *Library) outweighsView(c *claim, m match, cited []*piece) bool {
	return m.kind() == research.FigureForecast || !c.trailing && !m.isBar() && (m.exact() || c.pinned && m.affinity > 0) ||
		(m.exact() || c.significant() > 2) && l.beatsChance(c, m, cited)
}

// backsView reports whether an uncited cell is where the author's own figure came from, and not one that a round target happens to fit.
func (m match) backsView(c *claim) bool {
	const telling = 4 // digits
	precise := c.significant() >= telling || m.exact() && c.decimals > 0
	return m.kind() == research.FigureForecast || precise && (m.affinity > 1 || m.piece.Basis != nil)
}
