package markdown

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHTML_HeadingsSkipNoLevel(t *testing.T) {
	for text, want := range map[string]string{
		"# a\n### b\n#### c\n### d\n## e": "<h1><h2><h3><h2><h2>",
		"##### a\n##### b\n## c\n### d":   "<h3><h3><h2><h3>",
	} {
		assert.Equal(t, want, strings.Join(regexp.MustCompile(`<h\d>`).FindAllString(HTML(text), -1), ""), text)
	}
}
