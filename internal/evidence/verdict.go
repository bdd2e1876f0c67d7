package evidence

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bullpen/internal/market"
	"bullpen/internal/research"
)

// MaxVerdicts bounds the verdicts of one task.
const MaxVerdicts = 1000

type verdictPatterns struct{ heading, line *regexp.Regexp }

var verdictPattern = sync.OnceValue(func() verdictPatterns {
	return verdictPatterns{
		heading: regexp.MustCompile(`(?i)^#{1,6} +(\d+\. )?verdicts?[:：]?$`),
		line:    regexp.MustCompile(`^[-*] +([A-Z0-9^$][A-Z0-9&._=/^-]{0,31}) *[:：] *([\p{L}_]{1,32})(?:(?: +-| *[–—]+) *(.*)|\.)?$`),
	}
})

// ReadVerdicts reads the "- SYMBOL: STATE - reason" lines under a report's last "## Verdict" heading.
// One bad line discards all, and problem names it. Without a ballot, any word in capitals is a state.
func ReadVerdicts(report string, ballot *research.Ballot) (verdicts []research.Verdict, parse research.VerdictParse, problem string) {
	lines, found := verdictSection(report)
	if !found {
		return nil, research.VerdictsMissing, ""
	}
	choices := research.DefaultBallot()
	if ballot != nil {
		choices = *ballot
	}
	for _, line := range lines {
		if len(verdicts) == MaxVerdicts {
			return nil, research.VerdictsMalformed, fmt.Sprintf("there are more than %d verdicts", MaxVerdicts)
		}
		parts := verdictPattern().line.FindStringSubmatch(line)
		if parts == nil {
			return nil, research.VerdictsMalformed, fmt.Sprintf("the line %.80q is not of the form - SYMBOL: STATE - reason", line)
		}
		verdict := research.Verdict{Symbol: parts[1], State: strings.ToUpper(parts[2]), Reason: parts[3], Horizon: choices.Horizon}
		stance, listed := choices.Stance(verdict.State)
		if ballot != nil && !listed || ballot == nil && verdict.State != parts[2] {
			return nil, research.VerdictsMalformed, fmt.Sprintf("%q is not one of the states", parts[2])
		}
		if slices.ContainsFunc(verdicts, func(v research.Verdict) bool { return v.Symbol == verdict.Symbol }) {
			return nil, research.VerdictsMalformed, verdict.Symbol + " has more than one line"
		}
		verdict.Stance = stance
		verdicts = append(verdicts, verdict)
	}
	return verdicts, research.VerdictsRead, ""
}

func verdictSection(report string) (lines []string, found bool) {
	if !strings.Contains(report, "erdict") && !strings.Contains(report, "ERDICT") {
		return nil, false
	}
	inside, fenced := false, false
	for line := range strings.Lines(report) {
		switch line = strings.TrimSpace(strings.ReplaceAll(line, "**", "")); {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case !fenced && verdictPattern().heading.MatchString(line):
			lines, found, inside = nil, true, true
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "---"):
			inside = false
		case inside && line != "":
			lines = append(lines, line)
		}
	}
	return lines, found
}

// OneSpelling gives the spelling under which a symbol is compared and scored, or the text itself if it is no symbol.
func OneSpelling(symbol string) string {
	if parsed, err := market.ParseSymbol(symbol); err == nil {
		return parsed.String()
	}
	return symbol
}

// LastClose finds the newest close of a symbol in the evidence.
func (l *Library) LastClose(symbol string) (price research.Price, found bool) {
	root := symbolRoot(OneSpelling(symbol))
	var newest entry
	for _, p := range l.pieces {
		if p.Basis != nil || !slices.Contains(p.symbols, root) {
			continue
		}
		for i := range p.cells {
			e := p.entry(uint64(i))
			if e.column.fields == fieldClose && len(e.column.terms) == 1 && e.isBar() && !e.row.date.swappable && l.symbolOf(e) == root &&
				(!found || e.row.date.order() > newest.row.date.order()) {
				newest, found = e, true
			}
		}
	}
	if !found {
		return price, false
	}
	day := newest.row.date
	return research.Price{Symbol: symbol, Close: newest.digits, Date: fmt.Sprintf("%04d-%02d-%02d", day.year, day.month, day.day)}, true
}
