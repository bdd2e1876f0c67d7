package markdown

import (
	"html"
	"regexp"
	"sync"
)

// citationEnd matches what follows the bracket in "[E7]" and "[E1, E2]".
var citationEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^E\d+(?:[,;，、] ?E\d+)*\]`) })

var evidenceID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`E\d+`) })

// Cited is HTML with each citation linked to the address of its evidence.
// For an id that names no evidence, address returns "" and the citation is marked.
func Cited(text string, address func(id string) string) string {
	return rewrite(HTML(text), "[", func(piece string, at place) string {
		match := citationEnd().FindString(piece)
		if match == "" || at.inLink || at.inCode {
			return "[" + piece
		}
		return "<cite>[" + evidenceID().ReplaceAllStringFunc(match, func(id string) string {
			if url := address(id); url != "" {
				return `<a href="` + html.EscapeString(url) + `">` + id + "</a>"
			}
			return `<mark title="This run has no such evidence">` + id + "?</mark>"
		}) + "</cite>" + piece[len(match):]
	})
}
