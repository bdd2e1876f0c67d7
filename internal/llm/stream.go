package llm

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/segmentio/encoding/json"

	"bullpen/internal/safejson"
)

const (
	longestEvent  = 16 << 20
	longestStream = 256 << 20
	// longestAnswer is of the words alone, which are a small part of an ordinary stream.
	longestAnswer = 32 << 20
)

// eventHandler builds an answer from one API's events. It must copy what it keeps.
type eventHandler interface {
	// event takes one JSON value. It changes nothing when it returns an error.
	event(data []byte) error
	// fail takes an error that the server sent in place of an event.
	fail(problem []byte)
	// over reports whether anything more is worth reading.
	over() bool
	size() int
}

var (
	errGarbled  = errors.New("the stream held something that is not a reply")
	errTooLarge = fmt.Errorf("the reply was too large to read: the limits are %d MiB of text, %d MiB in one event and %d MiB in all",
		longestAnswer>>20, longestEvent>>20, longestStream>>20)
)

// pageError is a successful response that holds neither events nor JSON.
type pageError struct{ body []byte }

func (pageError) Error() string { return "not a model's reply" }

var lineBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

// readEvents feeds a server-sent event stream, or a reply that ignored the request to stream, to handler.
func readEvents(body io.Reader, handler eventHandler) error {
	buffer := lineBuffers.Get().(*[4096]byte) //nolint:forcetypeassert // The pool holds nothing else.
	defer lineBuffers.Put(buffer)
	lines := bufio.NewScanner(body)
	lines.Buffer(buffer[:], longestEvent)
	reader := eventReader{handler: handler}
	for total := 0; lines.Scan(); {
		line := lines.Bytes()
		if total == 0 {
			line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		}
		if total += len(line) + 1; total > longestStream || len(reader.pending)+len(reader.plain) > longestEvent {
			return errTooLarge
		}
		if err := reader.line(line); err != nil {
			return err
		}
		if total > longestAnswer && handler.size() > longestAnswer {
			return errTooLarge
		}
		if reader.done || handler.over() {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	return reader.end()
}

type eventReader struct {
	handler  eventHandler
	pending  []byte // the data lines of an event that is not complete yet
	plain    []byte // lines that are no part of an event stream
	isError  bool   // the current event is named "error"
	streamed bool
	done     bool
}

func (r *eventReader) line(line []byte) error {
	if len(line) == 0 {
		return r.flush()
	}
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimSpace(value)
	switch string(field) {
	case "data":
		r.streamed = true
		return r.data(value)
	case "error":
		r.handler.fail(value)
	case "event":
		r.isError = string(value) == "error"
	case "", "id", "retry":
	default:
		r.plain = append(append(r.plain, line...), '\n')
	}
	return nil
}

// data handles a whole value at once, since some servers put no blank line between events.
func (r *eventReader) data(value []byte) error {
	switch {
	case string(value) == "[DONE]":
		r.done = true
		return r.flush()
	case len(value) == 0:
	case len(r.pending) > 0 || r.isError || r.event(value) != nil:
		r.pending = append(append(r.pending, value...), '\n')
	}
	return nil
}

func (r *eventReader) event(data []byte) error {
	if safejson.TooDeep(data) {
		return errGarbled
	}
	return r.handler.event(data)
}

func (r *eventReader) flush() error {
	data, isError := r.pending, r.isError
	r.pending, r.isError = r.pending[:0], false
	switch {
	case len(data) == 0:
	case isError:
		r.handler.fail(data)
	case r.event(data) != nil:
		return errGarbled
	}
	return nil
}

func (r *eventReader) end() error {
	if err := r.flush(); err != nil {
		return io.ErrUnexpectedEOF
	}
	plain := bytes.TrimSpace(r.plain)
	switch {
	case len(plain) == 0:
	case plain[0] == '[' && safejson.Valid(plain):
		r.handler.fail(plain) // Gemini wraps an error in an array.
	case plain[0] == '{':
		if r.event(plain) != nil {
			return errGarbled
		}
	case !r.streamed:
		return pageError{plain}
	}
	return nil
}

func present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

// appendString appends a JSON string's text, and nothing for any other value.
func appendString(text []byte, value json.RawMessage) []byte {
	if len(value) <= len(`""`) || value[0] != '"' {
		return text
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return append(text, value[1:len(value)-1]...)
	}
	return json.AppendUnescape(text, value, 0)
}
