package evidence

import (
	"slices"
	"strings"
)

// wideGap separates the columns of a table that is laid out with spaces.
const wideGap = "  "

var separators = [...]string{"\t", "|", ";", ", ", ",", wideGap}

// grid is the table being read.
type grid struct {
	*table
	separator    string
	width        int
	decimalComma bool
	headings     []string
	columns      []int32 // nil until the first row of values
	symbolColumn int
	strikeColumn int  // from 1
	dated        bool // its rows are dates
	interrupted  bool
	ledger       ledger
	spanning     surroundings // headings that may stand over several columns
	part         surroundings // the heading above the rows being read
	cells        []span
	values       []number
	numeric      []bool
}

func (g *grid) interrupt() {
	if g != nil {
		g.interrupted = true
	}
}

// newGrid begins a table at a line, if the lines after it have the same shape and hold values.
func (r *reader) newGrid(s *section, line span, next, to int) *grid {
	const lookAhead = 12
	text := r.text[line.start:line.end]
	for _, separator := range separators {
		if !strings.Contains(text, separator) || separator == ", " && strings.HasSuffix(text, ".") && strings.Contains(text, ". ") || separator == "," && !separatesByComma(text) {
			continue
		}
		g := &grid{separator: separator, symbolColumn: -1, cells: split(nil, r.text, line, separator)}
		g.width = len(g.cells)
		alike, valued, commas := 0, false, 0
		for row, at := 0, line.start; row < lookAhead && at < to && g.width > 1; row++ {
			ahead, after := r.lineAt(at, to)
			g.cells = split(g.cells[:0], r.text, span{at, max(ahead.end, r.tabsEnd(after-1, ahead.end))}, separator)
			if at = after; !g.fits(len(g.cells)) {
				if row == 1 && separator != "|" && separator != "\t" && ahead.end > ahead.start && len(g.cells) > 1 {
					break
				}
				continue
			}
			alike++
			for _, c := range g.cells[1:] {
				n, isNumber := r.wholeNumber(c, false)
				switch {
				case separator != ", " && hasDecimalComma(r.text[c.start:c.end]):
					isNumber, commas = true, commas+1
				case isNumber && n.grouped && (n.decimals > 0 || n.digits >= 1e6):
					commas-- // so that one mistyped amount does not decide for the table
				}
				valued = valued || isNumber
			}
		}
		if valued && (alike > 1 || next >= to && separator != ", " && separator != wideGap) {
			g.table, g.decimalComma = s.newTable(), commas > 0
			return g
		}
	}
	return nil
}

// tabsEnd keeps the empty cells at the end of a tab-separated line.
func (r *reader) tabsEnd(lineEnd, textEnd int) int {
	for textEnd < lineEnd && r.text[textEnd] == '\t' {
		textEnd++
	}
	return textEnd
}

// fits allows a table laid out with spaces to leave out its corner.
func (g *grid) fits(width int) bool {
	return width == g.width || g.separator == wideGap && width == g.width+1
}

// readRow indexes a line if it is a row of a table.
func (r *reader) readRow(s *section, line span, next, to int) bool {
	line.end = r.tabsEnd(next-1, line.end)
	g := s.grid
	if g != nil {
		g.cells = split(g.cells[:0], r.text, line, g.separator)
	}
	if g == nil || !g.fits(len(g.cells)) || g.interrupted && g.separator == "," && !separatesByComma(r.text[line.start:line.end]) {
		if g = r.newGrid(s, line, next, to); g == nil {
			return false
		}
		s.grid, g.cells = g, split(g.cells[:0], r.text, line, g.separator)
	}
	r.readCells(s)
	return true
}

// readCells indexes the row that the section's grid holds.
func (r *reader) readCells(s *section) {
	g := s.grid
	g.values, g.numeric = g.values[:0], g.numeric[:0]
	valued, worded := false, false
	for i, c := range g.cells {
		n, found := r.wholeNumber(c, g.decimalComma)
		year := found && c.end-c.start == 4 && n.bare() && n.digits >= 1900 && n.digits < 2100
		if found && (i == g.symbolColumn || i == 0 && (year || n.digits > 19e6 && n.digits < 21e6 && isDate(r.text[c.start:c.end]))) {
			found = false
		}
		g.values, g.numeric = append(g.values, n), append(g.numeric, found)
		valued = valued || found && (!year || g.dated && !g.interrupted)
		worded = worded || !valued && i > 0 && strings.Trim(r.text[c.start:c.end], "-:= ") != ""
	}
	if valued || !r.readHeadings(s, worded) {
		r.readValues(g)
	}
	g.interrupted = false
}

func isISODate(text string) bool {
	return len(text) == len("2006-01-02") && text[4] == '-' && text[7] == '-' && digitsEnd(text, 0) == 4
}

func isDate(text string) bool {
	_, end, found := dateAt(text, 0)
	return found && end == len(text)
}

