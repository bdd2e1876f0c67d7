package evidence

import "slices"

// clause is a stretch of a sentence that speaks of one thing at one time.
type clause struct {
	tokens  []token
	first   int   // the place of its first token
	numbers int   // how many it holds
	dates   []int // the places, in the clause, of the dates that are not mere bounds
	// aside marks a comparison, such as "up from 10,932" or "(2024: 10,932)".
	aside bool
	// moves marks the "from 10" and "to 12" of a move, which go on about the clause before.
	moves bool
}

func clausesOf(tokens []token) []clause { return appendClauses(make([]clause, 0, 4), tokens) }

func appendClauses(clauses []clause, tokens []token) []clause {
	c, between := clause{}, false
	cut := func(end int, next clause) {
		if c.tokens = tokens[c.first:end]; len(c.tokens) > 0 {
			clauses = append(clauses, c)
		}
		c = next
	}
	for i := range tokens {
		t := &tokens[i]
		switch amountFollows := (t.is(loosens) || t.word == "由") && startsWithNumber(tokens[i+1:]); {
		case t.kind == numberToken:
			c.numbers++
		case t.kind == dateToken:
			if !isBound(tokens, i) {
				c.dates = append(c.dates, i-c.first)
			}
		case t.kind >= pauseToken:
			cut(i, clause{first: i + 1, aside: (t.word == "(" || t.word == "（") && c.numbers > 0})
		case t.word == "between":
			between = true
		case t.word == "and" && between:
			between = false
		case t.is(splits):
			cut(i, clause{first: i})
		case t.is(compares):
			cut(i, clause{first: i, aside: true})
		case (t.word == "from" || t.word == "从" || t.word == "由") && (amountFollows || c.numbers > 0):
			cut(i, clause{first: i, aside: true, moves: amountFollows})
		case (t.word == "to" || t.word == "至") && amountFollows && c.numbers > 0:
			cut(i, clause{first: i, moves: true})
		}
	}
	cut(len(tokens), clause{})
	return clauses
}

func startsWithNumber(tokens []token) bool {
	for i := range min(len(tokens), 2) {
		if !tokens[i].is(filler) {
			return tokens[i].kind == numberToken
		}
	}
	return false
}

// isBound reports whether a date only limits a stretch of time: "since 2 November", "2019 to 2021".
func isBound(tokens []token, at int) bool {
	before := at - 1
	if before > 0 && (tokens[before].word == "the" || tokens[before].word == "on" && !tokens[before-1].is(compares) && tokens[before-1].word != "through") {
		before--
	}
	if before >= 0 && (tokens[before].is(loosens) || tokens[before].kind == dateToken && tokens[before].date.year != 0 && tokens[at].date.year != 0) {
		return true
	}
	if at >= 3 && tokens[at-1].word == "and" && tokens[at-3].word == "between" {
		return true
	}
	if at+1 == len(tokens) {
		return false
	}
	after := &tokens[at+1]
	return after.kind == dateToken && after.date.year != 0 && tokens[at].date.year != 0 || after.word == "以" ||
		after.is(loosens) && at+2 < len(tokens) && tokens[at+2].kind == dateToken
}

// directionOf finds whether the number at a place is the size of a move up or down: "fell 3%", "3% higher".
func directionOf(tokens []token, at int) role {
	const moves = rising | falling
	for i := at - 1; i >= max(at-3, 0); i-- {
		t := &tokens[i]
		if t.is(moves) && !t.is(compares) {
			return t.roles & moves
		}
		if !t.is(filler) || t.word == "to" || t.word == "at" || t.is(happened|states) {
			break
		}
	}
	if at+1 < len(tokens) && !tokens[at+1].is(happened) && tokens[at+1].word != "up" && tokens[at+1].word != "down" && tokens[at].isRate() {
		return tokens[at+1].roles & moves
	}
	return 0
}

// topicOf finds the clause that says what a move is of: "revenue rose" for "to 12".
func topicOf(clauses []clause, at int) int {
	for back := 0; back < 4 && at > 0 && clauses[at].moves; back++ {
		at--
	}
	return at
}

func hasNumber(tokens []token) bool {
	for i := range tokens {
		if tokens[i].kind == numberToken {
			return true
		}
	}
	return false
}

// pairing is the date that "respectively" gives a number, and the place of the first number of its list.
type pairing struct {
	date  *token
	first int
}

// pairedDates reads "5, 6 and 7 in 2019, 2018 and 2017, respectively", by the places of its numbers.
// A sentence with more than one list of dates, or of as many numbers, is left alone.
func pairedDates(tokens []token) map[int]pairing {
	end := slices.IndexFunc(tokens, func(t token) bool { return t.word == "respectively" || t.word == "分别" })
	if end < 0 {
		return nil
	} else if tokens[end].word == "分别" { // which comes first
		end = len(tokens)
	}
	dates, numbers := listsOf(tokens[:end], dateToken), listsOf(tokens[:end], numberToken)
	if len(dates) != 1 || len(numbers) != 1 || len(dates[0]) != len(numbers[0]) {
		return nil
	}
	if slices.ContainsFunc(tokens[max(dates[0][0]-2, 0):dates[0][0]], func(t token) bool { return t.is(compares) }) {
		return nil
	}
	paired := map[int]pairing{}
	for i, at := range numbers[0] {
		paired[at] = pairing{&tokens[dates[0][i]], numbers[0][0]}
	}
	return paired
}

// listsOf finds the runs of two or more tokens of a kind that only commas and "and" part.
func listsOf(tokens []token, kind tokenKind) (lists [][]int) {
	var list []int
	for i := range len(tokens) + 1 {
		switch {
		case i < len(tokens) && tokens[i].kind == kind:
			list = append(list, i)
		case i < len(tokens) && tokens[i].says(",", "and", "fiscal", "、", "和", "及"):
		case len(list) > 1:
			lists, list = append(lists, list), nil
		default:
			list = nil
		}
	}
	return lists
}

// subjectStart goes back from a clause over those that have no number or verb of their own, as "salaries" before "and fees were".
func subjectStart(clauses []clause, at int) int {
	for at > 0 && clauses[at-1].numbers == 0 && senseOf(clauses[at-1].tokens).roles&(happened|states) == 0 && !isCircumstance(clauses[at-1].tokens) {
		at--
	}
	return clauses[at].first
}

// isCircumstance recognises "Driven by Asia," and "Excluding China,", which name something other than the subject.
func isCircumstance(tokens []token) bool {
	return tokens[0].is(compares) || hasWord(tokens[:min(len(tokens), 2)], "by", "despite", "excluding", "including", "with", "thanks", "受", "除", "剔")
}
