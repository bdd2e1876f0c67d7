package document

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"bullpen/internal/excerpt"
)

// htmlText writes what a reader would see: a line for each block, a table's cells between bars, and links in Markdown.
func htmlText(root *html.Node, base *url.URL) string {
	w := textWriter{base: base}
	w.walk(root)
	var lines []string
	for line := range strings.Lines(w.String()) {
		if line = excerpt.OneLine(line); strings.Trim(line, "|-# ") != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

type textWriter struct {
	strings.Builder
	base   *url.URL
	inCell bool
}

func (w *textWriter) walk(node *html.Node) {
	if node.Type == html.TextNode {
		w.WriteString(strings.ReplaceAll(node.Data, "\n", " "))
		return
	}
	if node.Type == html.CommentNode || isHidden(node) || w.Len() > MaxTextBytes {
		return
	}
	before, after := "", ""
	switch node.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		before, after = "\n### ", "\n"
	case "li":
		before, after = "\n- ", "\n"
	case "p", "div", "br", "hr", "section", "article", "header", "blockquote", "pre", "dt", "dd", "caption", "figcaption", "table":
		if before, after = "\n", "\n"; w.inCell {
			before, after = " ", " "
		}
	case "tr":
		before, after = "\n|", "\n"
	case "td", "th":
		defer func(was bool) { w.inCell = was }(w.inCell)
		w.inCell, before, after = true, " ", " |"
	case "sup": // so that a footnote's mark does not become a figure's last digit
		before = "^"
	case "a":
		if target := w.linkOf(node); target != "" {
			before, after = "[", "]("+target+")"
		}
	}
	w.WriteString(before)
	for child := range node.ChildNodes() {
		w.walk(child)
	}
	w.WriteString(after)
}

func isHidden(node *html.Node) bool {
	switch node.Data {
	case "head", "script", "style", "noscript", "template", "svg", "iframe", "nav", "footer", "select", "button":
		return true
	}
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none")
	})
}

func (w *textWriter) linkOf(node *html.Node) string {
	for _, attribute := range node.Attr {
		if attribute.Key != "href" || strings.HasPrefix(attribute.Val, "#") {
			continue
		}
		if target, err := w.base.Parse(strings.TrimSpace(attribute.Val)); err == nil && (target.Scheme == "http" || target.Scheme == "https") {
			return target.String()
		}
	}
	return ""
}
