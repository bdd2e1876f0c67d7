package evidence

import "strings"

// split appends the cells of a line, minding quotes.
func split(cells []span, text string, line span, separator string) []span {
	if separator == "|" || separator == wideGap {
		line = trimmed(text, line)
	}
	if separator == "|" && line.end-line.start > 1 && text[line.start] == '|' && text[line.end-1] == '|' {
		line = span{line.start + 1, line.end - 1}
	}
	for at := line.start; ; {
		from := at
		if at < line.end && text[at] == '"' {
			for from++; from < line.end && (text[from] != '"' || strings.HasPrefix(text[from:line.end], `""`)); from++ {
				if text[from] == '"' {
					from++
				}
			}
			if from >= line.end {
				from = at
			}
		}
		length := strings.Index(text[from:line.end], separator)
		end := from + length
		if length < 0 {
			end = line.end
		}
		c := trimmed(text, span{at, end})
		if c.end-c.start >= 2 && text[c.start] == '"' && text[c.end-1] == '"' {
			c = trimmed(text, span{c.start + 1, c.end - 1})
		}
		if separator != wideGap || c.end > c.start && text[c.start:c.end] != "$" {
			cells = append(cells, c)
		}
		if length < 0 {
			return cells
		}
		at = end + len(separator)
	}
}

// separatesByComma reports whether some comma of a line is neither punctuation nor inside a number.
func separatesByComma(line string) bool {
	for at := range len(line) {
		if line[at] != ',' || strings.HasPrefix(line[at:], ", ") {
			continue
		}
		start := at
		for digitAt(line, start-1) {
			start--
		}
		if !groupAt(line, at) || start == at || at-start > 3 || start > 1 && isDigit(line[start-2]) && strings.IndexByte("-/.:", line[start-1]) >= 0 {
			return true
		}
	}
	return false
}

// wholeNumber reads a cell that holds one amount and nothing else.
func (r *reader) wholeNumber(c span, decimalComma bool) (n number, found bool) {
	text := r.text[c.start:c.end]
	if text == "" || len(text) > 2*maxDigits || isLetter(text[0]) && !isUpper(text[0]) {
		return n, false
	}
	if !decimalComma {
		if end, found := n.readDigits(text, 0); found && end == len(text) {
			return n, true
		}
	}
	if isISODate(text) || !hasDigit(text) {
		return n, false
	}
	text = strings.Trim(text, "*_` ")
	if decimalComma {
		text = strings.ReplaceAll(strings.ReplaceAll(text, ".", ""), ",", ".")
		if isDate(r.text[c.start:c.end]) {
			return n, false
		}
	}
	text = tightened(text)
	start, _ := skip(text, 0, "(")
	if start == len(text) {
		return n, false
	}
	n, end, found := numberAt(text, start, 0)
	return n, found && strings.Trim(text[end:], ") ") == ""
}

// tightened drops the spaces that ledgers leave inside an amount: "( 1 234 )", "- 5".
func tightened(text string) string {
	if !strings.ContainsAny(text, " \u00a0\u202f'") {
		return text
	}
	var tight strings.Builder
	for at := 0; at < len(text); {
		after := skipSpaces(text, at)
		if text[at] == '\'' {
			after = at + 1
		}
		if after == at {
			tight.WriteByte(text[at])
			at++
			continue
		}
		if digitAt(text, at-1) && digitAt(text, after) && digitsEnd(text, after) != after+3 || letterAt(text, after) {
			tight.WriteByte(' ')
		}
		at = after
	}
	return tight.String()
}

// hasDecimalComma recognises 229,45 and 1.234,5, which no thousands separator explains.
func hasDecimalComma(text string) bool {
	text = strings.Trim(text, "-+%€() ")
	comma := strings.IndexByte(text, ',')
	if comma < 1 || comma == len(text)-1 || digitsEnd(text, comma+1) != len(text) || strings.Trim(text[:comma], "0123456789. ") != "" {
		return false
	}
	return !groupAt(text, comma) && (text[0] != '0' || comma == 1) || text[:comma] == "0" || strings.Contains(text[:comma], ".")
}
