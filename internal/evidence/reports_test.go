package evidence_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bullpen/internal/evidence"
	"bullpen/internal/research"
)

// desk indexes some of testdata/desk.txt, tracing a calculation's typed numbers as a run does.
func desk(t *testing.T, numbers ...string) *evidence.Library {
	file, err := os.ReadFile("testdata/desk.txt")
	require.NoError(t, err)
	library := evidence.NewLibrary()
	for i, part := range strings.Split(string(file), "=== E")[1:] {
		head, content, _ := strings.Cut(part, "\n")
		words := strings.Fields(head)
		if !slices.Contains(numbers, strconv.Itoa(i+1)) {
			continue
		}
		piece := research.Evidence{Number: i + 1, Kind: research.EvidenceKind(words[1]), Content: content}
		if piece.Kind == research.EvidenceCalculation {
			require.NoError(t, json.Unmarshal([]byte(words[2]), &piece.Basis))
			for at, operand := range piece.Basis.Operands {
				if operand.Role == research.OperandFact {
					piece.Basis.Operands[at].EvidenceID = library.Holding(operand.Name, operand.Value)
				}
			}
		}
		library.Add(piece)
	}
	return library
}

// labelled is a stretch of a report with the initials of the kinds that would be right for it.
type labelled struct {
	start, end int
	right      string
	missed     bool // the check is known to get it wrong
}

var label = regexp.MustCompile(`\{([tfu-]+)(!?) ([^}]+)\}`)

func withoutLabels(text string) (report string, labels []labelled) {
	done := 0
	for _, at := range label.FindAllStringSubmatchIndex(text, -1) {
		report += text[done:at[0]]
		labels = append(labels, labelled{len(report), len(report) + at[7] - at[6], text[at[2]:at[3]], at[5] > at[4]})
		report, done = report+text[at[6]:at[7]], at[1]
	}
	return report + text[done:], labels
}

func initial(figure research.Figure) string {
	if figure.Kind.Traced() {
		return "t"
	}
	return string(figure.Kind[:1])
}

// Run with -v for each report's table of labels against results.
func TestCheck_WholeReports(t *testing.T) {
	names, err := filepath.Glob("testdata/reports/*.md")
	require.NoError(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			file, err := os.ReadFile(name)
			require.NoError(t, err)
			head, text, _ := strings.Cut(string(file), "\n")
			report, labels := withoutLabels(text)
			figures := desk(t, strings.Fields(head)...).Check(evidence.Read(report), nil)
			table := map[string]int{}
			for _, l := range labels {
				got, note := "-", ""
				for _, figure := range figures {
					// A range counts once, and is wrong if either end is.
					if figure.Start < l.end && figure.End() > l.start && (got == "-" || strings.Contains(l.right, got)) {
						got, note = initial(figure), figure.Note
						if figure.Cell != nil {
							note += " " + figure.EvidenceID + " " + figure.Cell.Text + " " + figure.Cell.Label + " " + figure.Cell.Date
						}
					}
				}
				right := strings.Contains(l.right, got)
				if right {
					table[got+">"+got]++
				} else {
					table[l.right[:1]+">"+got]++
				}
				if right == l.missed {
					t.Errorf("line %d: %s is labelled %s and came out %s: %s", strings.Count(report[:l.start], "\n")+2, report[l.start:l.end], l.right, got, note)
				}
			}
			for _, figure := range figures {
				if !slices.ContainsFunc(labels, func(l labelled) bool { return figure.Start < l.end && figure.End() > l.start }) {
					table["->"+initial(figure)]++
					t.Errorf("line %d: %s is no figure, and came out %s", figure.Line+1, figure.Text, figure.Kind)
				}
			}
			t.Log(table)
		})
	}
}
