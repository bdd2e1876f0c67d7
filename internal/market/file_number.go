package market

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

var magnitudes = map[string]float64{"K": 1e3, "k": 1e3, "M": 1e6, "m": 1e6, "B": 1e9, "T": 1e12, "万": 1e4, "亿": 1e8}

// isBlank reports whether a cell is one of the ways in which exports say "no value".
func isBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "—", "–", ".", "null", "nan", "na", "n/a", "#n/a", "none", "nil":
		return true
	}
	return false
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// bareNumber takes a cell's currency, spaces, sign and magnitude off, leaving digits and marks.
func bareNumber(cell string) (digits string, factor float64, ok bool) {
	cell = foldWidth(cell)
	first, last := strings.IndexFunc(cell, isDigit), strings.LastIndexFunc(cell, isDigit)
	if first < 0 {
		return "", 0, false
	}
	if first == 1 && cell[0] == ',' || first > 0 && cell[first-1] == '.' && (first == 1 || !unicode.IsLetter(rune(cell[first-2]))) {
		first--
	}
	before, after := cell[:first], cell[last+1:]
	digits, factor = cell[first:last+1], 1
	if strings.ContainsAny(digits, " '’\u00a0\u202f") {
		digits = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "").Replace(digits)
	}
	if before == "" && after == "" {
		return digits, factor, true
	}
	if magnitude, has := magnitudes[strings.TrimSpace(after)]; has {
		factor, after = magnitude, ""
	}
	if strings.ContainsAny(before, "-−(") || strings.HasSuffix(after, "-") {
		factor = -factor
	}
	return digits, factor, isCurrency(before) && isCurrency(after)
}

func isCurrency(text string) bool {
	text = strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("+-−()=\"'.元円\ufffd", r)
	})
	return len(text) <= 3 && !strings.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' })
}

// decimalMarkOf says which mark a cell proves to be the decimal one. 1,234 and 1.234 prove
// nothing, and are reported as unclear.
func decimalMarkOf(cell string) (mark byte, unclear bool) {
	digits, _, ok := bareNumber(strings.TrimSuffix(cell, "%"))
	last := strings.LastIndexAny(digits, ".,")
	if !ok || last < 0 {
		return 0, false
	}
	mark = digits[last]
	switch first := strings.IndexAny(digits, ".,"); {
	case digits[first] != mark:
		return mark, false
	case first != last && len(digits)-last == 4:
		return otherMark(mark), false
	case first != last:
		return 0, false
	case len(digits)-last != 4 || last > 3 || last == 0 || digits[0] == '0':
		return mark, false
	}
	return 0, true
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// readNumber reads a cell in the file's notation. It is NaN if the cell is anything else.
func readNumber(cell string, decimal byte) float64 {
	digits, factor, ok := bareNumber(cell)
	if !ok || strings.ContainsAny(digits, "xX_") {
		return math.NaN()
	}
	whole, fraction, hasFraction := strings.Cut(digits, string(decimal))
	if grouping := string(otherMark(decimal)); strings.Contains(whole, grouping) {
		if len(whole)-strings.LastIndex(whole, grouping) != 4 {
			return math.NaN()
		}
		digits = strings.ReplaceAll(whole, grouping, "") + digits[len(whole):]
	}
	if hasFraction && decimal == ',' {
		digits = digits[:len(digits)-len(fraction)-1] + "." + fraction
	}
	if math.Abs(factor) > 1 {
		return math.Round(Float(digits) * factor)
	}
	return Float(digits) * factor
}

// foldWidth turns full-width characters into plain ones. The library takes 300 bytes to find that there are none.
func foldWidth(cell string) string {
	if utf8.RuneCountInString(cell) == len(cell) {
		return cell
	}
	return width.Fold.String(cell)
}
