package evidence

import (
	"cmp"
	"slices"
	"strings"
)

// readProse indexes each number under the words of its clause.
func (r *reader) readProse(s span) {
	if r.full() || !hasDigit(r.text[s.start:s.end]) {
		return
	}
	const chunk = 1 << 16 // bounds the tokens held at once
	for s.end-s.start > chunk {
		cut := s.start + chunk/2 + max(strings.LastIndexByte(r.text[s.start+chunk/2:s.start+chunk], ' '), 0)
		r.readProse(span{s.start, cut})
		s.start = cut
	}
	r.tokens = tokenize(r.tokens[:0], r.text, s.start, s.end)
	for _, tokens := range sentencesOf(r.tokens) {
		for len(tokens) > 0 {
			end := 1 + slices.IndexFunc(tokens, func(t token) bool { return t.kind == stopToken })
			if end = cmp.Or(end, len(tokens)); hasNumber(tokens[:end]) {
				r.readSentence(tokens[:end])
			}
			tokens = tokens[end:]
		}
	}
}

func (r *reader) readSentence(tokens []token) {
	around := surroundings{termsOf(tokens), senseOf(tokens).fields}
	r.clauses = appendClauses(r.clauses[:0], tokens)
	clauses, paired := r.clauses, pairedDates(tokens)
	for at, c := range clauses {
		for i := range c.tokens {
			t := &c.tokens[i]
			if t.kind != numberToken {
				continue
			}
			topic, place := clauses[topicOf(clauses, at)].first, c.first+i
			date := ownDate(c)
			if pair, found := paired[place]; found {
				topic, place, date = 0, pair.first, pair.date
			}
			l := r.proseLabel(tokens[topic:c.first+len(c.tokens)], place-topic)
			l.around, l.roles = around, directionOf(c.tokens, i)
			if date != nil {
				l.date, l.dateText = date.date, r.text[date.start:date.end]
			}
			r.addCell(t.number, t.start, t.end, r.addLabel(l), 0)
		}
	}
}

// proseLabel takes the words around the number at a place.
func (r *reader) proseLabel(tokens []token, at int) label {
	const reach = 14
	near := tokens[max(at-reach, 0):min(at+reach/2, len(tokens))]
	return label{text: r.text[near[0].start:near[len(near)-1].end], terms: termsOf(near), sense: senseOf(near)}
}

// ownDate gives the date of a clause that has one number "in" or "on" one date.
func ownDate(c clause) *token {
	if c.numbers == 1 && len(c.dates) == 1 {
		if i := c.dates[0]; i > 0 && (c.tokens[i-1].word == "in" || c.tokens[i-1].word == "on") {
			return &c.tokens[i]
		}
	}
	return nil
}
