package main

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/research"
	"bullpen/web/api"
)

func TestAsk_ShowsTheTeamAndRunsOnlyWhenNothingIsMissing(t *testing.T) {
	in := install(t, nil)
	unsure := in.run("ask", "continue")
	assert.Equal(t, exitBadInput, unsure.code)
	assert.Contains(t, unsure.stderr, "could take it: analyst")

	const question = "What is the supply outlook for copper?"
	incomplete := in.run("ask", question)
	assert.Equal(t, exitBadInput, incomplete.code)
	assert.Contains(t, incomplete.stderr, "Team: commodity_research_team")
	assert.Contains(t, incomplete.stderr, "commodity = copper")
	assert.Contains(t, incomplete.stderr, "--var horizon=")

	var first, second api.Run
	done := in.run("ask", question, "--var", "horizon=a year", "--rehearse", "--json")
	require.NoError(t, json.Unmarshal([]byte(done.stdout), &first), done.stderr)
	assert.Equal(t, research.Vars{"commodity": "copper", "horizon": "a year"}, first.UserVars)
	assert.Equal(t, new(question), first.Question)

	done = in.run("ask", "--follow-up", first.ID, "--json", "And", "zinc?")
	require.NoError(t, json.Unmarshal([]byte(done.stdout), &second), done.stderr)
	assert.Equal(t, &first.ID, second.FollowsUp)
}

func TestAsk_InATerminalAsksForWhatIsMissingAndForLeave(t *testing.T) {
	for typed, want := range map[string]research.Vars{"\na year\n\n": {"horizon": "a year"}, "a year\nn\n": nil, "a year\n": nil} {
		talk := interview{&console{ctx: t.Context(), stderr: t.Output()}, bufio.NewScanner(strings.NewReader(typed))}
		vars, err := talk.settleValues(api.Routing{PresetName: new("team"), AutoVariables: research.Vars{}, Missing: []string{"horizon"}}, nil)
		assert.Equal(t, want, vars)
		assert.Equal(t, want == nil, err != nil)
	}
}

func TestRefusals_SayWhatToTypeNext(t *testing.T) {
	in := install(t, nil)
	for command, advice := range map[string]string{
		"run investment_commitee":                   `did you mean "investment_committee"?`,
		"run investment_committee --var target=ABC": "--var market=…  Where it trades",
		"data import prices.csv":                    "see bullpen data import --help",
		"lsit":                                      "see bullpen --help",
	} {
		refused := in.run(strings.Fields(command)...)
		assert.Equal(t, exitBadInput, refused.code, command)
		assert.Contains(t, refused.stderr, advice)
	}
}
