package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// MaxBytes is the longest text that is formatted.
const MaxBytes = 1 << 20

// maxMarks bounds the brackets and emphasis signs between two blank lines. A stretch costs the
// square of its marks, and all stretches together may cost as much as that one.
const maxMarks = 10_000

// maxNesting bounds quotations and lists within each other.
const maxNesting = 63

var deepNesting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){%d}`, maxNesting+1))
})

// withinLimits turns away what a model stuck in a loop may write, on which the parser takes quadratic time.
func withinLimits(source string) bool {
	if len(source) > MaxBytes {
		return false
	}
	marks, spent := 0, 0
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\r\n") == "" {
			marks, spent = 0, spent+marks*marks
		}
		marks += strings.Count(line, "[") + strings.Count(line, "*") + strings.Count(line, "_")
		if marks > maxMarks || spent+marks*marks > maxMarks*maxMarks || len(line) > maxNesting && deepNesting().MatchString(line) {
			return false
		}
	}
	return true
}

// raggedTables shows a table as it was written when a row has more cells than the header,
// because the table parser would drop those cells. So it does when a table would be mostly padding.
type raggedTables struct{}

func (raggedTables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	columns, padding := 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := strings.TrimSpace(string(segment.Value(reader.Source())))
		cells := strings.Count(strings.TrimRight(strings.TrimPrefix(strings.ReplaceAll(line, `\|`, ""), "|"), "| \t"), "|") + 1
		if columns == 0 {
			if i > 0 && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == "" {
				columns = cells
			}
			continue
		}
		padding += columns - 4*len(line)
		if cells > columns || padding > 1000 {
			block := ast.NewCodeBlock()
			block.SetLines(lines)
			paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, block)
			return
		}
	}
}
