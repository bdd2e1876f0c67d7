package evidence

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	wordToken tokenKind = iota
	numberToken
	dateToken
	citationToken
	pauseToken // a comma or a bracket
	stopToken  // a semicolon
	endToken   // the end of a sentence
)

// token is a word, number, date, citation or mark of a text.
type token struct {
	kind       tokenKind
	start, end int
	word       string // in lower case
	// stem is set for a word of plain letters with no special sense, as most of a filing's are.
	stem term
	sense
	number
	date period
	cite int
}

func (t *token) is(roles role) bool { return t.roles&roles != 0 }

func (t *token) says(words ...string) bool { return slices.Contains(words, t.word) }

func hasWord(tokens []token, words ...string) bool {
	for i := range tokens {
		if tokens[i].says(words...) {
			return true
		}
	}
	return false
}

// tokenize appends the tokens of text[from:to]. Numbers that are part of a name come out as words.
func tokenize(tokens []token, text string, from, to int) []token {
	first := len(tokens)
	text = text[:to]
	for at := from; at < to; {
		if text[at] == ' ' {
			at++
			continue
		}
		if c := text[at]; 'a' <= c && c <= 'z' && !mayNamePeriod(text, at) { // most words
			tokens = append(tokens, wordAt(text, at))
			at = tokens[len(tokens)-1].end
			continue
		}
		next, found := tokenAt(text, at, from)
		if next.kind == citationToken {
			tokens = appendCitations(tokens, text, next)
		} else if found {
			tokens = append(tokens, next)
		}
		at = next.end
	}
	shareAcrossRanges(text, tokens[first:])
	demoteNames(text, tokens[first:])
	return tokens[:first+len(withoutLedgerBrackets(tokens[first:]))]
}

// withoutLedgerBrackets drops the brackets of "was (1.3) million". They are a sign, and must not part the amount from its subject and date.
func withoutLedgerBrackets(tokens []token) []token {
	kept := 0
	for i := 0; i < len(tokens); i++ {
		signs := tokens[i].word == "(" && kept > 0 && i+1 < len(tokens) && tokens[i+1].kind == numberToken && tokens[i+1].sign == bracketed &&
			tokens[kept-1].says("was", "were", "is", "are", "of", "to", "from", "at")
		if signs {
			i++
		}
		if kept != i {
			tokens[kept] = tokens[i]
		}
		if kept++; signs && i+1 < len(tokens) && tokens[i+1].word == ")" && tokens[i+1].start == tokens[i].end {
			i++
		}
	}
	return tokens[:kept]
}

func tokenAt(text string, at, from int) (t token, found bool) {
	r, size := utf8.DecodeRuneInString(text[at:])
	t = token{start: at, end: at + size}
	if isDigit(text[at]) || isLetter(text[at]) {
		if t.date, t.end, found = dateAt(text, at); found {
			t.kind = dateToken
			return t, true
		}
	}
	if r != ',' {
		if t.number, t.end, found = numberAt(text, at, from); found {
			t.kind = numberToken
			return t, true
		}
	}
	t.end = at + size
	switch {
	case unicode.Is(unicode.Han, r):
		return hanWordAt(text, at), true
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return wordAt(text, at), true
	case strings.HasPrefix(text[at:], "]("):
		t.end += max(strings.IndexByte(head(text[t.end:], 2000), ')')+1, 0) // a link's address
		return t, false
	}
	if end := citationEnd(text, at, size); end > 0 {
		t.kind, t.end = citationToken, end
		return t, true
	}
	switch r {
	case ',', '，', '、', '(', ')', '（', '）', '—':
		t.kind, t.word = pauseToken, text[at:t.end]
	case ';', '；':
		t.kind = stopToken
	case '。', '！', '？':
		t.kind = endToken
	case '.', '!':
		t.kind = endToken
		return t, endsSentence(text, at)
	case '%', '％':
		t.word, t.roles = "%", percentage|filler
	case '~', '≈':
		t.word, t.roles = "about", filler
	default:
		return t, false
	}
	return t, true
}

var abbreviations = []string{"vs", "approx", "inc", "corp", "co", "ltd", "no", "est", "adj", "avg", "fig", "p", "mr", "ms", "dr"}

func endsSentence(text string, at int) bool {
	rest := strings.TrimLeft(text[at+1:], `*_"”')`)
	if rest != "" && rest[0] != ' ' && rest[0] != '[' {
		return false
	}
	start := at
	for start > 0 && isLetter(text[start-1]) {
		start--
	}
	initial := at-start == 1 && start > 0 && text[start-1] == '.' // U.S., e.g.
	return digitAt(text, start-1) || !initial && !slices.Contains(abbreviations, strings.ToLower(text[start:at]))
}

