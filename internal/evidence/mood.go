package evidence

import (
	"slices"
	"strings"
)

// mood is how a figure is worded.
type mood uint8

const (
	neutral  mood = iota
	recorded      // as something that happened or is so now
	ownView       // as the author's target, assumption or estimate
	presumed      // as the author's own, to judge by its place and tense
	othersView
)

// moodAt lets the nearest telling word decide, so that "we target 260" does not excuse "it closed at 240.55".
func (s sentence) moodAt(at int) mood {
	found, cue := s.moodBefore(at)
	if after := s.cueAfter(at); after > 0 && (found != recorded || (after == at+1 || s.tokens[after-1].word == "的") && s.tokens[after].is(foreseen)) {
		found, cue = ownView, after
	}
	if found == ownView && s.speaksForOthers(cue) {
		return othersView
	}
	if found != neutral {
		return found
	}
	lead := senseOf(s.lead)
	estimated := slices.ContainsFunc(s.lead, s.isEstimatedYear)
	switch {
	case lead.roles&current != 0 && !estimated && (lead.roles&compares == 0 || !s.tokens[at].isRate()): // not "vs. current"
		return recorded
	case lead.roles&outsider != 0:
		return othersView
	case lead.roles&foreseen != 0 || estimated || s.stance == supposing || slices.ContainsFunc(s.lead, isForecastHeading):
		return ownView
	case hasWord(s.lead, "implied") && !hasWord(s.lead, "volatility", "vol", "move"):
		return ownView
	case s.looksAhead(at):
		return presumed
	}
	return neutral
}

func isForecastHeading(t token) bool {
	return slices.Contains(caseWords, t.word) || t.says("expected", "assumed", "estimated", "proposed", "limit", "预计", "建议")
}

func (s sentence) isEstimatedYear(t token) bool {
	return t.kind == dateToken && t.date.fiscal && strings.IndexByte("EF", s.text[t.end-1]) >= 0
}

func (s sentence) moodBefore(at int) (found mood, cue int) {
	passedNumber, passedVerb := false, false
	for i := at - 1; i >= 0; i-- {
		t := &s.tokens[i]
		switch {
		case t.kind == stopToken, passedVerb && (t.kind == pauseToken || t.is(splits)) && t.word != ")" && t.word != "(":
			return found, i
		case givesReason(s.tokens, i):
			return found, i
		case t.kind == numberToken:
			passedNumber = true
		case t.word == "对应": // what corresponds to a forecast is one too
			passedNumber, passedVerb = true, false
		case s.voicesView(i):
			return ownView, i
		case s.isCue(i), !passedVerb && s.namesCase(i):
			if t.is(foresees) && !t.is(foreseen) && s.tokens[at-1].says("the", "its", "their") && !s.tokens[max(at-2, 0)].is(loosens|compares) {
				return found, i // "if demand slows, the $98 billion debt": the debt is a given
			}
			return ownView, i
		case t.word == "实现" || t.word == "同比": // these have no tense, and yield to a cue before them
			found = recorded
		case t.is(happened) && (i == 0 || s.tokens[i-1].word != "be"):
			return recorded, i
		case !passedNumber && (t.is(current) && (t.word != "现价" || !s.tokens[at].isRate()) || t.word == "from" && i == at-1 && !s.opensRange(at)):
			return recorded, i
		case t.is(states) || t.word == "为":
			passedVerb = true
		}
	}
	return found, 0
}

// givesReason reports whether a clause of supporting facts begins at a place.
func givesReason(tokens []token, at int) bool {
	word := tokens[at].word
	return slices.Contains([]string{"because", "given", "despite", "although", "whereas", "因", "由"}, word) && (word != "由" || tokens[at+1].word == "于") ||
		(word == "as" || word == "since") && at > 0 && tokens[at-1].kind == pauseToken
}

// namesCase recognises the "Bull (25%):" that opens an item.
func (s sentence) namesCase(at int) bool {
	if at > 0 || !isForecastHeading(s.tokens[0]) {
		return false
	}
	_, labelled := skip(strings.TrimLeft(s.text[s.tokens[0].end:], "* "), 0, ":", "：", "(", "（")
	return labelled
}

// opensRange tells "we raise our target from 240 to 260" from "we expect margin to rise from 39%".
func (s sentence) opensRange(at int) bool { return at >= 2 && s.tokens[at-2].is(foreseen) }

func (s sentence) isCue(at int) bool {
	t := &s.tokens[at]
	if !t.is(foresees|foreseen) && !s.isEstimatedYear(*t) {
		return false
	}
	near := neighbours{text: s.text, tokens: s.tokens, at: at}
	before, after := near.get(-1), near.get(1)
	switch t.word {
	case "target": // the retailer
		return after.word != "s" && after.word != "corp" && !after.is(happened)
	case "position":
		return !before.says("cash", "debt", "net", "market", "short", "financial")
	case "buy", "sell", "trim", "enter", "accumulate", "limit":
		return after.is(compares) || after.says("at", "near", "on", "around", "between", "to", "the", "exposure")
	case "或": // "or", unless a move follows
		return after.is(rising|falling) || after.says("达", "升", "降", "上", "下", "超", "至")
	case "料": // also "material"
		return after.says("达", "升", "降", "为") && !before.says("材", "原", "燃", "饲", "饮", "资", "塑", "涂", "肥")
	case "set_to":
		return !before.is(happened) && before.word != "been"
	case "给予": // a valuation, and not a rebate
		return slices.ContainsFunc(s.tokens[at:], func(t token) bool { return t.unit == multiple })
	case "建仓", "加仓", "减仓": // a share of the portfolio or a price, and not what a shareholder did
		return after.scale == 0
	case "明年":
		return after.word != "到"
	case "implied":
		return after.word != "volatility" && after.word != "vol" && !after.is(states)
	case "confidence", "置信度":
		return (before.kind != wordToken || before.unit != percent) && before.word != "consumer" && before.word != "business"
	}
	// As expected, above our estimate: the view is past, and the figure is what happened.
	return before.word != "as" && before.word != "than" && (before.word != "we" || near.get(-2).word != "as")
}

// cueAfter finds the cue in "a 260 target", "15% upside" or "260 is our target".
func (s sentence) cueAfter(at int) int {
	const reach = 4
	for i := at + 1; i < min(at+1+reach, len(s.tokens)); i++ {
		t := &s.tokens[i]
		switch {
		case t.is(foreseen) && s.isCue(i), (t.word == "weight" || t.word == "时" && s.tokens[at].isRate()) && i == at+1, t.word == "would" && s.tokens[max(at-1, 0)].word != "the":
			return i
		case t.kind == numberToken && i == at+1, t.kind == citationToken:
		case !t.says("is", "our", "my", "price", "of", "的", "("):
			return 0
		}
	}
	return 0
}
