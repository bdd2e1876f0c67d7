package llm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bullpen/internal/research"
	"bullpen/internal/safejson"
)

// ListModels asks a provider for the names of its models. It need not be one of the settings'.
func (p *Providers) ListModels(ctx context.Context, provider Provider) ([]string, error) {
	server, err := p.endpoint(provider)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	call := &exchange{server: server}
	// The exchange keeps the body, so the library reports an error even when all went well.
	if _, err = call.client().ListModels(ctx); call.response == nil {
		return nil, server.interruption(err)
	}
	defer call.response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(call.response.Body, longestEvent))
	if err != nil {
		return nil, server.interruption(err)
	}
	list := gjson.ParseBytes(body)
	if !list.IsArray() {
		list = list.Get("data")
	}
	if !safejson.Valid(body) || !list.Exists() {
		return nil, server.interruption(pageError{body})
	}
	var names []string
	for _, id := range list.Get("#.id").Array() {
		names = append(names, strings.TrimPrefix(id.String(), "models/")) // Gemini lists models/NAME.
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Trial is what a test of a model showed.
type Trial struct {
	Spec  Spec
	Calls int64 // that may have been billed
	Usage research.Usage
	Took  time.Duration
}

// ErrNoToolUse is the failure of a model that answers, but does not use a tool as a role must.
var ErrNoToolUse = errors.New("the model answered, but did not use the test's tool. " +
	"Analysts work through tools: choose a model that can call them, or start the server with tool calling on")

// Try has the model call a tool and then read its result. The second turn matters: it is where
// a provider refuses a history that lacks its reasoning or signatures.
func Try(ctx context.Context, model Model) (trial Trial, err error) {
	const tool, outputBound = "read_ticket", 4096
	began := time.Now()
	defer func() { trial.Spec, trial.Took = model.Spec(), time.Since(began) }()
	request := Request{
		Messages: []research.Message{{Role: research.RoleUser, Content: "This is a connection test. Call " + tool + ` for the desk "research", then tell me the ticket's number.`}},
		Tools: []Tool{{
			Name: tool, Description: "Reads the ticket that waits at a desk.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"desk":{"type":"string"}},"required":["desk"]}`),
		}},
		MaxOutputTokens: min(model.Spec().MaxOutput, outputBound),
	}
	call := func() (Reply, error) {
		reply, err := model.Call(ctx, request, nil)
		if reply.Usage.Tokens() > 0 {
			trial.Calls, trial.Usage = trial.Calls+1, trial.Usage.Plus(reply.Usage)
		}
		return reply, err
	}
	reply, err := call()
	if err != nil {
		return trial, err
	}
	if len(reply.Message.ToolCalls) == 0 {
		return trial, ErrNoToolUse
	}
	request.Messages = append(request.Messages, reply.Message)
	for _, asked := range reply.Message.ToolCalls {
		if !json.Valid([]byte(asked.Arguments)) {
			return trial, ErrNoToolUse
		}
		request.Messages = append(request.Messages, research.Message{Role: research.RoleTool, ToolCallID: asked.ID, Content: "Ticket 4217."})
	}
	_, err = call()
	return trial, err
}
