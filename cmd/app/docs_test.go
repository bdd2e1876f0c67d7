package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"bullpen/internal/config"
)

const repository = "../.."

// page is a Markdown file that is written for people.
type page struct {
	name    string // from the repository's root
	source  string
	links   []string
	anchors []string
	blocks  []codeBlock
}

type codeBlock struct {
	language, code string
	// given is what a comment just above says, as in <!-- test: the server is stopped -->.
	given string
}

func manual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md", "bench/*.md", "bench/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

var (
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	givenAbove  = regexp.MustCompile(`^<!-- test: (.*) -->`)
)

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	name, err := filepath.Rel(repository, path)
	require.NoError(t, err)
	p := page{name: filepath.ToSlash(name), source: string(source)}
	require.NoError(t, ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading: // as GitHub makes it
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.FencedCodeBlock:
			block := codeBlock{language: string(node.Language(source)), code: string(node.Lines().Value(source))}
			if above, ok := node.PreviousSibling().(*ast.HTMLBlock); ok {
				if match := givenAbove.FindSubmatch(above.Lines().Value(source)); match != nil {
					block.given = string(match[1])
				}
			}
			p.blocks = append(p.blocks, block)
		}
		return ast.WalkContinue, nil
	}))
	return p
}

func TestDocs_LinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, p := range manual(t) {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(repository, p.name)
			if file != "" {
				target = filepath.Join(filepath.Dir(target), file)
			}
			if _, err := os.Stat(target); assert.NoError(t, err, "%s links to %s", p.name, link) && anchor != "" {
				assert.Contains(t, readPage(t, target).anchors, anchor, "%s links to %s", p.name, link)
			}
		}
	}
}

func TestDocs_TheReadmeListsEveryPage(t *testing.T) {
	t.Parallel()
	readme := readPage(t, filepath.Join(repository, "README.md"))
	for _, p := range manual(t) {
		if strings.HasPrefix(p.name, "docs/") {
			assert.Contains(t, readme.links, p.name)
		}
	}
}

func TestDocs_NameOnlySettingsThatExist(t *testing.T) {
	t.Parallel()
	var known []string
	for _, group := range new(config.Config).Settings() {
		for _, setting := range group.Settings {
			known = append(known, setting.Name)
		}
	}
	names := regexp.MustCompile(`\b(BULLPEN|OPENAI)_\w+`)
	for _, p := range manual(t) {
		for _, name := range names.FindAllString(p.source, -1) {
			assert.True(t, slices.Contains(known, name) || strings.HasPrefix(name, "BULLPEN_TEST_"), "%s names %s", p.name, name)
		}
	}
}

func TestDocs_DescribeEveryEventAndMetric(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ code, names, page string }{
		{"internal/research/event.go", `EventType = "(\w+)"`, "docs/api.md"},
		{"internal/metrics/metrics.go", `(?:counter|histogram|gauge)\("(\w+)"`, "docs/operations.md"},
	} {
		source, err := os.ReadFile(filepath.Join(repository, c.code))
		require.NoError(t, err)
		matches := regexp.MustCompile(c.names).FindAllSubmatch(source, -1)
		require.NotEmpty(t, matches, c.code)
		described := readPage(t, filepath.Join(repository, c.page)).source
		for _, match := range matches {
			assert.True(t, strings.Contains(described, "`"+string(match[1])), "%s lacks %s", c.page, match[1])
		}
	}
}
