package llm

import (
	"math"
	"math/bits"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"bullpen/internal/research"
)

// Cost prices a usage's tokens. A nil Price costs nothing: the caller must mark it as unknown.
func (p *Price) Cost(usage research.Usage) research.Money {
	if p == nil {
		return 0
	}
	fresh := usage.InputTokens - usage.CachedTokens
	return research.Dollars((float64(fresh)*p.Input + float64(usage.CachedTokens)*p.CachedInput + float64(usage.OutputTokens)*p.Output) / 1e6)
}

// usage is what the provider reported, or else an estimate from what was sent and received.
func (a *answer) usage(request Request, spec Spec) research.Usage {
	reported := gjson.ParseBytes(a.reportedUsage)
	count := func(paths ...string) (most int64) {
		const absurd = 1 << 31 // keeps sums and prices from overflowing
		for _, path := range paths {
			most = max(most, min(reported.Get(path).Int(), absurd))
		}
		return most
	}
	usage := research.Usage{InputTokens: count("prompt_tokens", "input_tokens"), OutputTokens: count("completion_tokens", "output_tokens")}
	if usage.InputTokens == 0 {
		usage.InputTokens, usage.EstimatedCalls = EstimateTokens(request), 1
	} else {
		// Gemini and xAI count thinking in the total only.
		usage.OutputTokens = max(usage.OutputTokens, count("total_tokens")-usage.InputTokens)
		cached := count("prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens")
		usage.CachedTokens = min(max(cached, a.cachedElsewhere), usage.InputTokens)
	}
	if usage.OutputTokens == 0 {
		if usage.OutputTokens = a.estimateOutput(request.MaxOutputTokens); usage.OutputTokens > 0 {
			usage.EstimatedCalls = 1
		}
	}

	if cost, found := reportedCost(reported); found {
		usage.Cost = cost
		return usage
	}
	return spec.Priced(usage)
}

func reportedCost(usage gjson.Result) (research.Money, bool) {
	const ticksInDollar, absurd = 1e10, 1e6
	var dollars float64
	if cost := usage.Get("cost"); cost.Type == gjson.Number {
		dollars = cost.Num
		if usage.Get("is_byok").Bool() { // OpenRouter's figure is then only its fee.
			dollars += usage.Get("cost_details.upstream_inference_cost").Num
		}
	} else if ticks := usage.Get("cost_in_usd_ticks"); ticks.Type == gjson.Number {
		dollars = ticks.Num / ticksInDollar
	} else {
		return 0, false
	}
	if dollars < 0 || dollars > absurd || math.IsNaN(dollars) {
		return 0, false
	}
	return research.Dollars(dollars), true
}

func (a *answer) estimateOutput(bound int64) int64 {
	weight := weigh(a.text.all) + max(weigh(a.reasoning), weigh(a.reasoningContent))
	for _, call := range a.calls {
		weight += weigh(call.name) + weigh(call.arguments)
	}
	tokens := (weight + tokenWeight - 1) / tokenWeight
	if bound > 0 {
		return min(tokens, bound)
	}
	return tokens
}

// EstimateTokens guesses the input tokens of a request, on the high side.
func EstimateTokens(request Request) int64 {
	const framing = 8 // of a message, a call or a tool
	var weight int64
	request.eachText(func(text string) { weight += weigh(text) + framing*tokenWeight })
	return weight / tokenWeight
}

// TokensIn is the same guess for one text.
func TokensIn(text string) int { return int((weigh(text) + tokenWeight - 1) / tokenWeight) }

// BytesWithin is the length of the longest start of text that is guessed at no more than so many tokens.
func BytesWithin(text string, tokens int) int {
	left := tokens * tokenWeight
	for i := range len(text) {
		if left -= int(byteWeights[text[i]]); left < 0 {
			return i
		}
	}
	return len(text)
}

func (r Request) eachText(visit func(string)) {
	for _, tool := range r.Tools {
		visit(tool.Name)
		visit(tool.Description)
		visit(string(tool.Parameters))
	}
	for _, message := range r.Messages {
		visit(message.Content)
		if len(message.Private) > 0 {
			visit(string(message.Private))
		}
		for _, call := range message.ToolCalls {
			visit(call.Name)
			visit(call.ID)
			visit(call.Arguments)
		}
	}
}

func (r Request) size() (bytes int64) {
	r.eachText(func(text string) { bytes += int64(len(text)) })
	return bytes
}

const tokenWeight = 16

// byteWeights is what a byte costs, in sixteenths of a token. Tokenizers take about four letters
// at a time, but digits and marks nearly one by one, and a Chinese character (three bytes) whole.
var byteWeights = func() (weights [256]uint8) {
	for b := range weights {
		switch {
		case b >= 0x80:
			weights[b] = 7
		case b == ' ' || b|0x20 >= 'a' && b|0x20 <= 'z':
			weights[b] = 5
		default:
			weights[b] = 14
		}
	}
	return weights
}()

func weigh[Text string | []byte](text Text) (weight int64) {
	for i := range len(text) {
		weight += int64(byteWeights[text[i]])
	}
	return weight
}

const bytesInLongToken = 5

// fewestTokens is a count that no tokenizer gets under: one for a word, one for three Chinese
// characters, and never more than one for five bytes.
func fewestTokens(request Request) int64 {
	var words, wide, size int64
	count := func(text string) {
		size += int64(len(text))
		inWord := false
		for _, r := range text {
			const firstWide = 0x2E80
			letter := r < firstWide && (r >= 0x80 || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z')
			if letter && !inWord {
				words++
			}
			if inWord = letter; r >= firstWide {
				wide++
			}
		}
	}
	for _, tool := range request.Tools {
		count(tool.Description)
	}
	for _, message := range request.Messages {
		count(message.Content)
		for _, call := range message.ToolCalls {
			count(call.Arguments)
		}
	}
	return min(words+wide/3, size/bytesInLongToken)
}

// promptCut detects a server that dropped part of the prompt to fit its window and said nothing.
// The only sign is that it counts fewer tokens than the prompt can have had.
func (m *remoteModel) promptCut(answer *answer, request Request, usage research.Usage) *Error {
	const smallestWindow = 2048
	read := usage.InputTokens
	// Ollama drops whole messages, so it may read very little. Others fill most of their window,
	// and a tiny count from them is careless accounting.
	ollama := answer.fromOllama || m.server.kind.ID == kindOllama
	if !ollama && (!m.server.kind.mayCutPrompt || read <= smallestWindow/2 || usage.CachedTokens > 0) {
		return nil
	}
	if read >= request.size()/bytesInLongToken*9/10 {
		return nil // the usual case, which needs no count of words
	}
	fewest := fewestTokens(request)
	if read >= fewest*9/10 || fewest <= smallestWindow || read <= smallestWindow/2 && fewest <= 2*smallestWindow {
		return nil
	}
	failure := m.server.fail(ErrOverflow,
		"the server cut the prompt without saying so: it read "+humanize.Comma(read)+" tokens of at least "+humanize.Comma(fewest),
		"Raise the server's context length (for Ollama, set OLLAMA_CONTEXT_LENGTH or num_ctx), and enter it as the model's window on the Settings page.")
	failure.window = max(int64(1)<<bits.Len64(uint64(read-1)), 2*smallestWindow) //nolint:gosec // read is positive.
	return failure
}
