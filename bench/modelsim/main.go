// Modelsim is an OpenAI-compatible chat server with scripted answers and exact
// latencies, for timing and fault-testing any agent runtime from the outside.
//
//	go run ./bench/modelsim -addr 127.0.0.1:9100    # base URL: http://127.0.0.1:9100/v1
//
// A directive anywhere in the task's prompt decides the conversation:
//
//	[[sim id=bull turns=3 ms=200 chunks=20 fail=429:2]]
//
//	id      label in the call log; the report contains REPORT-OF-<id>
//	turns   model calls in all (2): write_file calls, the last of them report.md, then a summary
//	ms      length of each call (0); the first token comes at half of it
//	chunks  streamed pieces of each answer (20)
//	fail    KIND:N spoils the id's first N requests: an HTTP status, cut (the stream
//	        ends early) or hang; without :N, every request
//	script  answer from the steps stored under this name instead
//
// The turn is the count of assistant messages in the request, so a resumed
// conversation goes on where it stopped. Like a real provider, the server
// answers 400 to a tool call without its result, or a result without its call.
//
//	GET  /_log            every call so far, as JSON (with -keep, request bodies too)
//	POST /_reset          forget the log and the failure counts
//	POST /_hangup         close the idle connections
//	POST /_script/NAME    [{"tool":"bash","args":{"command":"ls"}}, {"text":"done"}]; the last step repeats
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

type message struct {
	Role       string          `json:"role"`
	Content    json.RawMessage `json:"content"`
	ToolCallID string          `json:"tool_call_id"`
	ToolCalls  []struct {
		ID string `json:"id"`
	} `json:"tool_calls"`
}

type request struct {
	Model    string    `json:"model"`
	Stream   bool      `json:"stream"`
	Messages []message `json:"messages"`
}

// step is one answer: a tool call or a text.
type step struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
	Text string          `json:"text"`
}

// call is one line of the log. Outcome is open, ok, closed (by the client), cut or an HTTP status.
type call struct {
	ID      string          `json:"id"`
	Turn    int             `json:"turn"`
	StartMS float64         `json:"start_ms"`
	EndMS   float64         `json:"end_ms"`
	Outcome string          `json:"outcome"`
	Bytes   int             `json:"bytes"`
	Body    json.RawMessage `json:"body,omitempty"`
}

type server struct {
	keep    bool
	mu      sync.Mutex
	calls   []*call
	seen    map[string]int
	scripts map[string][]step
}

type directive map[string]string

type object = map[string]any

var directivePattern = regexp.MustCompile(`\[\[sim ([^\]]*)\]\]`)

func parseDirective(messages []message) directive {
	d := directive{}
	for _, role := range []string{"user", "system", "developer"} {
		for _, m := range messages {
			if m.Role != role {
				continue
			}
			if found := directivePattern.FindSubmatch(m.Content); found != nil {
				for _, field := range strings.Fields(string(found[1])) {
					key, value, _ := strings.Cut(field, "=")
					d[key] = value
				}
				return d
			}
		}
	}
	return d
}

func (d directive) number(key string, fallback int) int {
	if n, err := strconv.Atoi(d[key]); err == nil {
		return n
	}
	return fallback
}

// turnOf numbers this call and checks that tool calls and results pair up.
func turnOf(messages []message) (int, error) {
	turn, open := 1, map[string]bool{}
	for _, m := range messages {
		if m.Role == "tool" {
			if !open[m.ToolCallID] {
				return turn, fmt.Errorf("tool result %q answers no tool call", m.ToolCallID)
			}
			delete(open, m.ToolCallID)
			continue
		}
		if len(open) > 0 {
			break
		}
		if m.Role == "assistant" {
			turn++
			for _, c := range m.ToolCalls {
				open[c.ID] = true
			}
		}
	}
	if len(open) > 0 {
		return turn, fmt.Errorf("%d tool calls have no result", len(open))
	}
	return turn, nil
}

func (s *server) answer(d directive, turn int) step {
	s.mu.Lock()
	script := s.scripts[d["script"]]
	s.mu.Unlock()
	if len(script) > 0 {
		return script[min(turn, len(script))-1]
	}
	turns := d.number("turns", 2)
	finding := "Demand held up while costs eased, and the balance sheet leaves room to invest. "
	if turn >= turns {
		return step{Text: "REPORT-OF-" + d["id"] + " is written. " + strings.Repeat(finding, 6)}
	}
	path := fmt.Sprintf("notes-%d.md", turn)
	if turn == turns-1 {
		path = "report.md"
	}
	args, _ := json.Marshal(object{"path": path, "content": "# REPORT-OF-" + d["id"] + "\n\n" + strings.Repeat(finding, 24)})
	return step{Tool: "write_file", Args: args}
}

func now() float64 { return float64(time.Now().UnixMicro()) / 1000 }

func refuse(w http.ResponseWriter, status int, why string) string {
	w.Header().Set("Content-Type", "application/json")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"error": object{"message": why, "type": "simulated_error"}})
	return strconv.Itoa(status)
}

