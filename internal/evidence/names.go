package evidence

import (
	"slices"
	"strings"
)

// demoteNames turns the numbers that claim nothing into words, and years into dates.
func demoteNames(text string, tokens []token) {
	for i := range tokens {
		t := &tokens[i]
		if t.kind != numberToken {
			continue
		}
		near := neighbours{text: text, tokens: tokens, at: i}
		switch {
		case near.isYear():
			t.kind, t.date = dateToken, period{year: int16(t.digits)}
		case near.isStrike():
			t.kind, t.word, t.roles = wordToken, text[t.start:t.end], strike
		case near.isName():
			t.kind, t.word = wordToken, strings.ToLower(text[t.start:t.end])
		}
	}
}

// neighbours is a number among the tokens of its text.
type neighbours struct {
	text   string
	tokens []token
	at     int
}

var nothing token

// get gives the token so many places away.
func (n neighbours) get(offset int) *token {
	if i := n.at + offset; i >= 0 && i < len(n.tokens) {
		return &n.tokens[i]
	}
	return &nothing
}

// gap is the text between the number and the token before or after it.
func (n neighbours) gap(offset int) string {
	switch other := n.get(offset); {
	case other == &nothing:
		return "\n"
	case offset < 0:
		return n.text[other.end:n.get(0).start]
	default:
		return n.text[n.get(0).end:other.start]
	}
}

// whole reports whether the number is only digits, perhaps in brackets.
func (n neighbours) whole() bool {
	amount := n.get(0).number
	if amount.sign == bracketed {
		amount.sign = unsigned
	}
	return amount.bare()
}

func (n neighbours) isYear() bool {
	t, before := n.get(0), n.get(-1)
	if _, end := yearAt(n.text, t.start); !n.whole() || end != t.end {
		return false
	}
	switch n.get(1).word {
	case "points", "shares", "employees", "stores", "units", "contracts", "点", "股", "人":
		return false
	}
	if before.says("at", "near", "of", "is", "为") {
		before = n.get(-2)
		if n.get(-1).word == "near" || n.get(-1).word == "at" && before.is(happened|states|spans) && before.word != "ended" {
			return false
		}
	}
	level := before.fields&priceFields != 0 || before.says("target", "stop", "stop_loss", "price", "目标价", "止损")
	return !level || n.get(1).kind == wordToken && n.get(1) != &nothing && !n.get(1).is(filler|splits)
}

var windows = []float64{5, 8, 9, 10, 12, 13, 20, 21, 26, 30, 50, 60, 100, 120, 150, 200, 250}

func (n neighbours) isName() bool {
	t, after := n.get(0), n.get(1)
	written := n.text[t.start:t.end]
	switch {
	case slices.Contains([]string{"1M", "3M", "6M", "12M", "10K", "8K", "401k", "1T"}, written):
		return true
	case t.unit == percent && slices.Contains([]float64{90, 95, 97.5, 99}, t.digits):
		level := []string{"var", "cvar", "es", "ci", "interval"}
		return slices.Contains(level, after.word) || after.word == "confidence" || strings.HasPrefix(after.word, "置") || n.get(-1).word == "(" && slices.Contains(level, n.get(-2).word) ||
			after.kind == wordToken && slices.Contains(level, n.get(2).word) || n.gap(-1) == " " && slices.Contains(level, n.get(-1).word)
	case n.isScore():
		return true
	case t.unit != plain || t.currency != noCurrency || t.scale != 0 || t.sign == minus || t.sign == plus:
		return false
	case n.opensLine() && n.numbersItem():
		return true
	case n.gap(1) == "-" && after.kind == wordToken && after.word != "point" && !t.grouped: // 50-day, 10-K
		return true
	case t.decimals > 0:
		return n.followsNamingWord() && n.gap(-1) == " " && !n.get(-1).says("risk", "p", "point", "dow", "nasdaq") && t.digits < 100
	}
	return n.whole() && (n.isCode() || n.isCount() || n.isParameter() || n.isThreshold() || n.endsName())
}

func (n neighbours) opensLine() bool {
	start := n.get(0).start
	lead := strings.TrimRight(n.text[max(start-16, 0):start], " #*_>-(（")
	return lead == "" || strings.HasSuffix(lead, "\n")
}

// numbersItem recognises "1.", "2)", "(3)" and the "2.1" of a heading.
func (n neighbours) numbersItem() bool {
	t := n.get(0)
	if _, marked := skip(n.text, t.end, ". ", ".*", ") ", "、", "）", "．"); marked && t.digits < 100 && t.decimals == 0 {
		return true
	}
	heading := strings.HasSuffix(strings.TrimRight(n.text[max(t.start-8, 0):t.start], " *"), "#")
	return t.digits < 20 && t.decimals <= 1 && (heading || t.decimals == 0 && strings.HasPrefix(n.text[t.end:], ".") && n.get(1) != &nothing && n.get(1).kind == wordToken)
}

