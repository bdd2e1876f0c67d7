package evidence

import (
	"slices"
	"strings"
)

// claim is a figure of a report, with what its sentence says about it.
type claim struct {
	number
	span
	line  int
	group int // its sentence, or its table's row
	// cited narrows the search. If it only stands before the figure, trailing is set and the search may widen.
	cited    []int
	trailing bool
	pinned   bool   // no other figure stands between it and its citation, and it is no target
	nearby   []int  // cited elsewhere in its paragraph, or by its heading
	implied  scales // stated by its table's headings
	rounded  bool   // its closing zeros may be rounding

	dates     []period // the cell must agree with one
	hints     []period // named in the sentence, perhaps of something else
	asOf      bool
	present   presence
	dayPrice  bool     // a whole number given as a day's price, which is its close
	symbols   []string // words that may be the symbol that the cell must have
	ticker    string   // a word that can only be a symbol
	sense              // of its clause
	topics    fields   // of its sentence
	terms     []term   // of its sentence
	subject   []term   // the words that it is said of
	wording   wording  // the same, more widely, to weigh one cell against another
	contract  contract
	direction role
	base      bool // a change is measured from it
	tabular   bool
	mood      mood
	amount    bool // it is known not to be a rate
	count     bool // a bare whole number in prose that speaks of no rate
}

// maxSentence bounds the tokens that are read together, so that work grows only with a report's length.
const maxSentence = 200

// sentence is the tokens of a sentence or of a table's cell.
type sentence struct {
	text   string
	tokens []token
	// lead holds the headings of a cell's row and column.
	lead   []token
	stance stance
}

func (s sentence) claims() (claims []claim) {
	if !hasNumber(s.tokens) {
		return nil
	}
	clauses := clausesOf(s.tokens)
	shared := claim{terms: append(termsOf(s.tokens), termsOf(s.lead)...), topics: senseOf(s.tokens).fields &^ barFields, cited: citationsIn(s.tokens)}
	for _, t := range slices.Concat(s.lead, s.tokens) {
		if t.kind == dateToken {
			shared.hints = append(shared.hints, t.date)
		}
		shared.asOf = shared.asOf || t.word == "as_of" || t.word == "截至"
	}
	counts := len(s.lead) == 0 && len(shared.terms) > 0 && !slices.ContainsFunc(s.tokens, suggestsRate)
	for i, within := range clauses {
		for j, t := range within.tokens {
			if t.kind != numberToken {
				continue
			}
			at := within.first + j
			c := shared
			c.number, c.span = t.number, span{t.start, t.end}
			if c.sign == bracketed && at > 0 && s.tokens[at-1].is(filler) {
				c.sign = minus // "was (1.3) million" is no aside
			}
			c.trailing = len(c.cited) > 0 && len(citationsIn(s.tokens[at:])) == 0
			c.pinned = isPinned(s.tokens[at+1:]) && !hasWord(within.tokens, targetWords...)
			c.direction, c.mood = directionOf(s.tokens, at), s.moodAt(at)
			c.base, c.count, c.tabular = within.aside, counts && t.bare(), len(s.lead) > 0
			c.rounded = j > 0 && slices.Contains(hedges, within.tokens[j-1].word)
			s.describe(&c, clauses, i, j)
			claims = append(claims, c)
		}
	}
	return claims
}

var targetWords = []string{"target", "pt", "tp", "price_objective", "目标价"}

func isPinned(after []token) bool {
	next := slices.IndexFunc(after, func(t token) bool { return t.kind != wordToken })
	return next >= 0 && after[next].kind == citationToken
}

func suggestsRate(t token) bool {
	return t.isRate() || t.is(percentage|changes) || t.fields&marginFields != 0 || t.word == "rate" || t.word == "points" || strings.HasSuffix(t.word, "率")
}

var hedges = []string{"about", "around", "approximately", "roughly", "nearly", "some", "almost", "约", "近"}

func citationsIn(tokens []token) (cited []int) {
	for i := range tokens {
		if t := &tokens[i]; t.kind == citationToken && len(cited) < maxSentence && !slices.Contains(cited, t.cite) {
			cited = append(cited, t.cite)
		}
	}
	return cited
}

