package evidence

import (
	"cmp"
	"slices"
)

func (r *reportReader) readRow(line span) {
	const longestHeading = 30
	cells := split(nil, r.text, line, "|")
	row := make([][]token, len(cells))
	for i, c := range cells {
		row[i] = r.tokens(c)
	}
	r.group++
	first, opens := len(r.claims), r.headings == nil
	if opens {
		r.headings, r.blockStart, r.inList = make([][]token, len(row)), first, false
		if r.tableStance = r.listStance(); hasWord(row[0], "method", "approach", "scenario", "方法", "情景") {
			r.tableStance = supposing
		}
		r.tableScales = scalesIn(r.text[r.intro.start:r.intro.end]) | scalesIn(r.text[cells[0].start:cells[0].end])
		r.estimatesYears = slices.ContainsFunc(slices.Concat(row...), sentence{text: r.text}.isEstimatedYear)
		r.tableCited = citationsIn(r.caption())
	}
	var names []token // of the row
	for i, tokens := range row {
		if len(tokens) <= longestHeading && len(names) <= longestHeading &&
			(i == 0 || len(tokens) == 1 && (tokens[0].kind == dateToken || looksLikeSymbol(r.text[cells[i].start:cells[i].end]))) {
			names = append(names, tokens...)
		}
	}
	option, rowScales := r.contractOf(row), scalesIn(r.text[cells[0].start:cells[0].end])
	for i, tokens := range row {
		var heading []token
		if i < len(r.headings) {
			heading = r.headings[i]
		}
		if i == 0 && numbersRow(heading, tokens) {
			continue
		}
		from := len(r.claims)
		s := sentence{text: r.text, stance: r.stanceUnder(heading), lead: slices.Concat(heading, []token{{kind: pauseToken}}, names)}
		for _, s.tokens = range sentencesOf(tokens) {
			r.add(s)
		}
		for at := from; at < len(r.claims); at++ {
			r.claims[at].contract = cmp.Or(r.claims[at].contract, option)
		}
		r.applyHeadings(from, heading, names, rowScales)
		if opens && len(tokens) <= longestHeading {
			r.headings[i] = tokens
		}
	}
	r.lend(first, citationsIn(slices.Concat(row...)))
	r.lend(first, r.tableCited)
}

// numbersRow reports whether a first cell only counts the rows.
func numbersRow(heading, tokens []token) bool {
	return len(tokens) == 1 && tokens[0].bare() && tokens[0].digits < 100 &&
		(len(heading) == 0 || heading[0].is(naming) || heading[0].word == "priority" || heading[0].word == "序")
}

// applyHeadings gives a cell's figures the citation, scale and percent sign that their headings state.
func (r *reportReader) applyHeadings(first int, heading, names []token, rowScales scales) {
	r.lend(first, citationsIn(heading))
	stated := rowScales
	if len(heading) > 0 {
		stated |= scalesIn(r.text[heading[0].start:heading[len(heading)-1].end])
	}
	if stated == 0 {
		stated = r.tableScales
	}
	rate := (senseOf(heading).roles|senseOf(names).roles)&percentage != 0
	for i := first; i < len(r.claims); i++ {
		switch c := &r.claims[i]; {
		case c.scale != 0 || c.unit != plain:
		case rate && c.currency == noCurrency:
			c.unit = percent
		default:
			c.implied = stated
		}
	}
}

// stanceUnder keeps the past years of a table of forecasts as facts: those beside a year such as 2026E.
func (r *reportReader) stanceUnder(heading []token) stance {
	if r.estimatesYears && slices.ContainsFunc(heading, func(t token) bool { return t.kind == dateToken }) {
		return noStance
	}
	return r.tableStance
}

// contractOf finds the option that a row is about.
func (r *reportReader) contractOf(row [][]token) contract {
	for i, heading := range r.headings[:min(len(r.headings), len(row))] {
		if len(row[i]) == 1 && hasWord(heading, "strike") {
			return contract{float32(row[i][0].digits), sideOf(row[0])}
		}
	}
	return contractIn(row[0])
}
