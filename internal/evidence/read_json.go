package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"bullpen/internal/research"
)

// object is a JSON object or array that is being read. Its label is the row of its values.
type object struct {
	label  int32
	key    string // of the member being read
	echoed bool   // it describes the call, and is no result
	array  bool
	// rows is the table that arrays in this array make, with the headings under a key such as "columns" before it.
	rows     *section
	headings []span
}

// jsonReader reads each object as a row and each key as a column.
type jsonReader struct {
	*reader
	value   []byte
	offset  int // of the value in the text
	table   *table
	open    []object
	columns map[string]int32
	parents []int32 // of each object's label, which it follows in order
	objects []int32
}

var unescaper = strings.NewReplacer(`\\`, `\\`, `\n`, " \n", `\t`, " \t", `\r`, "  ", `\"`, ` "`)

func (r *reader) readJSON(value []byte, offset int, s section) {
	j := jsonReader{reader: r, value: value, offset: offset, table: s.newTable(), columns: map[string]int32{}, open: []object{{}}}
	for tokens := json.NewTokenizer(value); tokens.Next() && !j.full(); {
		top := &j.open[len(j.open)-1]
		end := offset + len(value) - tokens.Remaining()
		at, first := span{end - len(tokens.Value), end}, len(j.cells)
		switch {
		case tokens.Delim == '[' && j.readFlatArray(top, at.start):
			for tokens.Next() && tokens.Delim != ']' {
				continue // its members have been read
			}
		case tokens.Delim == '{' || tokens.Delim == '[':
			j.enter(tokens.Delim == '[')
		case tokens.Delim == '}' || tokens.Delim == ']':
			j.open = j.open[:len(j.open)-1]
		case tokens.Delim != 0:
		case tokens.IsKey:
			top.key = string(tokens.String())
		case tokens.Value.String():
			j.readString(top, string(tokens.String()), span{at.start + 1, at.end - 1})
		case tokens.Value.Number():
			j.readNumber(top, at)
		}
		for i := first; i < len(j.cells) && j.Basis != nil && len(j.open) > 1; i++ {
			j.cells[i].measured = slices.Contains(j.Basis.Measured, j.open[1].key)
		}
	}
	// A date or symbol holds for everything inside its object, wherever it stands among the members.
	for i, at := range j.objects {
		child, parent := &r.labels[at], &r.labels[j.parents[i]]
		child.symbol, child.scales = cmp.Or(child.symbol, parent.symbol), cmp.Or(child.scales, parent.scales)
		if len(child.terms) == 0 && !child.date.known() { // a row of a matrix
			child.terms = parent.terms
		}
		if !child.date.known() {
			child.date, child.dateText = parent.date, parent.dateText
		}
	}
}

func (j *jsonReader) enter(array bool) {
	parent := j.open[len(j.open)-1]
	inner := object{label: parent.label, echoed: parent.echoed || j.echoes(parent.key), array: array}
	if array {
		inner.key, inner.headings = parent.key, parent.headings
	}
	if !array || parent.label == 0 {
		l := j.labels[j.column(parent.key)]
		if outer := j.labels[parent.label]; outer.text != "" && len(outer.text) < maxLabelBytes {
			l.text, l.terms = strings.TrimSpace(outer.text+" "+l.text), slices.Concat(outer.terms, l.terms)
			l.fields = cmp.Or(l.fields, outer.fields)
		}
		inner.label = j.addLabel(l)
		j.objects, j.parents = append(j.objects, inner.label), append(j.parents, parent.label)
	}
	j.open = append(j.open, inner)
}

