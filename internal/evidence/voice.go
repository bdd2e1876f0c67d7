package evidence

import (
	"slices"
	"strings"
)

// These words tell of a view only when the author is their subject or owner:
// "we apply 28x" and "our valuation" are views, and "it applied a 21% rate" and "its valuation" are facts.
var (
	viewVerbs = []string{"see", "look", "looking", "model", "modeling", "modelling", "pencil", "penciling", "pencilling", "apply", "assign", "ascribe",
		"value", "use", "derive", "arrive", "set", "raise", "raising", "lift", "lower", "lowering", "cut", "cutting", "d", "ll", "reckon", "peg", "envisage", "foresee"}
	viewNouns   = []string{"model", "valuation", "sotp", "objective", "multiple", "eps", "case", "number", "numbers", "call", "view", "outlook"}
	auxiliaries = []string{"are", "re", "am", "m", "now", "still", "also", "therefore", "thus", "continue", "to", "conservatively"}
)

func isAuthor(t *token) bool {
	return t.says("we", "our", "my", "i") || strings.HasPrefix(t.word, "we_") || strings.HasPrefix(t.word, "我")
}

// voicesView reports whether the word at a place is the author's own act of forecasting, or its result.
func (s sentence) voicesView(at int) bool {
	const reach = 5
	word := s.tokens[at].word
	verb, noun := slices.Contains(viewVerbs, word), slices.Contains(viewNouns, word)
	if strings.HasPrefix(word, "look") {
		verb = s.tokens[at+1].word == "for"
	}
	for i := at - 1; i >= max(at-reach, 0) && (verb || noun); i-- {
		t := &s.tokens[i]
		switch {
		case verb && (t.word == "we" || t.word == "i"), noun && (t.word == "our" || t.word == "my"):
			return true
		case t.kind >= pauseToken, t.is(happened | states):
			noun = false
		}
		verb = verb && slices.Contains(auxiliaries, t.word)
		// "Our analysis of EPS" owns no EPS, and "sum-of-the-parts" is one word.
		noun = noun && (!t.is(filler|splits) || strings.HasPrefix(s.text[t.end:], "-"))
	}
	return false
}

// speaksForOthers reports whether the forecast at a cue is attributed to someone other than the author.
func (s sentence) speaksForOthers(cue int) bool {
	tokens := s.tokens
	for i := min(cue+1, len(tokens)-1); i >= 0 && tokens[i].kind != stopToken; i-- {
		switch t := &tokens[i]; {
		case i <= cue && isAuthor(t):
			return false
		case t.is(outsider), t.word == "analyst" && i+1 < len(tokens) && tokens[i+1].is(foreseen):
			return true
		case t.word == "公司" && i < cue && strings.HasPrefix(tokens[i+1].word, "预") && !s.ownedByAuthor(i):
			return true
		case i < cue && s.namesForecaster(i), i == cue-1 && tokens[cue].word == "target" && (t.word == "its" || t.word == "their") && !s.ownedByAuthor(i):
			return true
		}
	}
	return false
}

// namesForecaster recognises the "Goldman Sachs has" or "UBS expects" of a view that is reported.
func (s sentence) namesForecaster(at int) bool {
	name := &s.tokens[at]
	if name.kind != wordToken || !isUpper(s.text[name.start]) || name.sense != (sense{}) || name.says("dcf", "model", "case") {
		return false
	}
	next := s.tokens[at+1].word
	if slices.Contains([]string{"expects", "forecasts", "projects", "estimates", "anticipates"}, next) {
		return at+2 < len(s.tokens) && !s.tokens[at+2].says("of", "for", "are", "to") && !s.ownedByAuthor(at)
	}
	return slices.Contains([]string{"has", "raised", "cut", "lowered", "set"}, next) && !looksLikeSymbol(s.text[name.start:name.end]) && !s.ownedByAuthor(at) &&
		at > 0 && isUpper(s.text[s.tokens[at-1].start]) && !s.tokens[at-1].is(filler) && slices.ContainsFunc(s.tokens[at:], func(t token) bool { return t.word == "target" })
}

func (s sentence) ownedByAuthor(at int) bool {
	return slices.ContainsFunc(s.tokens[:at], func(t token) bool { return isAuthor(&t) })
}