// describe finds the field, date and symbol of the number at place j of clause i.
func (s sentence) describe(c *claim, clauses []clause, i, j int) {
	within := clauses[i]
	c.sense, c.contract = senseOf(within.tokens), contractIn(within.tokens)
	if about := topicOf(clauses, i); about < i {
		topic := senseOf(clauses[about].tokens)
		c.roles, c.fields = c.roles|topic.roles&(negative|falling|rising), c.fields|topic.fields&^barFields
	}
	paired := slices.ContainsFunc(s.tokens, func(t token) bool { return t.word == "respectively" || t.word == "分别" })
	if paired {
		c.sense, c.dates = senseOf(s.tokens), c.hints
		if pair, found := pairedDates(s.tokens)[within.first+j]; found {
			c.dates = []period{pair.date.date}
		}
		return
	}
	before := within.tokens[:j]
	c.wording = s.wordingAt(clauses, i, j)
	if i == 0 && j > 0 && !hasNumber(before) && (before[j-1].is(filler) || strings.Contains(s.text[before[j-1].end:c.start], ":")) {
		c.subject = termsOf(before)
	}
	c.present, c.dates = s.presenceIn(before), datesOf(within)
	if c.present == lastClose && len(c.hints) > 0 {
		c.present = untimed
	}
	if next := clauses[min(i+1, len(clauses)-1)]; len(c.dates) == 0 && j == len(within.tokens)-1 && next.aside && len(next.tokens) == 1 {
		c.dates = datesOf(next) // 233.15 (Nov 3)
	}
	if len(c.dates) == 0 && !within.aside {
		c.dates = s.leadingDates(clauses[:i])
	}
	s.findSymbols(c, within, j)
	if len(s.lead) > 0 && len(termsOf(s.tokens)) == 0 && i == 0 {
		s.describeCell(c)
	}
	if c.roles&shifts != 0 || c.roles&spans != 0 && !slices.ContainsFunc(within.dates, func(at int) bool { return at > 0 && within.tokens[at-1].word == "on" }) {
		c.dates = nil
	}
	c.dayPrice = len(c.dates) == 1 && c.dates[0].day != 0 && c.fields == 0 && c.decimals == 0 && j > 0 &&
		before[j-1].says("at", "was", "is", "为") && c.roles&(spans|rising|falling) == 0
}

func pairs(tokens []token) (all [][2]*token) {
	for i := 1; i < len(tokens); i++ {
		all = append(all, [2]*token{&tokens[i-1], &tokens[i]})
	}
	return all
}

// describeCell lets a cell that holds only a figure take all from its headings.
func (s sentence) describeCell(c *claim) {
	lead := senseOf(s.lead)
	c.roles, c.fields = c.roles|lead.roles, c.fields|lead.fields
	c.subject, c.wording = termsOf(s.lead), wordingOf(s.lead, nil)
	for _, heading := range clausesOf(s.lead) {
		c.present = max(c.present, s.presenceIn(heading.tokens))
	}
	if len(c.dates) == 0 {
		for _, heading := range clausesOf(s.lead) {
			c.dates = append(c.dates, datesOf(heading)...)
		}
	}
}

func datesOf(c clause) (dates []period) {
	for _, at := range c.dates {
		dates = append(dates, c.tokens[at].date)
	}
	return dates
}

// leadingDates gives the date that opens a sentence or a clause, as in "On 3 November, …", which holds for what follows.
func (s sentence) leadingDates(earlier []clause) []period {
	const opening = 3
	for _, c := range slices.Backward(earlier) {
		if s.tokens[c.first+len(c.tokens)].kind == stopToken {
			return nil
		}
		if len(c.dates) == 0 {
			continue
		}
		if c.aside || c.dates[0] > opening || slices.ContainsFunc(c.tokens[:c.dates[0]], func(t token) bool { return !t.is(filler | splits) }) {
			return nil
		}
		return datesOf(c)
	}
	return nil
}

func (s sentence) findSymbols(c *claim, within clause, j int) {
	tokens := within.tokens
	if c.symbols = s.symbolsIn(tokens); len(c.symbols) == 0 && !within.aside {
		// Only the sentence's first figure is surely about a symbol named in an earlier clause.
		if tokens = s.tokens[:within.first+j]; !hasNumber(tokens) {
			c.symbols = append(s.symbolsIn(tokens), s.symbolsIn(s.lead)...)
		} else if len(s.lead) > 0 {
			c.symbols = s.symbolsIn(s.lead)
		}
	}
	for _, p := range pairs(tokens) {
		name := s.text[p[0].start:p[0].end]
		switch {
		case p[0].kind != wordToken || p[0].sense != sense{}:
		case len(name) > 1 && looksLikeSymbol(name):
			if c.ticker == "" && p[1].says("closed", "opened", "traded") {
				c.ticker = symbolRoot(name)
			}
		case isUpper(name[0]) && p[1].word != "(" && !looksLikeSymbol(s.text[p[1].start:p[1].end]):
			c.symbols = nil // a company is named too, and the figure may be its
		}
	}
}

func (s sentence) symbolsIn(tokens []token) (symbols []string) {
	for i := range tokens {
		if name := s.text[tokens[i].start:tokens[i].end]; tokens[i].kind == wordToken && !tokens[i].is(filler) && looksLikeSymbol(name) && !strings.HasPrefix(name, "P/") {
			symbols = append(symbols, symbolRoot(name))
		}
	}
	return symbols
}

// gapAfter is the text between a token and the next. The ids of one citation share their place.
func (s sentence) gapAfter(at int) string {
	return s.text[s.tokens[at].end:max(s.tokens[at].end, s.tokens[at+1].start)]
}
