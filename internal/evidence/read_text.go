package evidence

import (
	"path"
	"strings"

	"bullpen/internal/research"
	"bullpen/internal/safejson"
)

// section is what the lines so far say about those to come.
type section struct {
	symbol string
	title  []term
	side   side
	scales scales
	// scalesAge counts the lines of prose since the scale was stated.
	scalesAge int
	grid      *grid
	facts     *table // its "name: value" lines
}

// captionReach is how many lines of prose may stand between a caption and its table.
const captionReach = 4

// readText indexes any mix of prose, tables and JSON.
func (r *reader) readText(from, to int) {
	var s section
	triedJSON := from - 1
	for at := from; at < to && !r.full(); {
		line, next := r.lineAt(at, to)
		text := r.text[line.start:line.end]
		if text != "" && (text[0] == '{' || text[0] == '[') && at > triedJSON {
			end := bracketsEnd(r.text[:to], line.start)
			if value := []byte(r.text[line.start:end]); end >= line.end && len(value) > len("[10]") && safejson.Valid(value) {
				r.readJSON(value, line.start, s)
				at = end
				continue
			}
			triedJSON = end - 1
		}
		switch {
		case text == "":
			s.grid.interrupt()
		case r.Kind == research.EvidenceTool && (strings.HasPrefix(text, "error: ") || strings.HasPrefix(text, "## ") && strings.HasSuffix(text, " not available")):
			// It quotes what the model asked for.
		case strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
			r.readHeading(&s, line)
		case r.readRow(&s, span{at, line.end}, next, to):
		default:
			s.grid.interrupt()
			r.readLine(&s, line)
		}
		at = next
	}
}

// bracketsEnd finds where the bracket at a place closes, or where it becomes plain that this is not JSON.
func bracketsEnd(text string, at int) int {
	const deepest = 100
	for depth, quoted := 0, false; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n' && quoted, depth > deepest:
			return at
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// lineAt gives a line without the space around it, and where the next begins.
func (r *reader) lineAt(at, to int) (line span, next int) {
	end := lineEnd(r.text[:to], at)
	return trimmed(r.text, span{at, end}), end + 1
}

// readHeading takes the symbol, currency and scale from a line such as "## AAPL daily bars (USD)".
func (r *reader) readHeading(s *section, line span) {
	text := strings.TrimLeft(r.text[line.start:line.end], "# ")
	*s = section{scales: s.scales, scalesAge: s.scalesAge}
	if first, _, _ := strings.Cut(text, " "); looksLikeSymbol(first) && (r.Kind == research.EvidenceTool || strings.HasSuffix(text, ")")) {
		*s = section{symbol: r.declare(first)}
	}
	r.scratch = tokenize(r.scratch[:0], r.text, line.start, min(line.end, line.start+maxLabelBytes))
	if s.side = sideOf(r.scratch); s.symbol != "" {
		s.title = termsOf(r.scratch[:min(len(r.scratch), 1)])
	}
	r.readLine(s, line)
}

func (r *reader) readLine(s *section, line span) {
	text := r.text[line.start:line.end]
	if stated := scalesIn(text); stated != 0 {
		r.captions |= stated
		if strings.Contains(strings.ToLower(text), "shares in ") {
			stated = r.captions // amounts keep the scale that was stated before
		}
		s.scales, s.scalesAge, s.facts = stated, 0, nil
	} else if s.scalesAge++; s.scalesAge > captionReach {
		s.scales = 0
	}
	if !hasDigit(text) {
		return
	}
	if colon := strings.IndexFunc(head(text, maxLabelBytes), func(r rune) bool { return r == ':' || r == '：' }); colon > 0 {
		after, _ := skip(r.text, line.start+colon, ":", "：")
		value := trimmed(r.text, span{after, line.end})
		if n, found := r.wholeNumber(value, false); found && !continuesName(r.text, line.start+colon) {
			if s.facts == nil {
				s.facts = s.newTable()
				s.facts.scales = 0 // a heading's scale is for the table below these lines
			}
			r.addCell(n, value.start, value.end, r.addLabel(r.newLabel(strings.TrimLeft(text[:colon], "-* "), s.facts)), 0)
			r.readProse(span{line.start, line.start + colon})
			return
		}
	}
	first := len(r.labels)
	r.readProse(line)
	// A fact such as "last close: 269.7 on 2025-10-29" is about its section's symbol. Other prose may be about any.
	if name, value, _ := strings.Cut(text, ": "); value != "" && len(name) < maxLabelBytes/4 && !isLetter(value[0]) {
		for i := first; i < len(r.labels); i++ {
			r.labels[i].symbol = s.symbol
		}
	}
}

// continuesName reports whether a colon stands inside a time or a ratio.
func continuesName(text string, colon int) bool {
	return digitAt(text, colon-1) && digitAt(text, colon+1)
}

func (s *section) newTable() *table {
	return &table{scales: s.scales, symbol: s.symbol, side: s.side, title: s.title, subjects: map[term]bool{}}
}

// fileSymbol reads the symbol in a name such as AAPL.csv.
func (r *reader) fileSymbol() (symbol string) {
	if r.Kind != research.EvidenceAttachment {
		return ""
	}
	for _, part := range strings.FieldsFunc(strings.TrimSuffix(r.Source, path.Ext(r.Source)), func(c rune) bool { return strings.ContainsRune(" _-()", c) }) {
		if len(part) > 1 && looksLikeSymbol(part) && currencyNamed(part) == noCurrency && !strings.HasPrefix(part, "OHLC") {
			if symbol != "" {
				return ""
			}
			symbol = part
		}
	}
	return symbol
}
