package market

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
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
func (t Table) String() string {
	var text strings.Builder
	text.WriteString("## " + excerpt.OneLine(t.Title) + "\n")
	for _, fact := range t.Facts {
		text.WriteString(fact.Name + ": " + excerpt.OneLine(fact.Value) + "\n")
	}
	if len(t.Rows) > 0 {
		writeRow(&text, t.Header)
	}
	for _, row := range t.Rows {
		writeRow(&text, row)
	}
	return text.String()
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
	texts := make([]string, len(tables))
	for i, table := range tables {
		texts[i] = table.String()
	}
	return strings.Join(texts, "\n")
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

// Number writes a value in plain digits, without the noise of binary fractions. NaN is an empty cell.
func Number(value float64) string {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return ""
	case value == 0:
		return "0"
	case math.Abs(value) >= 1e9 || value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', 0, 64)
	case float64(float32(value)) == value: // Yahoo keeps prices in 32 bits: 213.32000732421875 is 213.32
		return strconv.FormatFloat(value, 'f', -1, 32)
	}
	return Rounded(value, 9-int(math.Floor(math.Log10(math.Abs(value)))))
}

// Rounded writes a value with at most this many decimals.
func Rounded(value float64, decimals int) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return ""
	}
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if text == "-0" {
		return "0"
	}
	return text
}

// Percent writes a fraction as a percentage with its sign of unit: 0.1234 is 12.34%.
func Percent(fraction float64) string {
	if text := Rounded(100*fraction, 2); text != "" {
		return text + "%"
	}
	return ""
}

// Float reads a cell that Number wrote. Anything else is NaN.
func Float(cell string) float64 {
	if cell == "" {
		return math.NaN() // without the cost of an error
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}
