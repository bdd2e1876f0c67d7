package views

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"bullpen/internal/markdown"
	"bullpen/internal/research"
)

// placedFigure is a figure with its place among those of its task, from 1.
type placedFigure struct {
	research.Figure
	taskID string
	place  int
}

func figureURL(runID string, f placedFigure) string {
	return taskURL(runID, f.taskID) + "/figures/" + strconv.Itoa(f.place)
}

// markFigures gives copies of tasks whose reports carry a mark for each figure, and the figures by the marks' numbers.
func markFigures(tasks []research.Task) (marked []research.Task, figures []placedFigure) {
	marked = slices.Clone(tasks)
	for i, task := range marked {
		first := len(figures)
		marked[i].Summary = research.Marked(markdown.WithoutMarks(task.Summary), task.Figures, func(f research.Figure) string {
			figures = append(figures, placedFigure{f, task.ID, len(figures) - first + 1})
			return markdown.Mark(len(figures)-1, f.Text)
		})
	}
	return marked, figures
}

// withFigures turns marks into elements. Without a runID they link to nothing, and say it all in a title.
func withFigures(rendered string, figures []placedFigure, runID string) string {
	return markdown.WithMarks(rendered, func(number int, text string, inLink bool) string {
		if number >= len(figures) {
			return text
		}
		f := figures[number]
		if runID == "" || inLink {
			if f.Kind == research.FigureUnsupported {
				text += "<sup> unsupported</sup>"
			}
			return fmt.Sprintf(`<span class="figure" data-kind="%s" title="%s">%s</span>`, f.Kind, html.EscapeString(accountOf(f.Figure)), text)
		}
		cell := cmp.Or(f.Cell, &research.Cell{})
		var element strings.Builder
		element.WriteString(`<a class="figure"`)
		for _, attribute := range [][2]string{
			{"href", figureURL(runID, f)}, {"data-kind", string(f.Kind)}, {"data-evidence", f.EvidenceID}, {"data-value", cellValue(cell)},
			{"data-label", cellName(cell)}, {"data-date", cell.Date}, {"data-source", cell.Source}, {"data-note", figureNote(f.Figure)},
		} {
			if attribute[1] != "" {
				fmt.Fprintf(&element, ` %s="%s"`, attribute[0], html.EscapeString(attribute[1]))
			}
		}
		return element.String() + ">" + text + "</a>"
	})
}

func accountOf(f research.Figure) string {
	return strings.TrimSpace(StatusLabel(f.Kind)+" "+f.EvidenceID) + ": " + f.Account()
}

func figureNote(f research.Figure) string {
	if f.Cell != nil {
		return f.Note
	}
	return f.Account()
}

func cellValue(cell *research.Cell) string {
	if cell.Scale == "" {
		return cell.Text
	}
	return cell.Text + " (" + cell.Scale + ")"
}

func cellName(cell *research.Cell) string {
	if cell.Symbol == "" || strings.Contains(cell.Label, cell.Symbol) {
		return cell.Label
	}
	return strings.TrimSuffix(cell.Symbol+" · "+cell.Label, " · ")
}

var figureTones = map[research.FigureKind]Tone{
	research.FigureObserved: ToneGood, research.FigureDerived: ToneGood, research.FigureForecast: ToneInfo, research.FigureUnsupported: ToneBad,
}

// traced renders the text that write makes of some tasks, with their figures marked.
func (p RunPage) traced(tasks []research.Task, write func([]research.Task) string) templ.Component {
	marked, figures := markFigures(tasks)
	return templ.Raw(markdown.WithCharts(withFigures(p.linked(write(marked)), figures, p.Run.ID), p.Charts))
}

func (p RunPage) tracedSummary(task research.Task) templ.Component {
	return p.traced([]research.Task{task}, func(tasks []research.Task) string { return tasks[0].Summary })
}

// meterPart is a stretch of a bar, in percent of its width.
type meterPart struct {
	from, width float64
	tone        Tone
}

func meterParts(counts []int, tones []Tone) (parts []meterPart) {
	total, from := 0, 0.0
	for _, count := range counts {
		total += count
	}
	for i, count := range counts {
		if width := 100 * float64(count) / float64(max(total, 1)); count > 0 {
			parts, from = append(parts, meterPart{from, width, tones[i]}), from+width
		}
	}
	return parts
}

func tallyParts(t research.Tally) []meterPart {
	return meterParts([]int{t.Traced(), t.Forecast, t.Unsupported}, []Tone{ToneGood, ToneInfo, ToneBad})
}

func percentWide(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) + "%" }

// FigurePage is one figure beside its evidence.
type FigurePage struct {
	Run      research.Run
	Task     research.Task
	Figure   research.Figure
	Evidence *research.Evidence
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
	const reach, longest = 8, 600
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
	for i := max(at-reach, 0); i <= min(at+reach, len(lines)-1); i++ {
		line := sourceLine{number: i + 1, hit: i == at, cells: []highlight{around(lines[i], 0, 0, longest)}}
		if line.hit {
			line.cells[0] = match
		}
		shown = append(shown, line)
	}
	return nil, shown
}

func csvCells(line string) []string {
	if strings.HasPrefix(strings.TrimSpace(line), "|") || strings.Contains(line, ", ") && !strings.Contains(line, `"`) {
		return nil
	}
	cells, _ := csv.NewReader(strings.NewReader(line)).Read() // a line that is not CSV has no cells
	return cells
}
