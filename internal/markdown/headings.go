package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// steppedHeadings lifts a heading that skips a level, which a screen reader would take for a missing section.
type steppedHeadings struct{}

func (steppedHeadings) Transform(document *ast.Document, _ text.Reader, _ parser.Context) {
	// A page puts the text under a heading of level 2.
	const pageLevel = 2
	type section struct{ written, shown int }
	var open []section
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok {
			continue
		}
		for len(open) > 0 && open[len(open)-1].written >= heading.Level {
			open = open[:len(open)-1]
		}
		above := pageLevel
		if len(open) > 0 {
			above = open[len(open)-1].shown
		}
		shown := min(heading.Level, above+1)
		open, heading.Level = append(open, section{heading.Level, shown}), shown
	}
}
