package calculate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bullpen/internal/market"
	"bullpen/internal/quant"
	"bullpen/internal/tools"
)

const (
	maxLookback       = 500
	maxPatternSymbols = 20
)

// barLength reads an interval, and gives the most calendar days that one of its bars takes on average.
func barLength(text string) (market.Interval, float64, error) {
	interval, err := market.ParseInterval(text)
	days := map[market.Interval]float64{market.Daily: 1.6, market.Weekly: 7.5, market.Monthly: 31}[interval]
	if err != nil || days == 0 {
		return "", 0, fmt.Errorf("interval must be 1d, 1wk or 1mo, not %.20q", text)
	}
	return interval, days, nil
}

type indicatorArgs struct {
	Symbol   string `json:"symbol" jsonschema:"a symbol, or the id of evidence that holds prices, such as E3 or E3:AAPL"`
	Interval string `json:"interval,omitempty" jsonschema:"1d (default), 1wk or 1mo"`
	Lookback int    `json:"lookback,omitempty" role:"setting" jsonschema:"bars to use, 20 to 500; default 200"`
	Period
}

func indicatorsTool() tools.Tool {
	return newTool("technical_indicators", "A symbol's latest RSI, MACD, Bollinger bands, moving averages and ATR.", `{"symbol":"AAPL"}`,
		func(ctx context.Context, c *call, args *indicatorArgs) (answer, error) {
			args.Interval, args.Lookback = cmp.Or(args.Interval, "1d"), cmp.Or(args.Lookback, 200)
			interval, days, err := barLength(args.Interval)
			if err = cmp.Or(err, quant.CheckRange("lookback", args.Lookback, 20, maxLookback)); err != nil {
				return answer{}, err
			}
			s, err := c.one(ctx, priceQuery{Period: args.Period, names: []string{args.Symbol}, days: int(days*float64(args.Lookback)) + 30, interval: interval, latest: args.Lookback})
			if err != nil {
				return answer{}, err
			}
			indicators, err := quant.LatestIndicators(s)
			sample := quant.SampleOf(s.Dates)
			c.conventions.Method = "TA-Lib's definitions on the bars of the sample: Wilder's smoothing for RSI and ATR, averages seeded with a simple mean, MACD 12/26/9, bands of two population deviations over 20 bars. null means that the bars cannot give it. The latest week or month may be unfinished."
			return answer{summary: struct {
				Symbol      string           `json:"symbol"`
				Interval    string           `json:"interval"`
				LatestClose float64          `json:"latest_close"`
				LatestDate  quant.Date       `json:"latest_date"`
				Indicators  quant.Indicators `json:"indicators"`
				Sample      quant.Sample     `json:"sample"`
			}{s.Symbol, args.Interval, s.Close[len(s.Close)-1], sample.Last, indicators, sample}}, err
		})
}

type patternArgs struct {
	Symbols  []string `json:"symbols" jsonschema:"up to 20 symbols, or ids of evidence that holds prices"`
	Patterns string   `json:"patterns,omitempty" jsonschema:"all (default), or a comma list of peaks_valleys, candlestick, support_resistance, trend_slope, head_and_shoulders, double_top_bottom, triangle, broadening"`
	Window   int      `json:"window,omitempty" role:"setting" jsonschema:"bars on each side of a peak, and of the trend; default 10"`
	Interval string   `json:"interval,omitempty" jsonschema:"1d (default), 1wk or 1mo"`
	Period
}

type symbolPatterns struct {
	Sample quant.Sample `json:"sample"`
	quant.Patterns
}

func patternTool() tools.Tool {
	return newTool("pattern", "Find chart patterns, levels and trend, by default in about the last 250 bars.", `{"symbols":["AAPL"]}`,
		func(ctx context.Context, c *call, args *patternArgs) (answer, error) {
			args.Window = cmp.Or(args.Window, 10)
			kinds := strings.Fields(strings.ToLower(strings.ReplaceAll(args.Patterns, ",", " ")))
			if len(kinds) == 0 || len(kinds) == 1 && kinds[0] == "all" {
				kinds = quant.PatternKinds()
			}
			interval, days, err := barLength(args.Interval)
			if err != nil {
				return answer{}, err
			}
			series, err := c.prices(ctx, priceQuery{Period: args.Period, names: args.Symbols, days: int(days * 230), interval: interval, most: maxPatternSymbols})
			if err = cmp.Or(err, distinct(series)); err != nil {
				return answer{}, err
			}
			results := map[string]symbolPatterns{}
			for _, s := range series {
				found, err := quant.FindPatterns(s, kinds, args.Window)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return answer{}, err
				}
				results[s.Symbol] = symbolPatterns{quant.SampleOf(s.Dates), found}
			}
			c.conventions.Method = "A peak or valley is a close beyond all others within the window on both sides, so it is known only a window later. Prices within 3% are one level. Each list holds the latest ten. A pattern describes the past and is no forecast."
			return answer{
				summary: struct {
					Patterns []string `json:"patterns"`
					Window   int      `json:"window"`
				}{kinds, args.Window},
				detail: struct {
					Results map[string]symbolPatterns `json:"results"`
				}{results},
			}, nil
		})
}
