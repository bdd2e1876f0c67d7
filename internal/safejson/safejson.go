// Package safejson guards the fast JSON parsers. They recurse without a limit, and a stack
// overflow ends the whole process, so JSON from outside is checked here first.
package safejson

import "github.com/segmentio/encoding/json"

// MaxDepth is how far arrays and objects may nest.
const MaxDepth = 1000

// TooDeep reports whether data, which need not be valid or whole, nests beyond MaxDepth.
func TooDeep(data []byte) bool {
	if len(data) <= MaxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= MaxDepth; i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > MaxDepth
}

// Valid reports whether data is JSON that is safe to parse.
func Valid(data []byte) bool { return !TooDeep(data) && json.Valid(data) }
