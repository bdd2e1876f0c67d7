package research

import "math"

// Money is an amount in billionths of a US dollar, so that sums of token prices are exact.
type Money int64

// Dollars converts an amount in US dollars.
func Dollars(usd float64) Money { return Money(math.Round(usd * 1e9)) }

// USD is the amount in US dollars.
func (m Money) USD() float64 { return float64(m) / 1e9 }

// Usage is what one or more model calls consumed.
type Usage struct {
	InputTokens  int64 // cached tokens included
	CachedTokens int64
	OutputTokens int64 // hidden reasoning included
	Cost         Money // of the calls whose price is known
	// UnpricedCalls counts calls whose price is unknown. While it is above zero, Cost is only a floor.
	UnpricedCalls int64
	// EstimatedCalls counts calls for which the provider reported no usage.
	EstimatedCalls int64
	// AssumedCost is what the unpriced calls count for under the caps. It is never shown as a cost.
	AssumedCost Money
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		InputTokens:    u.InputTokens + other.InputTokens,
		CachedTokens:   u.CachedTokens + other.CachedTokens,
		OutputTokens:   u.OutputTokens + other.OutputTokens,
		Cost:           u.Cost + other.Cost,
		UnpricedCalls:  u.UnpricedCalls + other.UnpricedCalls,
		EstimatedCalls: u.EstimatedCalls + other.EstimatedCalls,
		AssumedCost:    u.AssumedCost + other.AssumedCost,
	}
}

// Minus is what u adds to an earlier reading.
func (u Usage) Minus(earlier Usage) Usage {
	return u.Plus(Usage{-earlier.InputTokens, -earlier.CachedTokens, -earlier.OutputTokens, -earlier.Cost, -earlier.UnpricedCalls, -earlier.EstimatedCalls, -earlier.AssumedCost})
}

// Tokens is input and output together, which is what token caps count.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Charged is what money caps count.
func (u Usage) Charged() Money { return u.Cost + u.AssumedCost }

// CostKnown reports whether Cost covers every call.
func (u Usage) CostKnown() bool { return u.UnpricedCalls == 0 }