// readFlatArray takes an array of plain values as a table's row or its headings, if it stands where those do.
func (j *jsonReader) readFlatArray(in *object, at int) bool {
	heads := !in.array && slices.Contains([]string{"columns", "fields", "header", "headers"}, in.key)
	if in.echoed || !in.array && !heads {
		return false
	}
	cells := j.flatMembers(at)
	switch {
	case len(cells) == 0:
		return false
	case heads:
		in.headings = cells
		return false
	}
	first := len(j.labels)
	if in.rows == nil || in.rows.grid.width != len(cells) {
		in.rows = &section{symbol: j.table.symbol, scales: j.table.scales}
		in.rows.grid = &grid{table: in.rows.newTable(), width: len(cells), symbolColumn: -1}
		if len(in.headings) == len(cells) {
			in.rows.grid.cells = in.headings
			j.readCells(in.rows)
		}
	}
	in.rows.grid.cells = cells
	j.readCells(in.rows)
	for added := first; added < len(j.labels); added++ {
		j.objects, j.parents = append(j.objects, int32(added)), append(j.parents, in.label)
	}
	return true
}

// flatMembers gives the members of the array at a place, without their quotes, or none if it nests.
func (j *jsonReader) flatMembers(at int) (members []span) {
	tokens := json.NewTokenizer(j.value[at-j.offset:])
	for tokens.Next(); tokens.Next() && tokens.Delim != ']'; {
		end := j.offset + len(j.value) - tokens.Remaining()
		switch start := end - len(tokens.Value); {
		case tokens.Delim == '[' || tokens.Delim == '{' || len(members) == maxSentence:
			return nil
		case tokens.Delim != 0:
		case tokens.Value.String():
			members = append(members, trimmed(j.text, span{start + 1, end - 1}))
		case tokens.Value.Number():
			members = append(members, span{start, end})
		default:
			members = append(members, span{start, start})
		}
	}
	return members
}

func (j *jsonReader) echoes(key string) bool {
	return j.Kind == research.EvidenceCalculation && (key == "inputs" || key == "conventions" || key == "sample")
}

func (j *jsonReader) column(key string) int32 {
	at, known := j.columns[key]
	if !known {
		at = j.addLabel(j.newLabel(key, j.table))
		j.columns[key] = at
	}
	return at
}

func (j *jsonReader) readNumber(in *object, at span) bool {
	n, found := j.wholeNumber(at, false)
	if found && !in.echoed && !j.echoes(in.key) {
		j.addCell(n, at.start, at.end, in.label, j.column(in.key))
	}
	return found
}

func (j *jsonReader) readString(in *object, text string, at span) {
	const longestName = 60
	row, key := &j.labels[in.label], strings.ToLower(in.key)
	switch {
	case text == "" || in.echoed || j.echoes(in.key):
	case namesSymbol(key):
		row.symbol = j.declare(text)
		row.text = strings.TrimSpace(head(row.text, maxLabelBytes) + " " + text)
	case isDate(text):
		// Other dates, such as the start of a window or a filing's day, are not those of the values.
		if slices.Contains([]string{"date", "datetime", "time", "timestamp", "trade_date", "period", "period_end", "日期", "报告期"}, key) {
			row.date, _, _ = dateAt(text, 0)
			row.dateText = text
		}
	case j.readNumber(in, at):
	case len(text) <= longestName && !hasDigit(text):
		if slices.Contains([]string{"unit", "units", "scale", "note", "currency", "单位"}, key) {
			row.scales |= scalesIn("(" + text + ")")
		} else if slices.Contains([]string{"name", "label", "item", "metric", "field", "scenario", "segment"}, key) && len(row.text) < maxLabelBytes {
			named := j.newLabel(text, j.table)
			row.text, row.terms, row.fields = strings.TrimSpace(row.text+" "+text), slices.Concat(row.terms, named.terms), row.fields|named.fields
		}
	case j.Kind != research.EvidenceCalculation: // a calculation's prose explains its method, and may quote what was typed
		j.captions |= scalesIn(text)
		j.readEscaped(at)
	}
}

// readEscaped indexes a string's prose in place, with each escape replaced by text of the same length.
func (j *jsonReader) readEscaped(at span) {
	inner := reader{piece: j.piece, text: unescaper.Replace(j.text[at.start:at.end])}
	first := len(j.cells)
	inner.readProse(span{0, len(inner.text)})
	for i := first; i < len(j.cells); i++ {
		j.cells[i].start += uint32(at.start)
	}
}
