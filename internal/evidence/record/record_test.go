package record_test

import (
	"errors"
	"math"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/evidence/record"
	"bullpen/internal/market"
	"bullpen/internal/research"
)

// weekdays gives bars from Monday 2 March 2026, each opening at the close before it.
func weekdays(open float64, closes ...float64) (series market.Series) {
	for i, last := range closes {
		series.Bars = append(series.Bars, market.Bar{Date: market.AddDays("2026-03-02", i+i/5*2), Open: open, Close: last, AdjClose: math.NaN()})
		open = last
	}
	return series
}

func from(stock, benchmark market.Series) record.Bars {
	return func(symbol market.Symbol, _, _ string) (market.Series, error) {
		if symbol.Code != "SPY" {
			return stock, nil
		}
		if len(benchmark.Bars) == 0 {
			return benchmark, errors.New("offline")
		}
		return benchmark, nil
	}
}

// newYork is a moment in March 2026.
func newYork(day, hour int) time.Time {
	zone, _ := time.LoadLocation("America/New_York")
	return time.Date(2026, 3, day, hour, 0, 0, 0, zone)
}

func fiveDayCall(made time.Time) research.RecordedCall {
	return research.RecordedCall{
		Verdict: research.Verdict{Symbol: "ACME", State: "BUY", Stance: research.StanceLong, Horizon: 5}, MadeAt: made, Status: research.CallOpen,
	}
}

var (
	acme = weekdays(100, 102, 104, 103, 106, 110, 121, 125)
	spy  = weekdays(500, 500, 501, 502, 505, 510, 515, 520)
)

func TestSettle_AFiveDayCallStaysOpenUntilFiveFinalClosesExist(t *testing.T) {
	call := fiveDayCall(newYork(2, 8))
	for _, now := range []time.Time{newYork(3, 18), newYork(5, 18), newYork(6, 15)} { // on Friday at three, the fifth bar is still moving
		open, due := record.Settle(call, now, from(acme, spy))
		require.Equal(t, research.CallOpen, open.Status, now)
		require.True(t, due.After(now))
	}
	late, _ := record.Settle(call, newYork(9, 18), from(weekdays(100, 102, 104, 103, 106), spy))
	require.Equal(t, "4 of 5 final closes so far", late.Note)

	settled, _ := record.Settle(late, newYork(6, 18), from(acme, spy))
	require.Equal(t, research.CallSettled, settled.Status)
	assert.Empty(t, settled.Note)
	assert.Equal(t, []string{"2026-03-02", "2026-03-06", "SPY"}, []string{settled.Score.From, settled.Score.To, settled.Score.Benchmark})
	assert.InDelta(t, 0.10-0.02, settled.Excess(), 1e-9)
	settled.Stance = research.StanceShort
	assert.InDelta(t, -0.08, settled.Excess(), 1e-9)
}

func TestSettle_StartsAtTheFirstPriceAfterTheReport(t *testing.T) {
	during, pastDated := fiveDayCall(newYork(2, 11)), fiveDayCall(newYork(20, 11))
	pastDated.AsOf = "2026-03-02"
	for _, call := range []research.RecordedCall{during, pastDated} {
		settled, _ := record.Settle(call, newYork(20, 12), from(acme, spy))
		assert.Equal(t, "2026-03-03", settled.Score.From)
		assert.InDelta(t, 121.0/102-1, settled.Score.Return, 1e-9)
	}
}

