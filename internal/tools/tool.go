// Package tools holds what an agent can call.
package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/segmentio/encoding/json"

	"bullpen/internal/llm"
	"bullpen/internal/research"
)

// Kind says how the runtime treats a tool's calls.
type Kind int

// The kinds of tool.
const (
	// Data tools run side by side. Each result is evidence, and is fetched once in a run.
	Data Kind = iota
	// Reading and Writing tools see the task's files, so they run in the order of their calls.
	Reading
	Writing
	// Board tools change a lead's board. They too run in order, and their effects are stored with their results.
	Board
)

// MCPPrefix starts the name of every tool that comes from an MCP server.
const MCPPrefix = "mcp_"

// Tool is a function that a model can call.
type Tool struct {
	Name string
	Kind Kind
	// Describe gives what the model is told about the tool.
	Describe func() llm.Tool
	// Run takes the arguments as JSON. Its error goes to the model, so it should say how to do better.
	Run func(ctx context.Context, env Env, arguments string) (Result, error)
	// Example is the arguments, as JSON, with which a rehearsal calls the tool. Without one it is not called.
	Example string
	// Show picks what the model sees of a Data tool's evidence, in about room bytes. Without it, that is the head.
	Show func(evidence research.Evidence, arguments string, room int) string
	// MakesFiles marks a Data tool that makes files from frozen evidence. It runs again for each caller, who gets a copy.
	MakesFiles bool
}

// WithExample sets the arguments for rehearsals.
func (t Tool) WithExample(arguments string) Tool {
	t.Example = arguments
	return t
}

// Env is what a tool may know of the task that calls it.
type Env struct {
	Files     Files
	Memory    Memory
	Evidence  RunEvidence
	Skills    Skills
	AsOf      string // the run's date, YYYY-MM-DD; empty for today
	Rehearsal bool
	// Check traces the figures of a text, as it will be done for the task's report.
	Check func(ctx context.Context, text string) ([]research.Figure, error)
	// UserText is what the user and the team's author wrote for this run.
	UserText func() string
	// ResultBytes is how much of a result the model is shown at once.
	ResultBytes int
}

// Result is a tool's answer.
type Result struct {
	Text string
	// Files join the task's artifacts in the transaction that stores the result.
	Files []research.Artifact
	// Source, Period and Unit describe a Data tool's evidence.
	Source, Period, Unit string
	// Basis makes the evidence a calculation, and records its inputs.
	Basis *research.Basis
}

// New makes a tool whose schema comes from its argument struct: the `jsonschema` tag describes a
// field, and one without omitempty is required.
func New[Args any](name string, kind Kind, description string, run func(context.Context, Env, Args) (Result, error)) Tool {
	schema := sync.OnceValue(func() *jsonschema.Schema {
		schema, err := jsonschema.For[Args](nil)
		if err != nil {
			panic(fmt.Sprintf("the arguments of %s have no schema: %v", name, err))
		}
		simplify(schema)
		return schema
	})
	return Tool{
		Name: name,
		Kind: kind,
		Describe: sync.OnceValue(func() llm.Tool {
			return llm.Tool{Name: name, Description: description, Parameters: []byte(JSON(schema()))}
		}),
		Run: func(ctx context.Context, env Env, arguments string) (Result, error) {
			var args Args
			if err := checkNames(schema(), arguments); err != nil {
				return Result{}, err
			}
			if err := json.Unmarshal([]byte(arguments), &args); err != nil {
				return Result{}, fmt.Errorf("an argument has the wrong type: %w", err)
			}
			return run(ctx, env, args)
		},
	}
}

// simplify removes the schema words that some providers refuse.
func simplify(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	schema.AdditionalProperties = nil
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	simplify(schema.Items)
	for _, property := range schema.Properties {
		simplify(property)
	}
}

func checkNames(schema *jsonschema.Schema, arguments string) error {
	given := map[string]json.RawMessage{} // the decoder would make one for 64 names
	if err := json.Unmarshal([]byte(arguments), &given); err != nil {
		return fmt.Errorf("the arguments are not a JSON object: %w", err)
	}
	var problems []string
	for _, name := range schema.Required {
		if value := given[name]; len(value) == 0 || string(value) == "null" {
			problems = append(problems, name+" is missing")
		}
	}
	for name := range given {
		if schema.Properties[name] == nil {
			problems = append(problems, name+" is unknown")
		} else if err := checkItems(schema.Properties[name].Items, given[name]); err != nil {
			return fmt.Errorf("in %s: %w", name, err)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	slices.Sort(problems)
	return fmt.Errorf("%s; the arguments are %s", strings.Join(problems, ", "), strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
}

// checkItems checks the names in a list of objects. What is no such list is left to the decoder.
func checkItems(schema *jsonschema.Schema, list json.RawMessage) error {
	var items []json.RawMessage
	if schema == nil || len(schema.Properties) == 0 || json.Unmarshal(list, &items) != nil {
		return nil
	}
	for _, item := range items {
		if err := checkNames(schema, string(item)); err != nil {
			return err
		}
	}
	return nil
}

// JSON encodes a result for a model, which reads <, > and & better unescaped.
func JSON[T any](value T) string {
	text, err := json.Append(nil, value, json.SortMapKeys)
	if err != nil {
		panic(err) // reported to the model as the tool's fault
	}
	return string(text)
}

// Failure is the result that tells a model why its call failed.
func Failure(cause string) string {
	return JSON(struct {
		Status string `json:"status"`
		Error  string `json:"error"`
	}{"error", cause})
}

// Box is a set of tools, by name.
type Box map[string]Tool

// NewBox holds the built-in tools and the given ones.
func NewBox(more ...Tool) Box {
	box := Box{}
	for _, tool := range append([]Tool{readFile, writeFile, editFile, globSearch, grepSearch, recall, loadSkill, reportAudit}, more...) {
		box[tool.Name] = tool
	}
	return box
}

// Names lists the tools in alphabetical order.
func (b Box) Names() []string { return slices.Sorted(maps.Keys(b)) }
