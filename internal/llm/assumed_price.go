package llm

import (
	"net/netip"
	"net/url"
	"path"
	"slices"

	"bullpen/internal/research"
)

// AssumedPrice is what the spending caps take a hosted model with no known price to cost: as much as a top model does.
var AssumedPrice = Price{Input: 5, CachedInput: 0.5, Output: 25}

// Priced gives one call's tokens their cost or, where that is unknown, what the caps count in its place.
func (s Spec) Priced(usage research.Usage) research.Usage {
	if usage.Cost = s.Price.Cost(usage); s.Price == nil {
		usage.UnpricedCalls, usage.AssumedCost = 1, s.Assumed.Cost(usage)
	}
	return usage
}

// bills reports whether somebody may charge for the provider's calls. Nobody does for a server of the user's own.
func (e *endpoint) bills() bool {
	if e.kind.ID != KindCustom {
		return e.kind.NeedsKey
	}
	host := (&url.URL{Host: e.host}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	return !slices.Contains([]string{"", ".local", ".localhost", ".internal", ".lan", ".arpa"}, path.Ext(host))
}

// learnPrice bounds an unlisted model's price by a cost that its provider reported. Output is never
// cheaper than input, nor more than ten times as dear.
func (m *remoteModel) learnPrice(usage research.Usage) {
	if m.listed.Price != nil || !usage.CostKnown() || usage.OutputTokens == 0 {
		return
	}
	const mostDearer = 10
	perMillion := usage.Cost.USD() * 1e6
	input := perMillion / float64(usage.Tokens())
	output := min(input*mostDearer, perMillion/float64(usage.OutputTokens))
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.reported != nil {
		input, output = max(input, m.reported.Input), max(output, m.reported.Output)
	}
	m.reported = &Price{Input: input, CachedInput: input, Output: output}
}
