package llm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/research"
)

func TestSpec_AssumesAPriceOnlyWhereSomebodyBills(t *testing.T) {
	for address, billed := range map[string]bool{
		"https://api.mistral.ai/v1": true, "https://gateway.example.com/v1": true, "https://203.0.113.7/v1": true,
		"http://localhost:1234/v1": false, "http://[::1]:1234/v1": false, "http://192.168.1.9:1234/v1": false,
		"http://host.docker.internal:1234/v1": false, "http://gpu.example.com:11434/v1": false,
		"http://0.0.0.0:8000/v1": false, "http://gpu.lan:8000/v1": false, "http://llm.localhost:8000/v1": false, "http://gpu.home.arpa/v1": false,
	} {
		model, err := NewProviders(Settings{}).ModelAt(Provider{Name: "p", BaseURL: address}, "unlisted")
		require.NoError(t, err)
		assert.Equal(t, billed, model.Spec().Assumed != nil, address)
	}
}

func TestSpec_AReportedCostBoundsThePriceOfLaterCalls(t *testing.T) {
	actual := &Price{Input: 15, Output: 75}
	server := newStub(t, stream(text("Hello")+finish("stop")+event(`{"usage":{"prompt_tokens":1000,"completion_tokens":100,"cost":0.0225}}`)+done))
	model := server.model(t, "openrouter", "new/unlisted")
	assert.Equal(t, &AssumedPrice, model.Spec().Assumed)

	_, _, err := ask(t, model)
	require.NoError(t, err)
	for _, next := range []research.Usage{{InputTokens: 50_000, OutputTokens: 10}, {InputTokens: 10, OutputTokens: 8000}} {
		counted := model.Spec().Priced(next).Charged()
		assert.GreaterOrEqual(t, counted, actual.Cost(next))
		assert.Less(t, counted, 3*actual.Cost(next))
	}
}
