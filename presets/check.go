package presets

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// maxDiagnostics caps the problems of each severity. It also bounds the time spent on marks and suggestions.
const maxDiagnostics = 100

// Catalog lists what this installation offers to an agent.
type Catalog struct {
	Tools, Skills []string
	// ToolPrefixes start the names of tools that are discovered only when a run begins.
	ToolPrefixes []string
}

// Report is what Check found. It is shared between goroutines: do not change it.
type Report struct {
	Preset        *Preset // as much as could be read; never nil
	Diagnostics   []Diagnostic
	Layers        [][]string // task ids by depth; empty if there is a cycle
	UsedVariables []string   // sorted, declared or not
	Cycle         []string   // the first cycle: each task waits on the next, and the last repeats the first
}

// Valid reports whether the team can run.
func (r *Report) Valid() bool { return len(r.Errors()) == 0 }

// Errors lists the problems that stop the team from running.
func (r *Report) Errors() []Diagnostic { return r.withSeverity(SeverityError) }

// Warnings lists the problems that do not.
func (r *Report) Warnings() []Diagnostic { return r.withSeverity(SeverityWarning) }

func (r *Report) withSeverity(severity Severity) []Diagnostic {
	found := []Diagnostic{}
	for _, d := range r.Diagnostics {
		if d.Severity == severity {
			found = append(found, d)
		}
	}
	return found
}

// Check reads a team file and reports all its problems, in the file's order.
func Check(source string, catalog Catalog) *Report {
	c := &checker{
		report: &Report{Preset: &Preset{}, Diagnostics: []Diagnostic{}, Layers: [][]string{}, UsedVariables: []string{}},
		counts: map[Severity]int{},
		seen:   map[Diagnostic]bool{},
	}
	if root := c.parse(source); root != nil {
		c.readPreset(root)
		c.checkGraph()
		c.checkVariables()
		c.checkCatalog(catalog)
	}
	slices.SortStableFunc(c.report.Diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return c.report
}

// checker holds a report under construction, and the nodes that later checks point back at.
type checker struct {
	text   sourceText
	report *Report
	counts map[Severity]int
	seen   map[Diagnostic]bool // an alias repeats its anchor's mistakes

	tasks         []taskNodes  // beside Preset.Tasks
	variableNames []*yaml.Node // beside Preset.Variables
	prompts       []*yaml.Node
	debates       []debate
	tools, skills []*yaml.Node
}

func (c *checker) flag(node *yaml.Node, r Rule, format string, args ...any) {
	c.flagAt(func() span { return c.text.spanOf(node) }, r, format, args...)
}

// flagAt takes the place as a function, because finding it is wasted once the list is full.
func (c *checker) flagAt(place func() span, r Rule, format string, args ...any) {
	c.counts[r.Severity]++
	if c.counts[r.Severity] > maxDiagnostics+1 {
		return
	}
	if c.counts[r.Severity] > maxDiagnostics {
		r.Name, format, args = "too-many", "only the first %d %ss are listed; there are more", []any{maxDiagnostics, r.Severity}
	}
	at := place()
	d := Diagnostic{Severity: r.Severity, Rule: r.Name, Message: fmt.Sprintf(format, args...)}
	d.Line, d.Column = c.text.position(at.start)
	d.EndLine, d.EndColumn = c.text.position(at.end)
	if !c.seen[d] {
		c.seen[d] = true
		c.report.Diagnostics = append(c.report.Diagnostics, d)
	}
}
