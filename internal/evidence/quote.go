package evidence

import (
	"cmp"
	"slices"

	"bullpen/internal/research"
)

// knownFigures holds the figures that have something behind them, by how they are written.
type knownFigures map[writtenFigure][]knownFigure

type writtenFigure struct {
	size float64
	rate bool
}

type knownFigure struct {
	research.Figure
	down bool
}

func (k knownFigures) add(n number, direction role, figure research.Figure) {
	const most = 8
	if key := (writtenFigure{n.size(), n.isRate()}); figure.Kind != research.FigureUnsupported && len(k[key]) < most {
		k[key] = append(k[key], knownFigure{figure, n.sign == minus || direction == falling})
	}
}

// quote lets a figure that is repeated, from upstream or from elsewhere in the report, stand on what it stood on there.
func (l *Library) quote(f *finding, known knownFigures) {
	const telling = 3 // digits
	c := f.claim
	for _, earlier := range known[writtenFigure{c.size(), c.isRate()}] {
		number, _ := research.EvidenceNumber(earlier.EvidenceID)
		cites := slices.Contains(c.cited, number)
		if !cites && (len(c.cited) > 0 && !c.trailing && earlier.Cell != nil || c.significant() < telling) {
			continue
		}
		switch {
		case earlier.Cell != nil:
			pieces, _ := l.cited([]int{number})
			if m := l.search(c, pieces, allCandidates).best; m.found() && !m.tooSlight(c) {
				f.accept(m)
				return
			}
		case earlier.down && (c.sign == plus || c.direction == rising), earlier.Kind == research.FigureForecast && (c.mood != neutral || c.fields != 0):
		default:
			f.Kind, f.EvidenceID, f.Note = earlier.Kind, earlier.EvidenceID, cmp.Or(earlier.Note, "Stated earlier as a forecast.")
			return
		}
	}
}
