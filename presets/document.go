package presets

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"bullpen/internal/plaintext"
)

// MaxSourceBytes is the size of the largest team file.
const MaxSourceBytes = 2 << 20

const (
	maxNesting       = 32
	maxExpandedBytes = 16 << 20
	nodeBytes        = 32 // what a node costs against maxExpandedBytes, besides its text
)

// parse returns the file's one document, or nil after reporting why there is none.
// Diagnostics count positions in the decoded text.
func (c *checker) parse(source string) *yaml.Node {
	top := func() span { return c.text.restOfLine(0) }
	if len(source) > MaxSourceBytes {
		c.flagAt(top, ruleTooLarge, "the file is larger than %d MiB; attach long material to a run instead", MaxSourceBytes>>20)
		return nil
	}
	c.text = sourceText{plaintext.Decode(source)}
	documents, err := loadDocuments(c.text.string)
	switch {
	case err != nil:
		c.flagSyntax(err)
	case len(documents) == 0:
		c.flagAt(top, ruleMissingKey, "the file is empty; a team needs agents and tasks")
	case len(documents) > 1:
		c.flag(documents[1], ruleSyntax, `a second document starts here; a file holds one team, so remove the "---" above`)
	default:
		if budget := maxExpandedBytes; c.withinBounds(documents[0], 0, &budget) {
			return documents[0]
		}
	}
	return nil
}

// loadDocuments reads up to two documents that are not empty.
func loadDocuments(text string) ([]*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxNesting))))
	if err != nil {
		return nil, err
	}
	var roots []*yaml.Node
	for len(roots) < 2 {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			roots = append(roots, document.Content[0])
		}
	}
	return roots, nil
}

// withinBounds walks the document as if its aliases were written out, which the parser does not limit for nodes.
func (c *checker) withinBounds(node *yaml.Node, depth int, budget *int) bool {
	*budget -= nodeBytes + len(node.Value)
	switch {
	case depth > maxNesting:
		c.flag(node, ruleTooLarge, "this is nested more than %d levels deep, or an alias contains itself", maxNesting)
		return false
	case *budget < 0:
		c.flag(node, ruleTooLarge, "with its aliases written out, the file would be larger than %d MiB", maxExpandedBytes>>20)
		return false
	}
	for _, child := range resolve(node).Content {
		if !c.withinBounds(resolve(child), depth+1, budget) {
			return false
		}
	}
	return true
}
