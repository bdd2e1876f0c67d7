package presets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/research"
)

const typedTeam = `
agents: [{id: a}]
tasks: [{id: t, agent_id: a}]
variables:
  - {name: target, required: true}
  - {name: note}
  - {name: market, options: [US, HK], default: US}
  - {name: symbol, type: symbol}
  - {name: day, type: date}
  - {name: size, type: number}
`

func TestBind_AppliesDefaultsAndLeavesOutWhatIsAbsent(t *testing.T) {
	p := valid(t, typedTeam)
	bound, err := p.Bind(research.Vars{"target": " copper\n", "note": " ", "symbol": "00700.HK"})
	require.NoError(t, err)
	assert.Equal(t, research.Vars{"target": "copper", "market": "US", "symbol": "00700.HK"}, bound)

	bound, err = p.Bind(research.Vars{"target": "x", "market": "hk"})
	require.NoError(t, err)
	assert.Equal(t, "HK", bound["market"])
}

func TestBind_NamesEveryProblemAtOnce(t *testing.T) {
	_, err := valid(t, typedTeam).Bind(research.Vars{
		"target": "  ", "tagret": "x", "note": strings.Repeat("长", MaxValueLength+1),
		"market": "Mars", "symbol": "AAPL, MSFT", "day": "01/02/2026", "size": "NaN",
	})
	require.Equal(t, research.FaultInvalid, research.FaultOf(err))
	for _, problem := range []string{
		`"target" is required`, `unknown variable "tagret" (did you mean "target"?)`, `"note" is too long`,
		`"market" must be one of US, HK`, `"symbol" must be one symbol`, `"day" must be a date`, `"size" must be a plain number`,
	} {
		assert.ErrorContains(t, err, problem)
	}
}

func TestFill(t *testing.T) {
	p := valid(t, typedTeam)
	vars := research.Vars{"target": "{market}", "market": "US"}
	for template, want := range map[string]string{
		"{target} in {market}":       "{market} in US",
		"{note}":                     "not specified",
		"{upstream_context}":         "see {target}",
		"{{market}} {{other}}":       "{market} {other}",
		`{"a": {"b": {market}}}`:     `{"a": {"b": US}}`,
		"{} { market } P_{t−1} {{ {": "{} { market } P_{t−1} {{ {",
		"{market:>5} {1} {other}":    "{market:>5} {1} {other}",
	} {
		assert.Equal(t, want, p.Fill(template, vars, "see {target}"))
	}
}

func TestFill_CannotMultiplyItsInputWithoutBound(t *testing.T) {
	p := valid(t, "agents: [{id: a}]\nvariables: [{name: v}]\ntasks: [{id: t, agent_id: a, prompt_template: '"+strings.Repeat("{v}", 2000)+"'}]")
	_, err := p.Bind(research.Vars{"v": strings.Repeat("a", MaxValueLength)})
	require.ErrorContains(t, err, "larger than 32 MiB together")
	assert.Equal(t, "REPORTS, the reports above", p.Fill("{upstream_context}, {upstream_context}", nil, "REPORTS"))
}
