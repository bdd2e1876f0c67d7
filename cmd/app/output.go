package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"bullpen/internal/excerpt"
	"bullpen/internal/research"
	"bullpen/views"
	"bullpen/web/api"
)

// jsonFlag is shared by every command that has a result.
type jsonFlag struct {
	JSON bool `help:"Print the result as JSON."`
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// printable keeps a model's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func (c *console) printText(text string) error {
	_, err := io.WriteString(c.stdout, printable(text))
	return err
}

func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// table lines up rows whose cells may hold any text.
func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = excerpt.OneLine(cell)
		}
		fmt.Fprintln(columns, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = columns.Flush() // a Builder cannot fail
	return text.String()
}

func describeUsage(usage api.Usage) string {
	cost := "cost unknown"
	if usage.CostUSD != nil {
		cost = views.Money(research.Dollars(*usage.CostUSD))
	}
	text := fmt.Sprintf("%s tokens in, %s out, %s", humanize.Comma(usage.InputTokens), humanize.Comma(usage.OutputTokens), cost)
	if usage.Estimated {
		text += " (partly estimated)"
	}
	return text
}

func orText[T ~string](value *T, otherwise string) string {
	if value == nil {
		return otherwise
	}
	return string(*value)
}

// printResult prints a command's result as JSON, or as the text that describes it.
func (c *console) printResult(flag jsonFlag, result any, describe func() string) error {
	if flag.JSON {
		return c.printJSON(result)
	}
	return c.printText(describe())
}

// getAndPrint is a command that only reads.
func getAndPrint[T any](c *console, flag jsonFlag, path string, describe func(T) string) error {
	return c.withClient(func(cl *client) error {
		result, err := get[T](c.ctx, cl, path)
		if err != nil {
			return err
		}
		return c.printResult(flag, result, func() string { return describe(result) })
	})
}
