package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"
	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"bullpen/internal/research"
)

const effortNone = "none"

// chatRequest puts what changes from turn to turn last, so that each body extends the one before.
type chatRequest struct {
	Model               string                `json:"model"`
	Tools               []chatTool            `json:"tools,omitempty"`
	Messages            []chatMessage         `json:"messages"`
	Stream              bool                  `json:"stream"`
	StreamOptions       *openai.StreamOptions `json:"stream_options,omitempty"`
	Temperature         *float64              `json:"temperature,omitempty"`
	ReasoningEffort     string                `json:"reasoning_effort,omitempty"`
	Reasoning           *effortOption         `json:"reasoning,omitempty"`
	Thinking            json.RawMessage       `json:"thinking,omitempty"`
	MaxTokens           int64                 `json:"max_tokens,omitempty"`
	MaxCompletionTokens int64                 `json:"max_completion_tokens,omitempty"`
}

type effortOption struct {
	Effort string `json:"effort"`
}

type chatTool struct {
	Type     openai.ToolType `json:"type"`
	Function chatFunction    `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

type chatMessage struct {
	Role             research.Role     `json:"role"`
	Content          string            `json:"content"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ExtraContent     json.RawMessage   `json:"extra_content,omitempty"`
}

type chatCall struct {
	ID           string              `json:"id"`
	Type         openai.ToolType     `json:"type"`
	Function     openai.FunctionCall `json:"function"`
	ExtraContent json.RawMessage     `json:"extra_content,omitempty"`
}

func (m *remoteModel) chatBody(spoken dialect, request Request) ([]byte, error) {
	kind := &m.server.kind
	body := chatRequest{Model: m.name, Stream: true, Temperature: request.Temperature, Messages: m.chatMessages(spoken, request.Messages)}
	for _, tool := range request.Tools {
		schema := tool.schema()
		if kind.plainSchemas {
			schema = plainSchema(schema)
		}
		body.Tools = append(body.Tools, chatTool{openai.ToolTypeFunction, chatFunction{tool.Name, tool.Description, schema}})
	}
	if !spoken.noUsageOption {
		body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	switch effort := request.ReasoningEffort; {
	case effort == effortNone && kind.thinkingSwitch:
		body.Thinking = json.RawMessage(`{"type":"disabled"}`)
	case effort != "" && kind.nestedEffort:
		body.Reasoning = &effortOption{effort}
	default:
		body.ReasoningEffort = effort
	}
	if spoken.completionLimit {
		body.MaxCompletionTokens = spoken.bound(request.MaxOutputTokens)
	} else {
		body.MaxTokens = spoken.bound(request.MaxOutputTokens)
	}
	return encode(&body, request)
}

// encode sizes its buffer from the request, so that a long conversation is not copied as it grows.
func encode[Body any](body *Body, request Request) ([]byte, error) {
	size := 0
	request.eachText(func(text string) { size += len(text) + len(text)/16 + 48 })
	return json.Append(make([]byte, 0, size+256), body, json.SortMapKeys)
}

func (m *remoteModel) chatMessages(spoken dialect, history []research.Message) []chatMessage {
	messages := make([]chatMessage, len(history))
	caller := 0 // the assistant message that the following tool results answer
	for i, message := range history {
		out := &messages[i]
		out.Role, out.Content = message.Role, message.Content
		if message.Role == research.RoleTool {
			out.Content, out.ToolCallID = toolResult(message), m.callID(caller, message.ToolCallID)
		}
		if message.Role != research.RoleAssistant {
			continue
		}
		caller = i
		kept := recallPrivate(message.Private, m.listed.Name)
		out.Content, out.ExtraContent = kept.Thought+out.Content, kept.Extra
		if !spoken.noReasoning {
			out.ReasoningContent, out.Reasoning, out.ReasoningDetails = kept.ReasoningContent, kept.Reasoning, kept.Details
		}
		for _, call := range message.ToolCalls {
			out.ToolCalls = append(out.ToolCalls, chatCall{
				ID: m.callID(i, call.ID), Type: openai.ToolTypeFunction, ExtraContent: kept.CallExtras[call.ID],
				Function: openai.FunctionCall{Name: call.Name, Arguments: objectArguments(call.Arguments)},
			})
		}
		out.fillRequired(spoken)
	}
	return messages
}

// fillRequired gives a turn that another model wrote the fields that this one insists on.
func (c *chatMessage) fillRequired(spoken dialect) {
	if len(c.ToolCalls) == 0 {
		c.Content = cmp.Or(c.Content, "(no reply)")
		return
	}
	if spoken.alwaysReasoning && c.ReasoningContent == nil {
		c.ReasoningContent = new(string)
	}
	if first := &c.ToolCalls[0]; spoken.signsCalls && first.ExtraContent == nil && c.ExtraContent == nil {
		first.ExtraContent = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)
	}
}

func (m *remoteModel) callID(message int, id string) string {
	if !m.server.kind.plainIDs {
		return id
	}
	const length = 9 // Mistral accepts no other
	sum := sha256.Sum256([]byte(strconv.Itoa(message) + " " + id))
	return hex.EncodeToString(sum[:])[:length]
}

// toolResult is never empty, which several servers refuse.
func toolResult(message research.Message) string { return cmp.Or(message.Content, "(no output)") }

// objectArguments wraps arguments that are not a JSON object. Strict servers refuse a history that
// holds them, and the model should still see what it wrote.
func objectArguments(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && gjson.Valid(arguments) {
		return arguments
	}
	return `{"invalid_json":` + string(json.AppendEscape(nil, arguments, 0)) + "}"
}

func (t Tool) schema() json.RawMessage {
	if len(t.Parameters) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}

// plainSchema drops the words that Gemini refuses, and the whole schema of a tool without parameters.
func plainSchema(schema json.RawMessage) json.RawMessage {
	plain, properties := stripSchema(schema)
	if properties == 0 {
		return nil
	}
	return plain
}

func stripSchema(schema json.RawMessage) (plain json.RawMessage, propertyCount int) {
	var words, properties map[string]json.RawMessage
	if json.Unmarshal(schema, &words) != nil {
		return schema, 0 // true and false are schemas too
	}
	for _, word := range []string{"additionalProperties", "$schema", "default", "title"} {
		delete(words, word)
	}
	if items, found := words["items"]; found {
		words["items"], _ = stripSchema(items)
	}
	if json.Unmarshal(words["properties"], &properties) == nil {
		for name, property := range properties {
			properties[name], _ = stripSchema(property)
		}
		words["properties"], _ = json.Marshal(properties) // It was JSON a moment ago.
	}
	plain, _ = json.Marshal(words)
	return plain, len(properties)
}
