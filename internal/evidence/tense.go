package evidence

import (
	"slices"
	"strings"
)

// looksAhead reports whether a figure with no forecast word before it is still the author's own:
// its sentence states no fact, and is a plan, an order, a condition or about the future.
func (s sentence) looksAhead(at int) bool {
	before, after := s.clauseAround(at)
	if slices.ContainsFunc(after, func(t token) bool { return t.word == "would" }) && hasWord(before, "a", "an", "any", "each", "every") &&
		!slices.ContainsFunc(before, func(t token) bool { return t.is(states | happened | outsider) }) {
		return true // a drop of 30% would cost
	}
	if s.isGiven(at) || s.statesFact(at, len(after)) {
		return false
	}
	if s.stance > musing || s.supposes() || setsThreshold(before, after) || speaksOfFuture(before) ||
		s.tokens[at].scale == 0 && hasWord(after, "买入", "卖出", "减持", "加仓", "减仓", "介入", "离场", "止损", "止盈") {
		return true
	}
	if s.givesOrder(at) {
		return s.isGoal(at) || len(termsOf(before)) <= 1 || before[len(before)-1].is(filler)
	}
	return s.isGoal(at) && (s.stance == musing || speaksAsAuthor(before) || speaksOfFuture(after))
}

var goalWords = []string{"to", "toward", "towards", "at", "near", "below", "above", "under", "over", "through", "by", "than", "least", "most", "short",
	"gives", "gets", "leaves", "adds", "reach", "hit", "test", "recapture", "reclaim", "至", "到"}

// isGoal reports whether a figure is where something is headed, the size of a move, or a step of working, and no mere attribute.
func (s sentence) isGoal(at int) bool {
	t := &s.tokens[at]
	if t.sign == plus || t.sign == minus || hasWord(s.tokens[:at], "按", "以", "折合", "合理", "取", "则", "即") {
		return true
	}
	for _, before := range slices.Backward(s.tokens[:at]) {
		if before.kind != numberToken && before.word != "of" && !slices.Contains(hedges, before.word) { // a range is one figure
			return slices.Contains(goalWords, before.word) || before.is(rising|falling) && strings.HasSuffix(before.word, "s")
		}
		if before.word == "around" {
			return true
		}
	}
	return false
}

// supposes recognises a sentence that opens with a step of working: "Putting 28x on", "Weighting the two".
func (s sentence) supposes() bool {
	return len(s.tokens) > 2 && strings.HasSuffix(s.tokens[0].word, "ing") && s.tokens[0].sense == sense{} &&
		!s.tokens[0].says("during", "following", "excluding", "including", "having") &&
		(s.tokens[1].kind == numberToken || s.tokens[1].says("a", "the", "it", "them", "that", "this", "these", "our"))
}

// setsThreshold recognises a level with what would follow from it: "below 58% breaks the thesis", "above 200 we'd add".
func setsThreshold(before, after []token) bool {
	if len(before) == 0 || !before[len(before)-1].says("above", "below", "under", "over", "through", "past", "beyond", "to") {
		return false
	}
	for i, t := range after {
		if t.says("would", "could", "should", "will", "may", "might", "d", "ll", "probably") ||
			before[len(before)-1].word != "to" && i == 0 && len(after) > 1 && strings.HasSuffix(t.word, "s") && after[1].word == "the" {
			return true
		}
	}
	return false
}

// clauseAround gives the tokens on either side of a place, as far as the nearest mark or conjunction.
func (s sentence) clauseAround(at int) (before, after []token) {
	parts := func(t *token) bool { return t.kind >= pauseToken || t.is(splits) }
	start, end := at, at+1
	for start > 0 && !parts(&s.tokens[start-1]) {
		start--
	}
	for end < len(s.tokens) && !parts(&s.tokens[end]) {
		end++
	}
	return s.tokens[start:at], s.tokens[at+1 : end]
}

// isGiven recognises a figure that the sentence takes as known: "its 58% margin", "a backlog of $6.3 billion", "support at 181".
func (s sentence) isGiven(at int) bool {
	return at > 0 && s.tokens[at-1].says("the", "its", "their", "s", "of") && !hasWord(s.tokens[max(at-2, 0):at], "short", "north", "south") ||
		hasWord(s.tokens[max(at-2, 0):at], "support", "resistance")
}

// statesFact looks for a verb of the past or present, or another's voice, up to the end of a figure's clause.
func (s sentence) statesFact(at, rest int) bool {
	for i := at + rest; i >= 0 && s.tokens[i].kind != stopToken; i-- {
		t := &s.tokens[i]
		// "We are" may go on to a view, and "in yields" is no verb.
		verb := i == 0 || !isAuthor(&s.tokens[i-1]) && !s.tokens[i-1].says("in", "on", "of", "the")
		if t.is(happened|outsider|current) || t.is(states) && verb {
			return true
		}
		if i < at && (isPast(s.tokens, i) || givesReason(s.tokens, i) || t.says("为", "that", "trading") || t.word == "trade" && s.tokens[i+1].word == "at") {
			return true
		}
	}
	return false
}

// isPast tells "contributed 4.6" and "slowed to" from "adjusted margin".
func isPast(tokens []token, at int) bool {
	word := tokens[at].word
	return len(word) > len("need") && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") &&
		(at+1 == len(tokens) || tokens[at+1].kind == numberToken || tokens[at+1].is(filler|loosens|rising|falling))
}

var orders = []string{"add", "keep", "hold", "buy", "sell", "trim", "cut", "reduce", "raise", "take", "wait", "watch", "use", "set", "place", "move", "trail",
	"scale", "hedge", "avoid", "roll", "cap", "size", "start", "stay", "consider", "look", "aim", "maintain", "rebalance", "fade", "cover", "reassess"}

// givesOrder recognises "Keep 10% in cash": an imperative has no subject before it.
func (s sentence) givesOrder(at int) bool {
	for i := at - 1; i >= 0; i-- {
		t := &s.tokens[i]
		opens := i == 0 || s.tokens[i-1].kind >= pauseToken || s.tokens[i-1].word == "then" || strings.Contains(s.gapAfter(i-1), ":")
		if opens && slices.Contains(orders, t.word) && !strings.ContainsAny(s.gapAfter(i), ":-") {
			return true
		}
		if t.kind == stopToken {
			break
		}
	}
	return false
}

// speaksAsAuthor recognises a clause of "we" or "I" with any verb but one that reports.
func speaksAsAuthor(clause []token) bool {
	return hasWord(clause, "we", "i") &&
		!hasWord(clause, "note", "notice", "observe", "find", "count", "calculate", "compute", "measure", "highlight", "flag", "like", "hold", "own", "have", "rate")
}

func speaksOfFuture(tokens []token) bool {
	for i, t := range tokens {
		rest := tokens[i+1 : min(i+3, len(tokens))]
		switch t.word {
		case "未来", "年底":
			return true
		case "next", "coming":
			return hasWord(rest, "year", "years", "quarter", "quarters", "months", "weeks")
		case "by":
			if len(rest) > 0 && rest[0].kind == dateToken || hasWord(rest, "end", "mid") {
				return true
			}
		}
	}
	return false
}
