package evidence

import (
	"slices"
	"strings"
)

// Report is a text whose figures have been found.
type Report struct {
	text   string
	claims []claim
}

// Empty reports whether the text states no figure, and so needs no evidence.
func (r Report) Empty() bool { return len(r.claims) == 0 }

// Read finds the figures of a Markdown report.
func Read(text string) Report {
	written := text
	text, places := narrowed(text)
	if !hasDigit(text) {
		return Report{}
	}
	r := reportReader{outline: outline{text: text}}
	for start := 0; start < len(text); {
		end := lineEnd(text, start)
		for !r.inFence && wraps(text, span{start, end}) {
			end = lineEnd(text, end+1)
		}
		r.readLine(trimmed(text, span{start, end}))
		start = end + 1
	}
	line, counted := 1, 0
	for i := range r.claims {
		c := &r.claims[i]
		line, counted = line+strings.Count(text[counted:c.start], "\n"), c.start
		c.line, c.span = line, span{places.original(c.start), places.original(c.end)}
	}
	return Report{text: written, claims: r.claims}
}

// wraps reports whether a line of prose goes on in the next, which then begins in lower case or with a citation.
func wraps(text string, line span) bool {
	if line = trimmed(text, line); line.start == line.end || strings.IndexByte("#|`", text[line.start]) >= 0 || strings.IndexByte(".:|", text[line.end-1]) >= 0 {
		return false
	}
	_, next, _ := strings.Cut(text[line.end:], "\n")
	next = strings.TrimLeft(head(next, lineEnd(next, 0)), " ")
	return next != "" && !strings.Contains(next, "|") && (isLetter(next[0]) && !isUpper(next[0]) || strings.HasPrefix(next, "[E") && len(next) < len("[E1, E2, E3]."))
}

type reportReader struct {
	outline
	claims         []claim
	group          int
	inCode         bool // in a fenced program
	inFence        bool
	headings       [][]token // of the table being read
	tableScales    scales
	estimatesYears bool
	tableStance    stance
	// blockStart is the first claim of the table or list just read.
	blockStart int
	inList     bool
	tableCited []int
}

func (r *reportReader) readLine(line span) {
	text := r.text[line.start:line.end]
	if language, fence := strings.CutPrefix(text, "```"); fence {
		r.inFence = !r.inFence
		r.inCode = r.inFence && !slices.Contains([]string{"", "text", "txt", "markdown", "md", "csv", "json", "yaml"}, strings.Trim(language, "` "))
		return
	}
	if r.inCode || text == "" {
		return
	}
	if strings.HasPrefix(text, "|") || strings.Contains(text, "|") && (r.headings != nil || r.isRule(line.end)) {
		r.readRow(line)
		return
	}
	item := strings.IndexByte("-*+", text[0]) >= 0 && strings.HasPrefix(text[1:], " ") || isDigit(text[0]) && strings.HasPrefix(text[digitsEnd(text, 0):], ". ")
	if text[0] == '#' {
		r.enter(line)
	} else if r.headings != nil || r.inList && !item {
		r.citeBlock(line)
	}
	if item && !r.inList {
		r.blockStart = len(r.claims)
	}
	r.headings, r.inList = nil, item
	if hasDigit(text) {
		r.readProse(line, item)
	}
	if !item {
		r.intro = line
	}
}

// isRule reports whether the line after a place is the rule under a table's headings.
func (r *reportReader) isRule(at int) bool {
	_, rest, _ := strings.Cut(r.text[at:], "\n")
	next, _, _ := strings.Cut(rest, "\n")
	return strings.Contains(next, "--") && strings.Trim(next, "|-: \r") == ""
}

// maxNearby bounds the citations of a paragraph that each of its figures is tried against.
const maxNearby = 8

func (r *reportReader) readProse(line span, item bool) {
	first := len(r.claims)
	tokens := r.tokens(line)
	if !hasNumber(tokens) {
		return
	}
	stance := r.lineStance(line, tokens, item)
	for _, tokens := range sentencesOf(tokens) {
		r.group++
		r.add(sentence{text: r.text, tokens: tokens, stance: stance})
		if last := len(r.claims) - 1; last >= first && r.claims[last].mood == ownView {
			stance = max(stance, musing)
		}
	}
	if item {
		r.lend(first, citationsIn(r.caption()))
	}
	nearby := citationsIn(append(r.tokens(r.heading), tokens...))
	for i := first; i < len(r.claims); i++ {
		r.claims[i].nearby = nearby[:min(len(nearby), maxNearby)]
	}
}

// sentencesOf keeps a citation that follows a full stop with the sentence before it.
func sentencesOf(tokens []token) (sentences [][]token) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		if tokens[i].kind == endToken || i-start >= maxSentence {
			for i+1 < len(tokens) && tokens[i+1].kind == citationToken && i-start < 2*maxSentence {
				i++
			}
			sentences, start = append(sentences, tokens[start:i+1]), i+1
		}
	}
	return append(sentences, tokens[start:])
}

func (r *reportReader) add(s sentence) {
	for _, c := range s.claims() {
		c.group = r.group
		r.claims = append(r.claims, c)
	}
}

// lend gives the uncited claims from a place on the citations of their row, list or table.
func (r *reportReader) lend(first int, cited []int) {
	for i := first; i < len(r.claims) && len(cited) > 0; i++ {
		if c := &r.claims[i]; len(c.cited) == 0 {
			c.cited, c.trailing = cited, true
		}
	}
}

// citeBlock lets a line with citations and no figure, such as "Source: [E1]", cite the table or list above it.
func (r *reportReader) citeBlock(next span) {
	const longest = 200
	text := strings.TrimRight(r.text[next.start:next.end], "*")
	if len(text) > longest || !hasDigit(text) || endsWithAny(text, ":", "：") {
		return
	}
	if tokens := r.tokens(next); !hasNumber(tokens) || hasWord(tokens[:1], "source", "sources") {
		r.lend(r.blockStart, citationsIn(tokens))
	}
}
