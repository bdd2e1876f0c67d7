package presets

import (
	"fmt"
	"slices"
)

// Severity says whether a problem stops a team from running.
type Severity string

// The severities of a diagnostic.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Diagnostic is one problem in a team file. Lines and columns count characters from 1,
// and the end is the position just after the marked text.
type Diagnostic struct {
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"end_line"`
	EndColumn int      `json:"end_column"`
	Severity  Severity `json:"severity"`
	Rule      string   `json:"rule"`
	Message   string   `json:"message"`
}

// Format writes the diagnostic in the form that editors and terminals link to its place.
func (d Diagnostic) Format(file string) string {
	return fmt.Sprintf("%s:%d:%d: %s [%s]", file, d.Line, d.Column, d.Message, d.Rule)
}

// Rule is one kind of problem.
type Rule struct {
	Name     string
	Severity Severity
	Finds    string
}

var rules []Rule

// Rules lists what the checker finds.
func Rules() []Rule { return slices.Clone(rules) }

func newRule(name string, severity Severity, finds string) Rule {
	rules = append(rules, Rule{name, severity, finds})
	return rules[len(rules)-1]
}

var (
	ruleSyntax       = newRule("syntax", SeverityError, "A file that is not one YAML document. Nothing else is checked until it is.")
	ruleTooLarge     = newRule("too-large", SeverityError, "A file or list that is past a limit")
	ruleUnknownKey   = newRule("unknown-key", SeverityError, "A misspelled or unknown key")
	ruleDuplicateKey = newRule("duplicate-key", SeverityError, "A key that is given twice")
	ruleMissingKey   = newRule("missing-key", SeverityError, "A required key that is absent")
	ruleWrongType    = newRule("wrong-type", SeverityError, "A list, mapping or value where another is needed")
	ruleBadName      = newRule("bad-name", SeverityError, "A name or id with characters that it may not have")
	ruleBadLimit     = newRule("bad-limit", SeverityError, "A number outside its range")
	ruleBadValue     = newRule("bad-value", SeverityError, "Any other value that its key does not take")
	ruleDuplicateID  = newRule("duplicate-id", SeverityError, "Two agents, tasks or variables with one name")
	ruleUnknownAgent = newRule("unknown-agent", SeverityError, "A reference to an agent that does not exist")
	ruleUnknownTask  = newRule("unknown-task", SeverityError, "A reference to a task that does not exist")
	ruleTaskCycle    = newRule("task-cycle", SeverityError, "Tasks that wait on each other")
	ruleNotAncestor  = newRule("not-ancestor", SeverityError, "`input_from` a task that need not have finished")
	ruleBadDebate    = newRule("bad-debate", SeverityError, "A debate whose sides cannot write their first reports apart")
	ruleBadLead      = newRule("bad-lead", SeverityError, "A lead without one task of its own and a role to start")
	ruleLeadTool     = newRule("lead-tool", SeverityWarning, "A research or editing tool on a lead, which works without it")
	ruleUndeclared   = newRule("undeclared-variable", SeverityError, "A `{name}` with no such variable")
	ruleUnused       = newRule("unused-variable", SeverityWarning, "A variable that no prompt uses")
	ruleIgnoredKey   = newRule("ignored-key", SeverityWarning, "`name_zh`, `title_zh` or `description_zh`")
	ruleUnknownTool  = newRule("unknown-tool", SeverityWarning, "A tool that this installation lacks. The agent works without it.")
	ruleUnknownSkill = newRule("unknown-skill", SeverityWarning, "A skill that this installation lacks. The agent works without it.")
)
