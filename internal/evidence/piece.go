package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"bullpen/internal/research"
)

// cell is one value of the evidence.
type cell struct {
	number
	start    uint32
	row, col int32 // in the piece's labels
	length   uint8
	ledger   ledgerKind
	measured bool // no assumption of its calculation bears on it
}

// piece is the index of one piece of evidence.
type piece struct {
	research.Evidence
	// kind is the best that a figure found here can be, but for the calculation's own assumptions.
	kind    research.FigureKind
	assumed bool
	cells   []cell
	labels  []label // the first is blank
	// sorted holds each cell's digits as a float32, above its place in cells.
	sorted   []uint64
	lines    []uint32 // where each begins
	symbols  []string
	fields   fields
	units    uint8  // a bit for each that its values have
	last     period // its newest day
	captions scales // stated anywhere in it
	scales   scales // those, and its values' own
}

// reader fills a piece.
type reader struct {
	*piece
	text    string
	scratch []token
	tokens  []token
	clauses []clause
	names   map[string]label // a filing's tables repeat their rows and headings
}

// maxValues bounds the index of one piece to about 60 MB. Ten years of bars hold 15,000.
const maxValues = 1_000_000

func (p *piece) full() bool { return len(p.cells) >= maxValues }

func indexPiece(evidence research.Evidence) *piece {
	p := &piece{Evidence: evidence, labels: make([]label, 1), lines: []uint32{0}, captions: scalesIn("(" + evidence.Unit + ")")}
	r := reader{piece: p, text: withoutEchoes(evidence), names: map[string]label{}}
	for at := 0; ; {
		length := strings.IndexByte(r.text[at:], '\n')
		if length < 0 {
			break
		}
		at += length + 1
		p.lines = append(p.lines, uint32(at))
	}
	p.cells = make([]cell, 0, min(len(r.text)/10, 4*len(p.lines)+strings.Count(r.text, ","), maxValues))
	p.labels = slices.Grow(p.labels, min(len(p.lines)+strings.Count(r.text, " ")/12, maxValues/5)+8) // a row, or a number in prose
	var places narrowing
	r.text, places = narrowed(r.text)
	r.readText(0, len(r.text))
	for i := 0; places != nil && i < len(p.cells); i++ {
		c := &p.cells[i]
		start, end := places.original(int(c.start)), places.original(int(c.start)+int(c.length))
		c.start, c.length = uint32(start), uint8(min(end-start, math.MaxUint8))
	}
	for i := range p.labels {
		l := &p.labels[i]
		p.fields |= l.fields
		p.captions |= l.scales
		if l.date.day != 0 && l.date.order() > p.last.order() {
			p.last = l.date
		}
		if l.table == nil {
			continue
		}
		l.table.marksRates = l.table.marksRates || strings.HasSuffix(l.text, "_pct")
		if len(l.terms) > 0 {
			l.table.subjects[subjectOf(l.terms)] = true
		}
		if l.date.day != 0 && !l.date.swappable && l.date.order() > l.table.last.order() {
			l.table.last = l.date
		}
	}
	p.scales |= p.captions
	p.sorted = make([]uint64, len(p.cells))
	for i, c := range p.cells {
		p.sorted[i] = sortKey(c.digits) | uint64(i)
	}
	sortByDigits(p.sorted)
	return p
}

// withoutEchoes blanks a search's own words in its result, so that asking about a number does not make it evidence.
func withoutEchoes(evidence research.Evidence) string {
	text := evidence.Content
	_, arguments, _ := strings.Cut(evidence.Request, " ")
	for tokens := json.NewTokenizer([]byte(arguments)); tokens.Next(); {
		if tokens.Value.String() {
			if asked := string(tokens.String()); hasDigit(asked) && strings.Contains(asked, " ") {
				text = strings.ReplaceAll(text, asked, strings.Repeat(" ", len(asked)))
			}
		}
	}
	return text
}

