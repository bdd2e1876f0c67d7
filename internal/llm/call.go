package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"bullpen/internal/research"
)

// remoteModel is a model behind an OpenAI-compatible API.
type remoteModel struct {
	server *endpoint
	name   string // as the provider knows it
	listed Spec

	mu      sync.Mutex
	dialect dialect
	// A server that refuses or cuts a prompt shows its true window. That is forgotten after a while,
	// because its owner may have raised it.
	window      int64
	windowUntil time.Time
	// reported is the dearest price that the provider's own figures point to, for a model with no listed one.
	reported *Price
}

func newRemoteModel(server *endpoint, name string, spec Spec) *remoteModel {
	model := &remoteModel{server: server, name: name, listed: spec}
	model.dialect = dialect{completionLimit: server.kind.completionLimit, alwaysReasoning: server.kind.alwaysReasoning, signsCalls: server.kind.signsCalls}
	for _, known := range families {
		if server.kind.openAIModels && strings.HasPrefix(name, known.prefix) {
			model.dialect.completionLimit, model.dialect.responses = true, known.responses
			break
		}
	}
	return model
}

func (m *remoteModel) Spec() Spec {
	m.mu.Lock()
	defer m.mu.Unlock()
	spec := m.listed
	spec.Assumed = cmp.Or(m.reported, spec.Assumed)
	if m.window > 0 && time.Now().Before(m.windowUntil) {
		spec.Window, spec.WindowAssumed = m.window, false
		spec.MaxOutput = min(spec.MaxOutput, m.window/outputShare)
	}
	spec.MaxOutput, spec.OutputCeiling = m.dialect.bound(spec.MaxOutput), m.dialect.bound(spec.OutputCeiling)
	return spec
}

// UsesResponses reports whether a model is called through the Responses API at a reasoning effort.
func UsesResponses(model Model, effort string) bool {
	m, remote := model.(*remoteModel)
	if !remote {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.dialect.usesResponses(Request{ReasoningEffort: effort})
}

func (m *remoteModel) learnWindow(window int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if window < m.listed.Window {
		m.window, m.windowUntil = window, time.Now().Add(time.Hour)
	}
}

func (m *remoteModel) Call(ctx context.Context, request Request, onText func(string)) (Reply, error) {
	m.mu.Lock()
	spoken := m.dialect
	m.mu.Unlock()
	const mostCorrections = 4
	for corrections := 0; ; corrections++ {
		reply, err := m.attempt(ctx, spoken, request, onText)
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			if err == nil && corrections > 0 {
				m.mu.Lock()
				m.dialect = spoken
				m.mu.Unlock()
			}
			return reply, err
		}
		if failure.window > 0 {
			m.learnWindow(failure.window)
		}
		// A refusal is not billed, so the request may go again in the form that the server asks for.
		corrected := spoken.corrected(failure, request)
		if corrected == spoken || reply.Usage.Tokens() > 0 || corrections == mostCorrections {
			return reply, err
		}
		spoken = corrected
	}
}

func (m *remoteModel) attempt(ctx context.Context, spoken dialect, request Request, onText func(string)) (Reply, error) {
	encode, answer := m.chatBody, newAnswer(onText)
	var events eventHandler = &chatEvents{answer: answer}
	responses := spoken.usesResponses(request)
	if responses {
		encode, events = m.responsesBody, responsesEvents{answer}
	}
	body, err := encode(spoken, request)
	if err != nil {
		return Reply{}, m.server.fail(ErrHopeless, "the request could not be written: "+err.Error(), "")
	}

	watched, dog := watch(ctx, m.server.stallLimit())
	defer dog.stop()
	call := &exchange{server: m.server, body: body}
	stream, err := call.open(watched, m.name, responses)
	if err == nil {
		defer stream.Close()
		dog.body = stream
		if err = readEvents(dog, events); err == nil {
			dog.drain()
		}
	}

	var reply Reply
	if call.sent.Load() {
		reply.Usage = answer.usage(request, m.Spec())
		m.learnPrice(reply.Usage)
	}
	if err != nil && ctx.Err() != nil {
		return reply, ctx.Err()
	}
	if err != nil && errors.Is(context.Cause(watched), errStalled) {
		err = errStalled
	}
	if failure := m.judge(answer, err, request, reply.Usage); failure != nil {
		return reply, failure
	}
	reply.Message = answer.message(m.listed.Name)
	return reply, nil
}

// judge says why an answer is not a finished one, or returns nil.
func (m *remoteModel) judge(answer *answer, broken error, request Request, usage research.Usage) *Error {
	server := m.server
	if answer.problem != nil {
		failure := server.refusal(0, nil, answer.problem)
		if answer.finish == finishLength {
			failure.Kind, failure.advice = ErrLength, adviceLength
		}
		return failure
	}
	if answer.finish == "" {
		return server.interruption(broken)
	}
	if failure := m.promptCut(answer, request, usage); failure != nil {
		return failure
	}
	if failure := server.badFinish(answer.finish); failure != nil {
		return failure
	}
	if len(answer.refusal) > 0 {
		return server.fail(ErrFiltered, "the model declined: "+string(answer.refusal), adviceFiltered)
	}
	if answer.hasBrokenCall() {
		return server.fail(ErrPassing, "the model began a tool call that did not arrive whole", adviceMalformed)
	}
	return nil
}
