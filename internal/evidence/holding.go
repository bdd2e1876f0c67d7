package evidence

import (
	"slices"
	"strings"
)

// amountNames are the words of arguments that no rate can fill.
var amountNames = []string{"price", "spot", "premium", "premiums", "shares", "debt", "cap", "bvps", "dividend", "cash", "close"}

// Holding names the evidence that holds a number typed into a calculation, or is "" if none does.
// It allows rounding, any scale, and a fraction for a percentage, unless chance explains the match as well.
// The argument's name and the sign rule values out as a sentence would: an EPS of 2.33 is not a change of −2.33%.
func (l *Library) Holding(name, value string) string {
	words := strings.ToLower(spaced(name))
	tokens := tokenize(nil, words, 0, len(words))
	said := sense{roles: current, fields: senseOf(tokens).fields}
	if strings.HasPrefix(value, "-") {
		said.roles |= negative // it may as well be subtracted as negative
	}
	amount := said.fields&^marginFields != 0 || slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(amountNames, t.word) })
	value = strings.TrimLeft(value, "+-")
	var typed number
	if end, found := typed.readDigits(value, 0); !found || end != len(value) {
		return ""
	}
	forms := []number{typed, {digits: typed.digits * 100, decimals: max(typed.decimals-2, 0), unit: percent}}
	// The value itself is tried before what rounds to it. A model drops the zeros of 200.00.
	for _, form := range slices.Clone(forms) {
		form.decimals += 2
		forms = slices.Insert(forms, len(forms)-2, form)
	}
	for _, scale := range powers[1:] {
		forms = append(forms, number{digits: typed.digits, decimals: typed.decimals, scale: scale})
	}
	const telling = 4 // digits, beyond which an exact match is no accident
	for _, form := range forms {
		if amount && form.isRate() {
			continue
		}
		c := &claim{number: form, sense: said, amount: amount}
		m := l.search(c, l.pieces, allCandidates).best
		if !m.found() {
			continue
		}
		if m.exact() && typed.significant() >= telling || l.beatsChance(c, m, l.pieces) {
			return m.piece.ID()
		}
	}
	return ""
}
