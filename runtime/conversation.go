package runtime

import (
	"slices"

	"bullpen/internal/research"
)

// openingLength counts the system prompt and the task, which every request keeps.
const openingLength = 2

// An agent that makes one call this often, with nothing new in between, is warned and then stopped.
const (
	warnAtRepeats = 3
	stopAtRepeats = 5
)

// conversation is an attempt's transcript and what follows from it.
type conversation struct {
	entries []research.Entry              // by Seq
	opening [openingLength]research.Entry // as it was last cut
	summary *research.Entry               // the newest
	notes   map[research.Note]int
	cut     bool // something was left out, so the model needs recall

	replies int // since its report was last sent back

	made    map[callKey]bool
	repeats map[callKey]int // since the last call that was new
}

type callKey struct{ name, arguments string }

// add puts an entry in its place and returns it with its Seq.
func (c *conversation) add(entry research.Entry) research.Entry {
	if c.notes == nil {
		c.notes, c.made, c.repeats = map[research.Note]int{}, map[callKey]bool{}, map[callKey]int{}
	}
	if entry.Seq == 0 {
		entry.Seq = c.lastSeq() + 1
	}
	kept := entry
	kept.Whole = "" // recall reads it from the store
	at, _ := c.find(entry.Seq)
	c.entries = slices.Insert(c.entries, at, kept)
	switch {
	case entry.Role == research.RoleAssistant:
		c.replies++
	case entry.Note == research.NoteSentBack: // new work, with all its turns and chances
		c.replies = 0
		clear(c.notes)
		clear(c.repeats)
	case entry.Note == research.NoteMail:
		clear(c.repeats)
	}
	c.notes[entry.Note]++
	c.cut = c.cut || entry.Cut
	switch {
	case entry.Seq <= openingLength:
		c.opening[entry.Seq-1] = kept
	case entry.Note == research.NoteCut:
		c.opening[entry.Replaces-1] = kept
	case entry.Note == research.NoteSummary:
		c.summary = &kept
	}
	for _, call := range entry.ToolCalls {
		key := callKey{call.Name, call.Arguments}
		if !c.made[key] {
			c.made[key] = true
			clear(c.repeats)
		}
		c.repeats[key]++
	}
	return entry
}

func (c *conversation) find(seq int) (int, bool) {
	return slices.BinarySearchFunc(c.entries, seq, func(e research.Entry, seq int) int { return e.Seq - seq })
}

// turns counts the replies that go against max_iterations.
func (c *conversation) turns() int { return c.replies }

func (c *conversation) told(note research.Note) bool { return c.notes[note] > 0 }

// stopped reports whether the conversation ends in a reply with no tool call.
func (c *conversation) stopped() bool {
	last := c.entries[len(c.entries)-1]
	return last.Role == research.RoleAssistant && len(last.ToolCalls) == 0
}

func (c *conversation) lastSeq() int {
	if len(c.entries) == 0 {
		return 0
	}
	return c.entries[len(c.entries)-1].Seq
}

// openCall is a tool call and the place that its result takes.
type openCall struct {
	research.ToolCall
	seq   int
	index int // among the calls of its reply
}

// unanswered lists the calls of the latest reply that have no result yet.
func (c *conversation) unanswered() (open []openCall) {
	for _, entry := range slices.Backward(c.entries) {
		if entry.Role == research.RoleTool {
			continue
		}
		for i, call := range entry.ToolCalls {
			if _, answered := c.find(entry.Seq + 1 + i); !answered {
				open = append(open, openCall{ToolCall: call, seq: entry.Seq + 1 + i, index: i})
			}
		}
		break
	}
	return open
}

// recent returns the entries after the opening that no summary has replaced.
func (c *conversation) recent() []research.Entry {
	from := openingLength
	if c.summary != nil {
		from, _ = c.find(c.summary.Replaces + 1)
	}
	return slices.DeleteFunc(slices.Clone(c.entries[from:]), func(e research.Entry) bool { return e.Replaces > 0 })
}

// messages is what the model is sent. Between summaries it only grows, so providers can cache it.
func (c *conversation) messages() []research.Message {
	messages := messagesOf(c.opening[:])
	if c.summary != nil {
		messages = append(messages, c.summary.Message)
	}
	return append(messages, messagesOf(c.recent())...)
}

func messagesOf(entries []research.Entry) []research.Message {
	messages := make([]research.Message, len(entries))
	for i, entry := range entries {
		messages[i] = entry.Message
	}
	return messages
}

func (c *conversation) timesRepeated(call research.ToolCall) int {
	return c.repeats[callKey{call.Name, call.Arguments}]
}

func (c *conversation) stuck() bool {
	for _, times := range c.repeats {
		if times >= stopAtRepeats {
			return true
		}
	}
	return false
}

// called reports whether the agent has called a tool whose name matches.
func (c *conversation) called(matches func(name string) bool) bool {
	for key := range c.made {
		if matches(key.name) {
			return true
		}
	}
	return false
}

// fetched lists the results of data tools, as the model saw them.
func (c *conversation) fetched() (results []string) {
	for _, entry := range c.entries {
		if entry.EvidenceID != "" {
			results = append(results, entry.Content)
		}
	}
	return results
}
