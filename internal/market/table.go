package market

import (
	"encoding/csv"
	"fmt"
	"strings"

	"bullpen/internal/excerpt"
)

// Table is the shape in which data becomes evidence: a `## ` title that ends with its units in
// brackets, `name: value` lines, and CSV whose first column is the date or the row's name.
type Table struct {
	Title  string
	Facts  []Fact
	Header []string
	Rows   [][]string
	// written holds further rows as lines of CSV, where a string for each cell would take too much memory.
	written []byte
}

// Fact is one `name: value` line. Its name holds no comma or colon.
type Fact struct{ Name, Value string }

// Add appends a fact, unless its value is empty.
func (t *Table) Add(name, value string) {
	if value != "" {
		t.Facts = append(t.Facts, Fact{name, value})
	}
}

// Addf appends a formatted fact.
func (t *Table) Addf(name, format string, args ...any) { t.Add(name, fmt.Sprintf(format, args...)) }

// Row appends a row.
func (t *Table) Row(cells ...string) { t.Rows = append(t.Rows, cells) }

// Fact is the first value with this name, or empty.
func (t Table) Fact(name string) string {
	for _, fact := range t.Facts {
		if fact.Name == name {
			return fact.Value
		}
	}
	return ""
}

// String writes the table. Every value stays on its line, so a source's text cannot pose as a row or a title.
func (t Table) String() string { return WriteTables(t) }

func (t Table) write(text *strings.Builder) {
	text.WriteString("## " + excerpt.OneLine(t.Title) + "\n")
	for _, fact := range t.Facts {
		text.WriteString(fact.Name + ": " + excerpt.OneLine(fact.Value) + "\n")
	}
	if len(t.Rows)+len(t.written) > 0 {
		writeRow(text, t.Header)
	}
	for _, row := range t.Rows {
		writeRow(text, row)
	}
	text.Write(t.written)
}

func writeRow(text *strings.Builder, cells []string) {
	for i, cell := range cells {
		if i > 0 {
			text.WriteByte(',')
		}
		if strings.ContainsAny(cell, ",\"#\r\n") {
			cell = `"` + strings.ReplaceAll(excerpt.OneLine(cell), `"`, `""`) + `"`
		}
		text.WriteString(cell)
	}
	text.WriteByte('\n')
}

// WriteTables joins tables into the text of one result.
func WriteTables(tables ...Table) string {
	const usualHead = 1000
	size := 0
	for _, table := range tables {
		size += usualHead + len(table.written)
	}
	var text strings.Builder
	text.Grow(size)
	for i, table := range tables {
		if i > 0 {
			text.WriteByte('\n')
		}
		table.write(&text)
	}
	return text.String()
}

// ReadTables finds the tables in a text. A blank line ends a table.
func ReadTables(text string) []Table {
	return scanTables(text, func(table *Table, _ int, line string) { table.Row(splitRow(line)...) })
}

// scanTables hands each row's line to row, with its table and that table's place.
func scanTables(text string, row func(table *Table, place int, line string)) (tables []Table) {
	var open *Table
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		switch title, isTitle := strings.CutPrefix(line, "## "); {
		case isTitle:
			tables = append(tables, Table{Title: title})
			open = &tables[len(tables)-1]
		case line == "" || open == nil:
			open = nil
		case open.Header != nil:
			row(open, len(tables)-1, line)
		default:
			if name, value, isFact := strings.Cut(line, ": "); isFact && !strings.Contains(name, ",") {
				open.Add(name, value)
			} else {
				open.Header = splitRow(line)
			}
		}
	}
	return tables
}

func splitRow(line string) []string {
	if strings.Contains(line, `"`) {
		if cells, err := csv.NewReader(strings.NewReader(line)).Read(); err == nil {
			return cells
		}
	}
	return strings.Split(line, ",")
}
