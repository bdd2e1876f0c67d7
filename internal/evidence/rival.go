package evidence

import (
	"math/bits"
	"slices"

	"bullpen/internal/research"
)

// wording is the words of a figure's clause: first its subject, then what follows the figure, as in "a loss of 84 cents a share".
type wording struct {
	words   []word
	subject wordSet
}

type word struct {
	term   term
	fields fields
}

// wordSet holds some of a wording's words, by their places.
type wordSet uint32

const maxWords = 32

func (s wordSet) count() int { return bits.OnesCount32(uint32(s)) }

// wordingAt finds what the number at place j of clause i is said of: the subject of its clause or of its move,
// and for a later number also the words that lead to it, as in "Services earned 380 on sales of 1,725".
func (s sentence) wordingAt(clauses []clause, i, j int) wording {
	topic := topicOf(clauses, i)
	if clauses[topic].aside {
		return wording{}
	}
	isNumber := func(t token) bool { return t.kind == numberToken }
	subject := s.tokens[subjectStart(clauses, topic) : clauses[i].first+j]
	if end := slices.IndexFunc(subject, isNumber); end >= 0 {
		subject = subject[:end]
	}
	if last := len(subject) - 1; last > 0 && (subject[last].is(happened|states|rising|falling) || isPast(subject, last)) {
		subject = subject[:last]
	}
	if before := clauses[i].tokens[:j]; hasNumber(before) {
		lead := before[slices.IndexFunc(before, isNumber)+1:]
		if hasNumber(lead) || len(termsOf(lead)) == 0 {
			return wording{}
		}
		subject = slices.Concat(subject, lead)
	}
	if !slices.ContainsFunc(subject, func(t token) bool { return t.kind == wordToken && !t.is(filler|splits|changes|rising|falling|shifts) }) {
		return wording{} // "up 5% on the year" goes on about something else
	}
	return wordingOf(subject, clauses[i].tokens[j+1:])
}

func wordingOf(subject, rest []token) (w wording) {
	w.add(subject)
	w.subject = 1<<len(w.words) - 1
	w.add(rest)
	return w
}

// emptyWords are added to a row's name without changing it: "the 50-day average", "the Services segment".
var emptyWords = []string{"day", "segment", "division", "业务", "板块", "系统", "同比"}

func (w *wording) add(tokens []token) {
	for i := range tokens {
		if i == 0 && tokens[i].is(splits) || slices.Contains(emptyWords, tokens[i].word) {
			continue
		}
		for _, t := range termsOf(tokens[i : i+1]) {
			if len(w.words) < maxWords && !slices.ContainsFunc(w.words, func(known word) bool { return known.term == t }) {
				w.words = append(w.words, word{t, tokens[i].fields})
			}
		}
	}
}

// in finds the words that some terms hold, or name by a synonym.
func (w wording) in(terms []term, named fields) (found wordSet) {
	for i, word := range w.words {
		if word.fields&named != 0 || slices.Contains(terms, word.term) {
			found |= 1 << i
		}
	}
	return found
}

// on finds the words in a cell's own labels, and around also in their surroundings.
func (w wording) on(e entry) wordSet {
	return w.in(e.row.terms, e.row.fields) | w.in(e.column.terms, e.column.fields)
}

func (w wording) around(e entry) wordSet {
	found := w.on(e) | w.in(e.row.around.terms, e.row.around.fields) | w.in(e.column.around.terms, 0)
	if e.row.table != nil {
		found |= w.in(e.row.table.title, 0)
	}
	return found
}

// rivalReach is how many values on either side of a cell may be the one that its author meant.
const rivalReach = 100

// rivalOf finds a neighbour with another value that the sentence plainly speaks of instead:
// it has every word of the clause that the match has, and more, and three quarters of the subject.
func (l *Library) rivalOf(c *claim, m match) (rival entry) {
	if m.isBar() {
		return rival
	}
	w := c.wording
	own := w.around(m.entry)
	if w.subject&^own == 0 {
		return rival
	}
	var buffer [16]reading
	readings := c.readings(m.piece, buffer[:0])
	best, agreeing := own, own
	var row *label
	var onRow wordSet
	for at := max(m.place-rivalReach, 0); at < min(m.place+rivalReach, len(m.piece.cells)); at++ {
		e := m.piece.entryAt(at)
		if e.row != row {
			row, onRow = e.row, w.in(e.row.terms, e.row.fields)
		}
		if onRow&w.subject&^own == 0 && (len(e.column.terms) == 0 || w.on(e)&w.subject&^own == 0) {
			continue
		}
		words := w.around(e)
		if words&own != own || (words&w.subject).count()*4 < w.subject.count()*3 || !c.agreesInDate(e) {
			continue
		}
		for _, r := range readings {
			switch {
			case !c.readsAs(e, r):
			case r.holds(e.digits):
				agreeing |= words
			case words.count() > best.count() && c.mayMean(e, m.entry):
				rival, best = e, words
			}
		}
	}
	if best&^agreeing == 0 {
		return entry{}
	}
	return rival
}

// mayMean keeps to rivals of the match's own sort, whose row the sentence names for the most part.
func (c *claim) mayMean(rival, match entry) bool {
	if match.piece.Kind == research.EvidenceCalculation { // its values are of every sort, and have no units
		const alike = 5
		if rival.digits > match.digits*alike || match.digits > rival.digits*alike {
			return false
		} else if rival.row == match.row {
			return true
		}
	}
	named := c.wording.in(rival.row.terms, 0)
	if own := c.wording.in(match.row.terms, 0); match.row.table != nil && own != 0 && own.count() == len(match.row.terms) && (rival.row.table == nil || named&own != own) {
		return false // only "cost of sales" can outdo a row called "sales"
	}
	if rival.row.table == nil {
		// A clause about how much something moved does not say how much it was.
		moves := rival.row.roles != 0 && c.roles&(rising|falling|changes) == 0
		return !moves && rival.unit == c.unit && (rival.currency == noCurrency) == (c.currency == noCurrency)
	}
	percentages := rival.is(percentage) && match.is(percentage)
	if c.isRate() && !rival.isRate() && !percentages && (match.isRate() || rival.row.table != match.row.table || rival.col != match.col) {
		return false
	}
	return len(rival.row.terms) == 0 || named.count()*2 >= len(rival.row.terms)
}

// namesOtherRow reports whether the figure is said of exactly what another row or column of the table is called.
func (c *claim) namesOtherRow(e entry) bool {
	if len(c.subject) == 0 || e.row.table == nil || c.isRate() && e.is(percentage|changes) || e.piece.Kind == research.EvidenceCalculation {
		return false
	}
	subject := subjectOf(c.subject)
	if !e.row.table.subjects[subject] {
		return c.namesSiblingRow(e)
	}
	row, column := subjectOf(e.row.terms), subjectOf(e.column.terms)
	return row+column != 0 && subject != row && subject != column && subject != row+column
}

// namesSiblingRow reports whether the subject ends in the name of a row like the cell's own: "the number of Hindi films", for Tamil films.
func (c *claim) namesSiblingRow(e entry) bool {
	own := e.row.terms
	if len(own) < 2 || len(own) > len(c.subject) || !slices.ContainsFunc(own, func(t term) bool { return !slices.Contains(c.terms, t) }) {
		return false
	}
	name := c.subject[len(c.subject)-len(own):]
	return name[len(own)-1] == own[len(own)-1] && e.row.table.subjects[subjectOf(name)] && subjectOf(name) != subjectOf(e.column.terms)
}
