package openbb

import (
	"bytes"
	"encoding/json"
)

// row is a JSON object whose members keep their order, since they are a table's columns.
type row struct {
	names  []string
	values []json.RawMessage
}

func (r row) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(r.names))
	for i, name := range r.names {
		members[i] = append(append(encode(name), ':'), r.values[i]...)
	}
	return append(append([]byte{'{'}, bytes.Join(members, []byte{','})...), '}'), nil
}

// encode is for this package's own types, which always encode.
func encode[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}
