package llm

import (
	"bytes"
	"crypto/rand"
	"strings"

	"github.com/segmentio/encoding/json"

	"bullpen/internal/research"
	"bullpen/internal/safejson"
)

const (
	finishStop      = "stop"
	finishToolCalls = "tool_calls"
	finishLength    = "length"
	finishFiltered  = "content_filter"
)

// answer is a reply as far as it has arrived.
type answer struct {
	text    visibleText
	refusal []byte
	calls   []*partialCall
	finish  string
	problem []byte // an error that the server sent

	reasoning           []byte
	reasoningContent    []byte
	hasReasoningContent bool
	details             []reasoningDetail
	extra               json.RawMessage
	items               []json.RawMessage

	reportedUsage   []byte
	cachedElsewhere int64 // llama.cpp reports cache hits outside the usage
	fromOllama      bool
}

type partialCall struct {
	index, id, name string
	arguments       []byte
	extra           json.RawMessage
}

func newAnswer(onText func(string)) *answer {
	if onText == nil {
		onText = func(string) {}
	}
	return &answer{text: visibleText{show: onText}}
}

// size counts the bytes of text, reasoning and arguments.
func (a *answer) size() int {
	size := len(a.text.all) + len(a.reasoning) + len(a.reasoningContent)
	for _, call := range a.calls {
		size += len(call.arguments)
	}
	return size
}

func (a *answer) fail(problem []byte) { a.problem = append([]byte{}, problem...) }

// keepUsage keeps the last usage seen: servers repeat it or report a running total.
func (a *answer) keepUsage(usage json.RawMessage) {
	if len(usage) > len("{}") && usage[0] == '{' {
		a.reportedUsage = append(a.reportedUsage[:0], usage...)
	}
}

func (a *answer) hasBrokenCall() bool {
	named := 0
	for _, call := range a.calls {
		if call.name == "" && len(call.arguments) > 0 || safejson.TooDeep(call.arguments) {
			return true
		}
		if call.name != "" {
			named++
		}
	}
	return named == 0 && a.finish == finishToolCalls
}

func (a *answer) message(model string) research.Message {
	kept := private{Extra: a.extra, Items: a.items}
	message := research.Message{Role: research.RoleAssistant}
	kept.Thought, message.Content = a.text.finish()
	if a.hasReasoningContent {
		kept.ReasoningContent = new(string(a.reasoningContent))
	}
	for i := range a.details {
		kept.Details = append(kept.Details, a.details[i].encode())
	}
	if kept.Details == nil && kept.ReasoningContent == nil { // Otherwise it is the same text again.
		kept.Reasoning = string(a.reasoning)
	}

	taken := map[string]bool{"": true}
	for _, call := range a.calls {
		if call.name == "" {
			continue
		}
		if taken[call.id] {
			call.id = "call_" + rand.Text()
		}
		taken[call.id] = true
		arguments := strings.ToValidUTF8(string(call.arguments), "\uFFFD")
		if trimmed := bytes.TrimSpace(call.arguments); !present(trimmed) {
			arguments = "{}"
		}
		message.ToolCalls = append(message.ToolCalls, research.ToolCall{ID: call.id, Name: call.name, Arguments: arguments})
		if call.extra != nil {
			if kept.CallExtras == nil {
				kept.CallExtras = map[string]json.RawMessage{}
			}
			kept.CallExtras[call.id] = call.extra
		}
	}
	message.Private = kept.encode(model)
	return message
}

// visibleText shows a reply's text as it arrives, less the <think> block with which some servers open it.
type visibleText struct {
	show    func(string)
	all     []byte
	start   int // where the visible text begins, once settled
	shown   int
	settled bool
	scanned int // how far the closing tag has been looked for
}

var thoughtTags = [][2]string{{"<think>", "</think>"}, {"<thought>", "</thought>"}, {"<thinking>", "</thinking>"}}

const blanks = " \t\r\n"

// add takes a JSON string.
func (v *visibleText) add(piece json.RawMessage) {
	v.all = appendString(v.all, piece)
	if !v.settled && !v.settle() {
		return
	}
	if v.start > 0 && v.shown == v.start {
		v.start = len(v.all) - len(bytes.TrimLeft(v.all[v.start:], blanks))
		v.shown = v.start
	}
	if v.shown < len(v.all) {
		v.show(string(v.all[v.shown:]))
		v.shown = len(v.all)
	}
}

// settle reports whether it is known yet where the visible text begins.
func (v *visibleText) settle() bool {
	v.start = len(v.all) - len(bytes.TrimLeft(v.all[v.start:], blanks))
	opening := v.all[v.start:]
	for _, tag := range thoughtTags {
		if len(opening) < len(tag[0]) && strings.HasPrefix(tag[0], string(opening)) {
			return false
		}
		if !bytes.HasPrefix(opening, []byte(tag[0])) {
			continue
		}
		at := bytes.Index(v.all[v.scanned:], []byte(tag[1]))
		if at < 0 {
			v.scanned = max(0, len(v.all)-len(tag[1]))
			return false
		}
		v.start = v.scanned + at + len(tag[1])
		v.shown, v.settled = v.start, true
		return true
	}
	v.start, v.settled = 0, true
	return true
}

func (v *visibleText) finish() (thought, visible string) {
	all := string(v.all)
	switch {
	case !v.settled && len(strings.TrimLeft(all, blanks)) >= len("<think>"):
		v.start = len(all) // The thought never ended.
	case !v.settled:
		v.start = 0
	case v.start == 0:
		// A chat template may open the block itself, so that only its end is in the reply.
		if before, after, found := strings.Cut(all, "\n</think>\n"); found && !strings.Contains(before, "<think>") {
			v.start = len(all) - len(strings.TrimLeft(after, blanks))
		}
	}
	return strings.ToValidUTF8(all[:v.start], "\uFFFD"), strings.ToValidUTF8(all[v.start:], "\uFFFD")
}