// wordAt reads a word, or a name such as notes-3.md, 600519.SH or a web address.
func wordAt(text string, at int) token {
	end := wordEnd(text, at)
	if strings.HasPrefix(text[end:], "://") || text[at:end] == "www" {
		length := strings.IndexFunc(text[end:], func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" \t)>|\"", r) })
		if end += length; length < 0 {
			end = len(text)
		}
	}
	t := token{start: at, end: end, word: strings.ToLower(text[at:end])}
	senses := vocabulary()
	var known bool
	if t.sense, known = senses[t.word]; !known && lettersEnd(t.word, 0) == len(t.word) {
		t.stem = termOf(t.word)
		return t
	}
	if t.word == "may" && text[at] == 'M' {
		t.sense = sense{}
	}
	for joined, more := t.word, 0; t.is(phrase) && more < 2 && end+1 < len(text) && strings.IndexByte(" -", text[end]) >= 0; more++ {
		start := end + 1
		end = wordEnd(text, start)
		joined += "_" + strings.ToLower(text[start:end])
		if found, known := senses[joined]; known {
			return token{start: at, end: end, word: joined, sense: found}
		}
	}
	return t
}

func wordEnd(text string, at int) int {
	for start := at; at < len(text); {
		if at = lettersEnd(text, at); at == len(text) || text[at] == ' ' {
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		joins := false
		if at > start && at+1 < len(text) {
			before, after := text[at-1], text[at+1]
			switch r {
			case '.':
				joins = isDigit(after) && isDigit(before) || isLetter(after) && (isDigit(before) || isUpper(before) && isUpper(after))
			case ',':
				joins = isDigit(before) && groupAt(text, at)
			case '-':
				// A word with a hyphen and digits is a name (COVID-19), unless the digits are plainly an amount.
				joins = isDigit(after) && !amountAt(text, at+1)
			case ':':
				joins = isDigit(before) && isDigit(after)
			case '/': // P/E
				joins = at == start+1 && isUpper(before) && isUpper(after) && !letterAt(text, at+2)
			case '&', '_':
				joins = isLetter(after) || isDigit(after)
			}
		}
		if !joins && (!unicode.IsLetter(r) && !unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r)) {
			break
		}
		at += size
	}
	return at
}

// hanWordAt reads the longest known word, or else one character.
func hanWordAt(text string, at int) token {
	const longest, width = 5, 3
	for length := longest; length > 0; length-- {
		if end := at + length*width; end <= len(text) {
			if found, known := vocabulary()[text[at:end]]; known {
				return token{start: at, end: end, word: text[at:end], sense: found}
			}
		}
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return token{start: at, end: at + size, word: text[at : at+size]}
}

// citationEnd finds the end of [E1], [E1, E2], (E1-E3), 【E1】 or a footnote's mark. It is 0 if none begins here.
func citationEnd(text string, at, size int) int {
	var closing string
	switch text[at : at+size] {
	case "[":
		closing = "]"
	case "(":
		closing = ")"
	case "【":
		closing = "】"
	case "（":
		closing = "）"
	default:
		return 0
	}
	inside, _, closed := strings.Cut(head(text[at+size:], 200), closing)
	id := strings.TrimPrefix(inside, "^")
	footnote := closing == "]" && id != "" && len(id) <= 2 && digitsEnd(id, 0) == len(id)
	if !closed || !footnote && (len(id) < 2 || id[0] != 'E' || !isDigit(id[1])) {
		return 0
	}
	if strings.Trim(id, "E0123456789,;，、-– ") != "" && closing != "]" {
		return 0
	}
	return at + size + len(inside) + len(closing)
}

func appendCitations(tokens []token, text string, whole token) []token {
	const longestRange = 50
	previous := 0
	for at := whole.start + 1; at < whole.end; at++ {
		end := digitsEnd(text, at+1)
		number, err := strconv.Atoi(text[at+1 : end])
		if text[at] != 'E' || err != nil {
			continue
		}
		first := number
		if (text[at-1] == '-' || strings.HasSuffix(text[:at], "–")) && previous < number && number-previous <= longestRange {
			first = previous + 1
		}
		for whole.cite = first; whole.cite <= number && whole.cite > 0; whole.cite++ {
			tokens = append(tokens, whole)
		}
		previous = number
	}
	return tokens
}