// isScore recognises the parts of 7/10, "4 out of 5" and 50/200.
func (n neighbours) isScore() bool {
	t := n.get(0)
	if t.unit != plain || t.currency != noCurrency || t.scale != 0 {
		return false
	}
	if n.gap(1) == "/" && n.get(1).kind == numberToken {
		return n.get(1).bare() && n.get(1).digits <= 200 && t.digits <= 200
	}
	before := n.get(-1)
	return n.gap(-1) == "/" && before.kind == wordToken && before.digits > 0 || n.get(1).word == "out" && n.get(2).word == "of" && n.get(3).kind == numberToken && t.digits <= 10 ||
		before.word == "of" && n.get(-2).word == "out" && t.digits <= 10
}

// isCode recognises the tickers of Asian exchanges.
func (n neighbours) isCode() bool {
	t := n.get(0)
	written := n.text[t.start:t.end]
	if len(written) > 1 && written[0] == '0' {
		return true
	}
	listed := len(written) == 6 && slices.Contains([]string{"600", "601", "603", "605", "688", "300", "301", "510", "159"}, written[:3])
	before := n.get(-1)
	return listed && before.fields == 0 && !before.says("was", "is", "of", "were", "to", "为", "达") && n.get(1).word != "shares"
}

func (n neighbours) isCount() bool {
	t, before, after := n.get(0), n.get(-1), n.get(1)
	if t.sign == bracketed { // a footnote, or (1) and (2) in a list
		return t.digits < 10 && (before != &nothing && n.get(-2) != &nothing || n.get(2).kind == wordToken && n.get(2) != &nothing) && !n.get(-2).is(filler)
	}
	switch {
	case after.word == "to" || after.word == "or":
		after = n.get(3)
	case after.kind == numberToken && joinsRange(n.gap(1), false):
		after = n.get(2)
	case strings.TrimSpace(n.gap(1)) != "":
		return false
	}
	if after.kind == wordToken && after != &nothing && !after.is(filler|splits|loosens|counting) && t.digits < 10 && n.get(2).is(counting) && strings.HasSuffix(n.get(2).word, "s") {
		return true // 2 open issues
	}
	return after.is(counting) && before.word != "was" && before.word != "were"
}

// isParameter recognises RSI(14), MACD (12, 26, 9), SMA 50 and 200 DMA.
func (n neighbours) isParameter() bool {
	averages := []string{"sma", "ema", "ma", "dma", "wma"}
	if slices.Contains(windows, n.get(0).digits) && (n.gap(-1) == " " && slices.Contains(averages, n.get(-1).word) || slices.Contains(averages, n.get(1).word)) {
		return true
	}
	back := -1
	for back > -8 && (n.get(back).word == "," || n.get(back).kind == wordToken && n.get(back).digits > 0) {
		back--
	}
	if bracket := n.get(back); bracket.word == "(" || bracket.word == "（" {
		name := n.get(back - 1).word
		indicator := slices.Contains(averages, name) || slices.Contains([]string{"macd", "bollinger", "bands", "kdj", "stochastic"}, name)
		return indicator && (back < -1 || slices.Contains(windows, n.get(0).digits)) ||
			slices.Contains([]string{"rsi", "atr", "adx", "cci"}, name) && n.get(0).digits <= 21
	}
	return n.get(-1).word == "rsi" && n.get(0).digits == 14 && n.gap(-1) == " "
}

// isThreshold recognises the customary levels of an oscillator: "the overbought threshold of 70".
func (n neighbours) isThreshold() bool {
	return slices.Contains([]float64{20, 30, 50, 70, 80}, n.get(0).digits) && slices.ContainsFunc([]int{-3, -2, -1, 1, 2, 3, 4}, func(offset int) bool {
		return n.get(offset).says("overbought", "oversold", "threshold", "midline", "超")
	})
}

func (n neighbours) followsNamingWord() bool {
	before := n.get(-1)
	return before.is(naming) && (!isLetter(n.text[before.start]) || isUpper(n.text[before.start]) ||
		before.says("top", "bottom", "page", "p", "pp", "step", "section", "note", "phase", "iphone", "line", "row", "item", "round", "wave", "tier"))
}

// endsName recognises S&P 500, Note 12, #3 and Boeing 737.
func (n neighbours) endsName() bool {
	t, before := n.get(0), n.get(-1)
	if strings.HasSuffix(n.text[:t.start], "#") {
		return true
	}
	if gap := n.gap(-1); gap != " " && gap != "" && gap != ". " && gap != "\u00a0" || before.kind != wordToken {
		return false
	}
	if n.followsNamingWord() || before.word == "s&p" {
		return true
	}
	name := n.text[before.start:before.end]
	if _, labels := skip(n.text, t.end, ":", "：", "**", " ("); t.digits < 5 && (labels || n.get(1) == &nothing) && before.is(foreseen|spans) {
		return true // Target 1
	}
	opens := n.get(-2) == &nothing || n.get(-2).kind != wordToken
	return len(name) > 2 && isUpper(name[0]) && !isUpper(name[1]) && before.sense == sense{} && t.digits < 1000 &&
		(!opens || n.get(1).kind == wordToken && n.get(1) != &nothing && !n.get(1).is(splits|compares|loosens))
}
