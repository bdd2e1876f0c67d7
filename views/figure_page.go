package views

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode"

	"bullpen/internal/markdown"
	"bullpen/internal/research"
)

// FigurePage is one figure beside its evidence.
type FigurePage struct {
	Run      research.Run
	Task     research.Task
	Figure   research.Figure
	Evidence *research.Evidence
	// Cited is the evidence that an unsupported figure was said to come from.
	Cited []research.Evidence
}

const (
	mostCited         = 3
	sourceReach       = 8 // lines on either side
	longestSourceLine = 600
)

// Citations names the evidence that the figure's line cites, starting with what follows the figure.
func (p FigurePage) Citations() (ids []string) {
	const reach = 1000
	line := around(p.Task.Summary, p.Figure.Start, p.Figure.End(), reach)
	markdown.Cited(line.after+" "+line.before, func(id string) string {
		if len(ids) < mostCited && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		return ""
	})
	return ids
}

// nextUnsupported is the address of the report's next unsupported figure, going round, or empty if it has no other.
func (p FigurePage) nextUnsupported() string {
	others := slices.DeleteFunc(figureOrder(p.Task), func(f placedFigure) bool {
		return f.Kind != research.FigureUnsupported || f.Start == p.Figure.Start
	})
	if len(others) == 0 {
		return ""
	}
	return figureURL(p.Run.ID, others[max(slices.IndexFunc(others, func(f placedFigure) bool { return f.Start > p.Figure.Start }), 0)])
}

// nearestLines shows where to look for the right value: the evidence around the line that shares most words with the figure's own.
func (p FigurePage) nearestLines(content string) []sourceLine {
	const reach, shortestWord = 80, 3
	said := wording(p.Task, p.Figure, reach)
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(said.before+" "+said.after), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
	}), func(word string) bool { return len(word) < shortestWord || word == "the" || word == "and" })
	lines, best, most := strings.Split(content, "\n"), 0, 0
	for i, line := range lines {
		shared, line := 0, strings.ToLower(line)
		for _, word := range words {
			if strings.Contains(line, word) {
				shared++
			}
		}
		if shared >= max(most, 1) && strings.ContainsAny(line, "0123456789") { // of equals the last, since rows follow their headings
			best, most = i, shared
		}
	}
	return linesAround(lines, best, most > 0)
}

// highlight is a line with one stretch picked out.
type highlight struct{ before, hit, after string }

// around cuts the line that holds text[start:end] down to some bytes on either side.
func around(text string, start, end, reach int) highlight {
	before := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	after, _, _ := strings.Cut(text[end:], "\n")
	// The cuts fall between words, since half a figure would be a wrong one.
	if len(before) > reach {
		before = before[len(before)-reach:]
		before = "…" + strings.ToValidUTF8(before[strings.IndexByte(before, ' ')+1:], "")
	}
	if len(after) > reach {
		if space := strings.LastIndexByte(after[:reach], ' '); space > 0 {
			reach = space
		}
		after = strings.ToValidUTF8(after[:reach], "") + "…"
	}
	return highlight{before, text[start:end], after}
}

func wording(task research.Task, f research.Figure, reach int) highlight {
	e := around(task.Summary, f.Start, f.End(), reach)
	plain := strings.NewReplacer("**", "", "`", "")
	return highlight{strings.TrimLeft(plain.Replace(e.before), "#-*| "), e.hit, strings.TrimRight(plain.Replace(e.after), "| ")}
}

// sourceLine is a line of evidence. It has cells if the lines are shown as a table.
type sourceLine struct {
	number int
	cells  []highlight
	hit    bool
}

// sourceLines picks the lines around a cell. Where they are rows of CSV, header is that table's first line.
func sourceLines(content string, cell research.Cell) (header []string, shown []sourceLine) {
	const reach, longest = sourceReach, longestSourceLine
	lines, at := strings.Split(content, "\n"), cell.Line-1
	if at >= len(lines) || cell.Offset > len(content) || !strings.HasPrefix(content[cell.Offset:], cell.Text) {
		// Retention has left a note in place of the content.
		return nil, []sourceLine{{number: 1, cells: []highlight{around(content, 0, 0, longest)}}}
	}
	match := around(content, cell.Offset, cell.Offset+len(cell.Text), longest)
	top, width := at, len(csvCells(lines[at]))
	for width > 1 && top > 0 && len(csvCells(lines[top-1])) == width {
		top--
	}
	column := len(csvCells(strings.TrimSuffix(match.before, `"`)+"x")) - 1
	if top < at && column >= 0 && column < width && strings.TrimSpace(csvCells(lines[at])[column]) == cell.Text {
		for i := max(at-reach, top+1); i <= min(at+reach, len(lines)-1) && len(csvCells(lines[i])) == width; i++ {
			line := sourceLine{number: i + 1, hit: i == at}
			for j, text := range csvCells(lines[i]) {
				if line.cells = append(line.cells, highlight{before: text}); line.hit && j == column {
					line.cells[j] = highlight{hit: text}
				}
			}
			shown = append(shown, line)
		}
		return csvCells(lines[top]), shown
	}
	shown = linesAround(lines, at, true)
	shown[min(at, reach)].cells[0] = match
	return nil, shown
}

func linesAround(lines []string, at int, shaded bool) (shown []sourceLine) {
	for i := max(at-sourceReach, 0); i <= min(at+sourceReach, len(lines)-1); i++ {
		shown = append(shown, sourceLine{number: i + 1, hit: shaded && i == at, cells: []highlight{around(lines[i], 0, 0, longestSourceLine)}})
	}
	return shown
}

func csvCells(line string) []string {
	if strings.HasPrefix(strings.TrimSpace(line), "|") || strings.Contains(line, ", ") && !strings.Contains(line, `"`) {
		return nil
	}
	cells, _ := csv.NewReader(strings.NewReader(line)).Read() // a line that is not CSV has no cells
	return cells
}