func (s *server) chat(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	entry := &call{StartMS: now(), Outcome: "open"}
	body, _ := io.ReadAll(r.Body)
	var req request
	if err := json.Unmarshal(body, &req); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	d := parseDirective(req.Messages)
	turn, invalid := turnOf(req.Messages)
	entry.ID, entry.Turn, entry.Bytes = d["id"], turn, len(body)
	if s.keep {
		entry.Body = body
	}
	s.mu.Lock()
	s.calls = append(s.calls, entry)
	s.seen[entry.ID]++
	nth, serial := s.seen[entry.ID], len(s.calls)
	s.mu.Unlock()

	fault, count, limited := strings.Cut(d["fail"], ":")
	if n, _ := strconv.Atoi(count); limited && nth > n {
		fault = ""
	}
	var outcome string
	switch status, _ := strconv.Atoi(fault); {
	case invalid != nil:
		outcome = refuse(w, http.StatusBadRequest, invalid.Error())
	case status != 0:
		outcome = refuse(w, status, "simulated "+http.StatusText(status))
	case fault == "hang":
		<-r.Context().Done()
		outcome = "closed"
	default:
		outcome = reply{
			step: s.answer(d, turn), model: req.Model, serial: serial, promptBytes: len(body), began: began,
			length: time.Duration(d.number("ms", 0)) * time.Millisecond,
			chunks: max(d.number("chunks", 20), 1), cut: fault == "cut",
		}.send(w, r, req.Stream)
	}
	s.mu.Lock()
	entry.EndMS, entry.Outcome = now(), outcome
	s.mu.Unlock()
}

type reply struct {
	step
	model                       string
	serial, promptBytes, chunks int
	began                       time.Time
	length                      time.Duration
	cut                         bool
}

// send writes the reply at its pace and returns the outcome.
func (p reply) send(w http.ResponseWriter, r *http.Request, stream bool) string {
	waitUntil := func(offset time.Duration) bool {
		if left := time.Until(p.began.Add(offset)); left > 0 {
			select {
			case <-time.After(left):
			case <-r.Context().Done():
			}
		}
		return r.Context().Err() == nil
	}
	payload, finish := []rune(p.Text), "stop"
	if p.Tool != "" {
		payload, finish = []rune(string(p.Args)), "tool_calls"
	}
	usage := object{"prompt_tokens": p.promptBytes / 4, "completion_tokens": len(payload) / 4, "total_tokens": p.promptBytes/4 + len(payload)/4}
	envelope := func(kind string, choices ...object) object {
		return object{"id": fmt.Sprintf("chatcmpl-%d", p.serial), "object": kind, "created": p.began.Unix(), "model": p.model, "choices": append([]object{}, choices...)}
	}
	opening := func(text string) object {
		if p.Tool == "" {
			return object{"role": "assistant", "content": text}
		}
		return object{"role": "assistant", "content": nil, "tool_calls": []object{{
			"index": 0, "id": fmt.Sprintf("call_%d", p.serial), "type": "function",
			"function": object{"name": p.Tool, "arguments": text},
		}}}
	}

	if !stream {
		if !waitUntil(p.length) {
			return "closed"
		}
		whole := envelope("chat.completion", object{"index": 0, "message": opening(string(payload)), "finish_reason": finish})
		whole["usage"] = usage
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(whole)
		return "ok"
	}

	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(event object) {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
		w.(http.Flusher).Flush()
	}
	delta := func(d object, finish any) {
		emit(envelope("chat.completion.chunk", object{"index": 0, "delta": d, "finish_reason": finish}))
	}
	delta(opening(""), nil)
	for i := range p.chunks {
		if !waitUntil(p.length/2 + p.length/2*time.Duration(i+1)/time.Duration(p.chunks)) {
			return "closed"
		}
		if p.cut && i >= p.chunks/2 {
			return "cut"
		}
		piece := string(payload[len(payload)*i/p.chunks : len(payload)*(i+1)/p.chunks])
		if p.Tool == "" {
			delta(object{"content": piece}, nil)
		} else {
			delta(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}}, nil)
		}
	}
	delta(object{}, finish)
	last := envelope("chat.completion.chunk")
	last["usage"] = usage
	emit(last)
	fmt.Fprint(w, "data: [DONE]\n\n")
	return "ok"
}

func main() {
	addr := flag.String("addr", "127.0.0.1:9100", "listen address; port 0 picks one")
	keep := flag.Bool("keep", false, "keep request bodies in the log")
	flag.Parse()
	s := &server{keep: *keep, calls: []*call{}, seen: map[string]int{}, scripts: map[string][]step{}}

	http.HandleFunc("POST /v1/chat/completions", s.chat)
	http.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(object{"object": "list", "data": []object{{"id": "sim", "object": "model"}}})
	})
	http.HandleFunc("GET /_log", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		data, _ := json.Marshal(s.calls)
		s.mu.Unlock()
		_, _ = w.Write(data)
	})
	http.HandleFunc("POST /_reset", func(http.ResponseWriter, *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls, s.seen = []*call{}, map[string]int{}
	})
	http.HandleFunc("POST /_script/{name}", func(w http.ResponseWriter, r *http.Request) {
		var steps []step
		if err := json.NewDecoder(r.Body).Decode(&steps); err != nil {
			refuse(w, http.StatusBadRequest, err.Error())
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.scripts[r.PathValue("name")] = steps
	})

	var web http.Server
	http.HandleFunc("POST /_hangup", func(http.ResponseWriter, *http.Request) {
		web.SetKeepAlivesEnabled(false)
		web.SetKeepAlivesEnabled(true)
	})

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	log.Fatal(web.Serve(listener))
}