func sortKey(digits float64) uint64 { return uint64(math.Float32bits(float32(digits))) << 32 }

// sortByDigits is a radix sort on the keys' upper half, several times quicker than comparing.
func sortByDigits(keys []uint64) {
	from, to := keys, make([]uint64, len(keys))
	for shift := 32; shift < 64; shift += 8 {
		var starts [257]int
		for _, key := range from {
			starts[int(byte(key>>shift))+1]++
		}
		for i := range 256 {
			starts[i+1] += starts[i]
		}
		for _, key := range from {
			to[starts[byte(key>>shift)]] = key
			starts[byte(key>>shift)]++
		}
		from, to = to, from
	}
}

// between gives the cells whose digits may lie in a range. The keys are rounded, so the ends need a check.
func (p *piece) between(low, high float64) []uint64 {
	from, _ := slices.BinarySearch(p.sorted, sortKey(max(low, 0)))
	length, _ := slices.BinarySearch(p.sorted[from:], sortKey(high)+1<<32)
	return p.sorted[from : from+length]
}

func (r *reader) addLabel(l label) int32 {
	r.labels = append(r.labels, l)
	return int32(len(r.labels) - 1)
}

func (r *reader) addCell(n number, start, end int, row, col int32) {
	r.scales, r.units = r.scales|1<<n.scale, r.units|1<<n.unit
	r.cells = append(r.cells, cell{number: n, start: uint32(start), length: uint8(min(end-start, math.MaxUint8)), row: row, col: col})
}

func (r *reader) declare(symbol string) string {
	if symbol = symbolRoot(symbol); len(r.symbols) == 0 || r.symbols[len(r.symbols)-1] != symbol {
		r.symbols = append(r.symbols, symbol)
	}
	return symbol
}

// entry is a cell with its labels.
type entry struct {
	*cell
	piece       *piece
	place       int // among the piece's cells
	row, column *label
}

func (p *piece) entry(key uint64) entry { return p.entryAt(int(uint32(key))) }

func (p *piece) entryAt(place int) entry {
	c := &p.cells[place]
	return entry{cell: c, piece: p, place: place, row: &p.labels[c.row], column: &p.labels[c.col]}
}

func (e entry) fields() fields     { return e.row.fields | e.column.fields }
func (e entry) is(roles role) bool { return (e.row.roles|e.column.roles)&roles != 0 }

// isBar reports whether the value is a price or a volume in a table of them.
func (e entry) isBar() bool {
	return e.column.fields&barFields != 0 && e.row.date.day != 0 && len(e.column.terms) <= 2 && !e.is(percentage|changes)
}

// statedScales gives the scales that may cover a value with none of its own, and whether its own table states them.
func (e entry) statedScales() (stated scales, near bool) {
	if stated = e.row.scales | e.column.scales; stated == 0 && e.row.table != nil {
		stated = e.row.table.scales
	}
	return cmp.Or(stated, e.piece.captions), stated != 0
}

func (e entry) describe(scale int8) *research.Cell {
	line, exact := slices.BinarySearch(e.piece.lines, e.start)
	if exact {
		line++
	}
	described := &research.Cell{
		Text: e.piece.Content[e.start : e.start+uint32(e.length)], Source: e.piece.Source, Line: line, Offset: int(e.start),
		Date: cmp.Or(e.row.dateText, e.column.dateText),
	}
	if stated, _ := e.statedScales(); e.scale == 0 && stated.has(scale) {
		described.Scale = scaleNames[scale]
	}
	if described.Symbol = e.row.symbol; e.row.table != nil {
		described.Symbol = e.row.table.symbol
	}
	var names []string
	for _, l := range []*label{e.row, e.column} {
		if l.text != "" && l.text != described.Date {
			names = append(names, strings.ToValidUTF8(head(strings.Join(strings.Fields(l.text), " "), 160), ""))
		}
	}
	described.Label = strings.Join(names, " · ")
	return described
}
