package markdown

import (
	"strconv"
	"strings"
)

// A mark passes through the renderer between Unicode noncharacters, which Markdown takes for letters.
const markOpen, markNumber, markClose = "\uFDD1", "\uFDD2", "\uFDD3"

var unmarker = strings.NewReplacer(markOpen, "\uFFFD", markNumber, "\uFFFD", markClose, "\uFFFD")

// WithoutMarks disarms any text that would pass for a mark. Every byte keeps its place.
func WithoutMarks(text string) string { return unmarker.Replace(text) }

// Mark wraps a stretch of Markdown so that WithMarks finds it in the HTML.
func Mark(number int, text string) string {
	return markOpen + strconv.Itoa(number) + markNumber + text + markClose
}

// WithMarks replaces each mark in HTML that this package rendered. wrap gets the marked text as HTML.
func WithMarks(rendered string, wrap func(number int, text string, inLink bool) string) string {
	marked := rewrite(rendered, markOpen, func(piece string, at place) string {
		digits, rest, _ := strings.Cut(piece, markNumber)
		number, err := strconv.Atoi(digits)
		if err != nil {
			return piece
		}
		// A mark in an attribute, or across tags, is dropped.
		text, after, closed := strings.Cut(rest, markClose)
		if closed && !at.inTag && !strings.Contains(text, "<") {
			text = wrap(number, text, at.inLink)
		}
		return text + after
	})
	return strings.ReplaceAll(marked, markClose, "")
}
