package presets

import (
	_ "embed"
	"slices"

	"go.yaml.in/yaml/v4"

	"bullpen/internal/plaintext"
)

// Starter is the file that a new team begins as.
//
//go:embed starter.yaml
var Starter string

// Copy gives a team file another name and marks its title as a copy. The rest of the text stays as it is.
func Copy(source, name string) string {
	source = plaintext.Decode(source)
	documents, err := loadDocuments(source)
	if err != nil || len(documents) == 0 || documents[0].Kind != yaml.MappingNode {
		return source
	}
	text := sourceText{source}
	// From the end, so that an edit moves nothing that is still to come.
	for _, pair := range slices.Backward(slices.Collect(slices.Chunk(documents[0].Content, 2))) {
		key, value := pair[0].Value, pair[1]
		if key != "name" && key != "title" || value.Kind != yaml.ScalarNode {
			continue
		}
		at, replacement := text.spanOf(value), name
		if key == "title" {
			replacement = value.Value + " (copy)"
		}
		if value.Value != "" && source[at.start:at.end] == value.Value {
			source = source[:at.start] + replacement + source[at.end:]
		}
	}
	return source
}