func TestSettle_UsesEachMarketsOwnHoursAndBenchmark(t *testing.T) {
	beforeNewYorkOpens := newYork(2, 6) // Asia's day is over, and London's has begun
	for symbol, want := range map[string][2]string{
		"ACME": {"2026-03-02", "SPY"}, "SPY": {"2026-03-02", ""}, "0700.HK": {"2026-03-03", "2800.HK"}, "600519.SH": {"2026-03-03", "000300.SH"},
		"OCDO.L": {"2026-03-03", "^FTSE"}, "ETH-USDT": {"2026-03-03", "BTC-USDT"}, "BTC-USDT": {"2026-03-03", ""},
	} {
		call := fiveDayCall(beforeNewYorkOpens)
		call.Symbol = symbol
		settled, _ := record.Settle(call, newYork(20, 12), from(acme, spy))
		assert.Equal(t, want, [2]string{settled.Score.From, settled.Score.Benchmark}, symbol)
	}
}

func TestSettle_ScoresASplitOnlyWhenItIsAdjusted(t *testing.T) {
	split := weekdays(100, 100, 100, 50, 50, 55)
	open, _ := record.Settle(fiveDayCall(newYork(2, 8)), newYork(20, 12), from(split, spy))
	require.Equal(t, research.CallOpen, open.Status)
	require.Contains(t, open.Note, "unadjusted split")

	for i, adjusted := range []float64{50, 50, 50, 50, 55} {
		split.Bars[i].AdjClose = adjusted
	}
	settled, _ := record.Settle(open, newYork(20, 12), from(split, spy))
	require.InDelta(t, 0.10, settled.Score.Return, 1e-9)
}

func TestSettle_SaysWhatIsMissing(t *testing.T) {
	call := fiveDayCall(newYork(2, 8))
	open, _ := record.Settle(call, newYork(20, 12), from(acme, market.Series{}))
	assert.Equal(t, research.CallOpen, open.Status)
	assert.Equal(t, "no prices for the benchmark SPY: offline", open.Note)

	call.AsOf = "2026-01-05"
	open, _ = record.Settle(call, newYork(20, 12), from(acme, spy))
	assert.Equal(t, "ACME has no prices between 2026-01-05 and 2026-03-02", open.Note)

	call.Symbol = "the market"
	unscored, _ := record.Settle(call, newYork(20, 12), from(acme, spy))
	assert.Equal(t, research.CallUnscored, unscored.Status)
}

func TestSum_CountsOverlappingCallsOnce(t *testing.T) {
	settled := func(run, symbol, from, to string, gain float64) research.RecordedCall {
		return research.RecordedCall{
			RunID: run, Verdict: research.Verdict{Symbol: symbol, State: "BUY", Stance: research.StanceLong}, Status: research.CallSettled,
			Score: research.Score{From: from, To: to, Return: gain}, Cost: 30, CostKnown: true, Figures: research.Tally{Observed: 3, Unsupported: 1},
		}
	}
	calls := []research.RecordedCall{
		settled("a", "AAPL", "2026-03-02", "2026-03-06", 0.04),
		settled("b", "AAPL.US", "2026-03-03", "2026-03-09", 0.05),
		settled("c", "AAPL", "2026-03-09", "2026-03-13", -0.01),
		settled("c", "MSFT", "2026-03-09", "2026-03-13", 0.03),
	}
	var book record.Book
	for i, call := range calls {
		call.ID = int64(i + 1)
		book.Put(call)
	}
	sums, newest := book.Sum(record.Filter{By: record.BySymbol}, 2)
	s := sums.Total
	assert.Equal(t, []int64{4, 3}, newest)
	assert.Equal(t, []int{4, 3, 2}, []int{s.Settled, s.Sample, s.Hits})
	assert.InDelta(t, 0.02, s.Excess, 1e-9)
	assert.Equal(t, research.Tally{Observed: 9, Unsupported: 3}, s.Figures)
	assert.Equal(t, research.Money(30), s.Cost)
	assert.Len(t, sums.Groups, 2)
}

func TestHitRate_IsTheWilsonInterval(t *testing.T) {
	rate, low, high := record.Summary{Sample: 10, Hits: 8}.HitRate()
	assert.InDeltaSlice(t, []float64{0.8, 0.4902, 0.9433}, []float64{rate, low, high}, 1e-4)
}
