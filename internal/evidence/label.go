package evidence

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
)

// label is what a row, a column or a clause of the evidence says about its values.
type label struct {
	text     string
	dateText string
	symbol   string
	terms    []term
	sense
	date     period
	scales   scales
	contract contract
	// around is the rest of its sentence, or the heading of its part of a table.
	around surroundings
	// table is the label's table. Prose has none.
	table *table
}

type surroundings struct {
	terms  []term
	fields fields
}

// table is what holds for all the values of a table.
type table struct {
	scales     scales // from its caption or headings
	symbol     string
	side       side          // of a chain of options
	title      []term        // its symbol, as a word
	marksRates bool          // it ends the names of its percentages in _pct
	subjects   map[term]bool // what each row and column is called
	last       period        // its newest day
}

// term stands for a word's stem or, summed, for a set of them.
type term uint64

var termSeed = maphash.MakeSeed()

// termsOf lists the words that say what is measured.
func termsOf(tokens []token) (terms []term) {
	if len(tokens) > 1 {
		terms = make([]term, 0, len(tokens)/2+1)
	}
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.kind != wordToken || t.is(filler):
		case t.stem != 0:
			terms = with(terms, t.stem)
		default:
			for word := range strings.SplitSeq(usualName(t.word), "_") {
				terms = with(terms, termOf(word))
			}
		}
	}
	return terms
}

func termOf(word string) term { return term(maphash.String(termSeed, stemOf(word))) }

func with(terms []term, t term) []term {
	if slices.Contains(terms, t) {
		return terms
	}
	return append(terms, t)
}

// stemOf is enough to make one word of "liability" and "liabilities", or "amortised" and "amortization".
// Snowball parts the second pair, and allocates for each of a filing's words.
func stemOf(word string) string {
	const shortest, kept = 3, 6
	if lettersEnd(word, 0) < shortest {
		return word
	}
	end := len(word)
	for end > 0 && (word[end-1] == 'i' || word[end-1] == 'e' || word[end-1] == 's' || word[end-1] == 'y') {
		end--
	}
	return word[:min(end, kept)]
}

func subjectOf(terms []term) (subject term) {
	for _, t := range terms {
		subject += t
	}
	return subject
}

func senseOf(tokens []token) (all sense) {
	for i := range tokens {
		all.roles |= tokens[i].roles
		all.fields |= tokens[i].fields
	}
	return all
}

const maxLabelBytes = 300

// newLabel reads the name of a row, a column or a key.
func (r *reader) newLabel(text string, in *table) label {
	if text == "" {
		return label{table: in}
	}
	const mostNames = 10_000
	l, known := r.names[text]
	if !known {
		if l = r.readLabel(strings.Trim(text, " *:")); len(r.names) < mostNames {
			r.names[text] = l
		}
	}
	l.table = in
	return l
}

func (r *reader) readLabel(text string) label {
	l := label{text: text}
	if date, end, found := dateAt(text, 0); found && end == len(text) {
		l.text, l.dateText, l.date = "", text, date
		return l
	}
	words := spaced(head(withoutFootnote(text), maxLabelBytes))
	r.scratch = tokenize(r.scratch[:0], words, 0, len(words))
	l.terms, l.sense, l.scales = termsOf(r.scratch), senseOf(r.scratch), scalesIn(head(text, maxLabelBytes))
	dates := 0
	for i, t := range r.scratch {
		if t.kind == dateToken {
			dates++
			if i == 0 || !r.scratch[i-1].is(loosens) {
				l.date, l.dateText = t.date, words[t.start:t.end]
			}
		}
	}
	if dates > 1 {
		l.date, l.dateText = period{}, ""
	}
	if looksLikeSymbol(text) {
		l.symbol = symbolRoot(text)
	}
	return l
}

// withoutFootnote drops the mark of "Other assets(1)".
func withoutFootnote(name string) string {
	if at := len(name) - len("(1)"); at > 0 && name[at] == '(' && isDigit(name[at+1]) && name[at+2] == ')' {
		return name[:at]
	}
	return name
}

// spaced parts the words of net_margin and totalRevenue.
func spaced(name string) string {
	var words strings.Builder
	for i := range len(name) {
		if i > 1 && isUpper(name[i]) && unicode.IsLower(rune(name[i-1])) && isLetter(name[i-1]) && isLetter(name[i-2]) {
			words.WriteByte(' ')
		}
		words.WriteByte(name[i])
	}
	return strings.ReplaceAll(words.String(), "_", " ")
}

func looksLikeSymbol(text string) bool {
	const longest = 12
	if text == "" || len(text) > longest || strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-^=/") != "" || strings.ContainsRune(text, ' ') {
		return false
	}
	return lettersEnd(text, len(text)-1) == len(text) && strings.ToUpper(text) == text || len(text) == 6 && digitsEnd(text, 0) == 6
}

// symbolRoot drops the exchange, since reports write AAPL for AAPL.US.
func symbolRoot(symbol string) string {
	symbol = strings.TrimPrefix(strings.ToUpper(symbol), "^")
	if end := strings.IndexAny(symbol, ".-=/"); end > 0 {
		return symbol[:end]
	}
	return symbol
}

func namesSymbol(heading string) bool {
	return slices.Contains([]string{"symbol", "ticker", "code", "ts_code", "代码", "股票代码", "证券代码"}, strings.ToLower(heading))
}
