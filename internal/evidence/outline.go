package evidence

import "strings"

// stance is what a heading, a caption or a label says of the figures under it.
type stance uint8

const (
	noStance stance = iota
	// musing is an outlook or a recommendation, or what follows the author's view in a paragraph. Facts are as common there.
	musing
	// planning is a trade plan, or a scenario's story.
	planning
	// supposing is a list or table of assumptions or scenarios.
	supposing
)

var (
	supposingWords = []string{"assumption", "assumptions", "assume", "scenario", "scenarios", "forecast", "forecasts", "projections", "targets",
		"sensitivity", "outcomes", "mind", "would", "triggers", "invalidation", "sizing", "allocation", "假设", "情景", "预测", "仓位"}
	planningWords = []string{"plan", "positioning", "trade", "setup", "actions", "execution", "implications", "implementation", "proposed", "suggested", "stress", "limits", "计划", "操作", "决议"}
	musingWords   = []string{"recommendation", "recommendations", "recommended", "outlook", "decision", "decisions", "estimates", "watch", "建议", "展望"}
	caseWords     = []string{"bull", "base", "bear", "upside", "downside", "bull_case", "base_case", "bear_case", "乐观", "中性", "悲观", "基准"}
)

func stanceOf(title []token) stance {
	switch {
	case senseOf(title).roles&outsider != 0:
		return noStance
	case hasWord(title, supposingWords...):
		return supposing
	case hasWord(title, planningWords...), len(title) > 0 && title[len(title)-1].word == "策略",
		hasWord(title, "our", "my") && hasWord(title, "call", "calls", "view", "views", "numbers"):
		return planning
	case hasWord(title, musingWords...):
		return musing
	}
	return noStance
}

// outline follows a report's headings. They are read only when a figure stands under them.
type outline struct {
	text string
	// parent is the last heading of a higher level than the section's own.
	heading, parent span
	// intro is the last line that is neither an item nor a row.
	intro span
}

func (o *outline) tokens(s span) []token { return tokenize(nil, o.text, s.start, s.end) }

func (o *outline) level(heading span) int {
	text := o.text[heading.start:heading.end]
	return len(text) - len(strings.TrimLeft(text, "#"))
}

func (o *outline) enter(heading span) {
	if level := o.level(heading); level > o.level(o.heading) {
		o.parent = o.heading
	} else if level <= o.level(o.parent) {
		o.parent = span{}
	}
	o.heading = span{heading.start, min(heading.end, heading.start+maxLabelBytes)}
}

// caption gives the tokens of the line that introduces a list or a table.
func (o *outline) caption() []token {
	const longest = 300
	text := strings.TrimRight(o.text[o.intro.start:o.intro.end], "*")
	if len(text) > longest || len(text) > longest/3 && !endsWithAny(text, ":", "：") {
		return nil
	}
	return o.tokens(o.intro)
}

// title gives the section's heading. The report's own says nothing of its first lines.
func (o *outline) title() []token {
	if o.level(o.heading) == 1 && o.heading.start == 0 {
		return nil
	}
	return o.tokens(o.heading)
}

// tellsScenario reports whether the section is one case among scenarios. A bare "Bull case" is as often an argument from facts.
func (o *outline) tellsScenario() bool {
	title := o.title()
	return hasWord(title, caseWords...) && (hasNumber(title) || stanceOf(title) == supposing || stanceOf(o.tokens(o.parent)) != noStance)
}

// listStance is that of a list or a table.
func (o *outline) listStance() stance {
	title := o.title()
	if o.level(o.intro) == 0 {
		title = append(title, o.caption()...)
	}
	if found := stanceOf(title); found > musing || !o.tellsScenario() {
		return found
	}
	return planning
}

// lineStance is that of a paragraph or an item, whose opening label, as in "**Base case:** …", holds for all its sentences.
func (o *outline) lineStance(line span, tokens []token, item bool) (found stance) {
	const longestLabel = 8 // tokens
	switch {
	case item:
		found = o.listStance()
	case o.tellsScenario():
		found = planning
	case stanceOf(o.title()) != noStance:
		found = musing
	}
	for i, t := range tokens[:min(len(tokens), longestLabel)] {
		if _, ends := skip(o.text[:line.end], t.end, ":", "：", "**", ".**"); ends {
			label := tokens[:i+1]
			if stated := stanceOf(label); stated > musing || hasWord(label, caseWords...) || senseOf(label).roles&(foreseen|outsider) == foreseen {
				return max(found, planning)
			}
			return max(found, stanceOf(label))
		}
	}
	return found
}
