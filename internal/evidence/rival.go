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

func wordingOf(subject, rest []token) (w wording) {
	w.add(subject)
	w.subject = 1<<len(w.words) - 1
	w.add(rest)
	return w
}

func (w *wording) add(tokens []token) {
	for i := range tokens {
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
	return w.on(e) | w.in(e.row.around.terms, e.row.around.fields) | w.in(e.column.around.terms, 0)
}

// rivalReach is how many values on either side of a cell may be the one that its author meant.
const rivalReach = 100

// rivalOf finds a neighbour with another value that the sentence plainly speaks of instead:
// it has every word of the clause that the match has, and more, and three quarters of the subject.
func (l *Library) rivalOf(c *claim, m match) (rival entry) {
	if m.isBar() || m.piece.Kind == research.EvidenceCalculation {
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
	for at := max(m.place-rivalReach, 0); at < min(m.place+rivalReach, len(m.piece.cells)); at++ {
		e := m.piece.entryAt(at)
		if w.on(e)&w.subject&^own == 0 {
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
	named := c.wording.in(rival.row.terms, 0)
	if own := c.wording.in(match.row.terms, 0); match.row.table != nil && own != 0 && own.count() == len(match.row.terms) && (rival.row.table == nil || named&own != own) {
		return false // only "cost of sales" can outdo a row called "sales"
	}
	if rival.row.table == nil {
		return rival.unit == c.unit && (rival.currency == noCurrency) == (c.currency == noCurrency)
	}
	if c.isRate() && !rival.isRate() && (match.isRate() || rival.row.table != match.row.table || rival.col != match.col) {
		return false
	}
	return len(rival.row.terms) == 0 || named.count()*2 > len(rival.row.terms)
}
