// Package evidence traces the figures of a report to a run's evidence, and reads and scores verdicts.
// It calls no model and does no I/O.
package evidence

import (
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
		p.kind, p.assumed = l.grade(e), hasAssumption(e.Basis)
		if e.Basis != nil && len(e.Basis.Operands) > 0 {
			p.scales |= 1<<3 | 1<<6 | 1<<9
		}
		for _, symbol := range p.symbols {
			l.symbols[symbol] = symbol != ""
		}
		l.pieces, l.byNumber[e.Number] = append(l.pieces, p), p
	}
}