// readHeadings takes a row without values as headings, unless it stands among the table's values.
func (r *reader) readHeadings(s *section, worded bool) bool {
	g := s.grid
	var stated scales
	dated := false
	for i, c := range g.cells {
		text := r.text[c.start:c.end]
		stated |= scalesIn(text)
		dated = dated || i > 0 && r.newLabel(text, nil).date.known()
	}
	if g.columns != nil && worded {
		if !g.interrupted && (g.dated || !dated) {
			return false
		}
		scales := g.scales
		if g.table, g.headings, g.columns, g.dated, g.symbolColumn = s.newTable(), nil, nil, false, -1; !g.interrupted {
			g.scales = scales
		}
	}
	part := r.newLabel(r.text[g.cells[0].start:g.cells[0].end], nil)
	g.ledger.beginPart(part.text)
	if part.text != "" {
		g.part = surroundings{part.terms, part.fields}
	}
	if stated != 0 {
		r.captions |= stated
		if first := g.cells[0]; scalesIn(r.text[first.start:first.end]) != 0 || g.columns == nil && !namesMeasure(r.text, g.cells) {
			g.scales |= stated
		}
	}
	sparse := slices.ContainsFunc(g.cells[1:], func(c span) bool { return c.start == c.end })
	for i, c := range g.cells {
		text := r.text[c.start:c.end]
		if sparse && i > 0 && len(g.spanning.terms) < maxSentence {
			g.spanning.terms = append(g.spanning.terms, r.newLabel(text, nil).terms...)
		}
		if g.numeric[i] {
			r.addCell(g.values[i], c.start, c.end, 0, 0) // a row of amounts that look like years
		} else {
			r.readProse(c)
		}
		if !worded {
			continue
		}
		if g.headings == nil {
			g.headings = make([]string, len(g.cells))
		}
		if i < len(g.headings) {
			g.headings[i] = strings.TrimSpace(head(g.headings[i], maxLabelBytes) + " " + text)
		}
		if namesSymbol(text) && g.headings[i] == text { // not yfinance's second row of headings
			g.symbolColumn = i
		}
	}
	return true
}

// namesMeasure reports whether a scale in these headings is for its own column, as in "Date, Close, Volume (m)".
func namesMeasure(text string, cells []span) bool {
	for _, c := range cells {
		for word := range strings.FieldsSeq(strings.ToLower(spaced(text[c.start:c.end]))) {
			if vocabulary()[word].fields != 0 {
				return true
			}
		}
	}
	return false
}

func (r *reader) readValues(g *grid) {
	if g.columns == nil {
		g.columns, g.strikeColumn = make([]int32, len(g.headings)), 0
		for i, heading := range g.headings {
			column := r.newLabel(heading, g.table)
			column.around = g.spanning
			if strings.EqualFold(heading, "strike") {
				g.strikeColumn = i + 1
			}
			g.columns[i] = r.addLabel(column)
		}
	}
	row := r.rowLabel(g)
	if at := g.strikeColumn - 1; at >= 0 && len(g.cells) == len(g.columns) && g.numeric[at] {
		row.contract = contract{float32(g.values[at].digits), g.side}
	}
	if g.dated = g.dated || row.date.day != 0 && row.text == ""; g.dated && g.symbol == "" && g.symbolColumn < 0 && len(r.labels) == len(g.columns)+1 {
		if symbol := r.fileSymbol(); symbol != "" {
			g.symbol = r.declare(symbol)
		}
	}
	at := r.addLabel(row)
	for i, c := range g.cells {
		column := int32(0)
		if j := i - (len(g.cells) - len(g.columns)); j >= 0 && j < len(g.columns) {
			column = g.columns[j]
		}
		if g.numeric[i] {
			r.addCell(g.values[i], c.start, c.end, at, column)
			r.cells[len(r.cells)-1].ledger = g.ledger.kindOf(g.values[i], &row, i)
		} else if text := r.text[c.start:c.end]; text != row.dateText && i != g.symbolColumn {
			first := len(r.labels)
			r.readProse(c)
			for in := first; in < len(r.labels); in++ {
				r.labels[in].around = surroundings{slices.Concat(row.terms, r.labels[column].terms, r.labels[in].terms), row.fields}
			}
		}
	}
}

// rowLabel joins the cells of a row that are not values. A row with several dates keeps none.
func (r *reader) rowLabel(g *grid) label {
	const longestName = 60
	var name, date, symbol string
	dates := 0
	for i, c := range g.cells {
		switch text := r.text[c.start:c.end]; {
		case g.numeric[i] || text == "":
		case isISODate(text) || isDate(text):
			if dates++; dates == 1 {
				date = text
			}
		case i > 0 && len(text) > longestName || len(name) > maxLabelBytes || i > 0 && strings.Trim(text, "-–—$% ") == "":
		default:
			if name = strings.TrimSpace(name + " " + text); i == g.symbolColumn {
				symbol = r.declare(text)
			}
		}
	}
	row := r.newLabel(name, g.table)
	row.around = g.part
	if symbol != "" {
		row.symbol = symbol
	}
	if dates > 0 {
		row.date, _, _ = dateAt(date, 0)
		if row.dateText = date; dates > 1 && row.text != "" {
			row.date = period{}
		}
	}
	return row
}
