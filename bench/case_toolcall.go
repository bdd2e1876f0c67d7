package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

// toolCall times all that an agent's backtest costs the server, of which calculating is a small part.
var toolCall = benchCase{
	name:     "toolcall",
	oursOnly: true,
	rows: []row{
		{"CPU of a run that fetches 500 symbols and backtests them", "s", under(2.5)},
		{"CPU of each further backtest in it", "s", under(0.75)},
		{"peak memory", "MiB", under(750)},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		const further = 3
		if _, err := r.start(ctx); err != nil {
			return nil, err
		}
		symbols, err := r.importRandomPrices(ctx, 500)
		if err != nil {
			return nil, err
		}
		one, err := r.backtestsCPU(ctx, symbols, 1)
		if err != nil {
			return nil, err
		}
		// The first run also paid for growing the heap, so it is no base for the difference.
		again, err := r.backtestsCPU(ctx, symbols, 1)
		if err != nil {
			return nil, err
		}
		several, err := r.backtestsCPU(ctx, symbols, 1+further)
		if err != nil {
			return nil, err
		}
		used, err := r.usage()
		return []float64{one, (several - again) / further, used.peakMiB}, err
	},
}

func (r *rig) importRandomPrices(ctx context.Context, count int) (symbols []string, err error) {
	for _, s := range randomPrices(count) {
		file := []byte("date,open,high,low,close,volume\n")
		for t, date := range s.Dates {
			first, last := s.Open[t], s.Close[t]
			file = fmt.Appendf(file, "%s,%.4f,%.4f,%.4f,%.4f,%d\n", date, first, max(first, last), min(first, last), last, 1_000_000+t)
		}
		if err := r.call(ctx, http.MethodPost, r.url+"/data/prices/"+s.Symbol, file, nil); err != nil {
			return nil, err
		}
		symbols = append(symbols, s.Symbol)
	}
	return symbols, nil
}

// backtestsCPU runs one task that tries so many signals on the same symbols.
func (r *rig) backtestsCPU(ctx context.Context, symbols []string, tries int) (float64, error) {
	name, script := fmt.Sprint("backtests", tries), []byte("[")
	for try := range tries {
		script = fmt.Appendf(script, `{"tool": "backtest", "args": {"symbols": ["%s"], "start_date": "2015-01-01", "end_date": "2024-08-30",
			"signal": "rank(close / lag(close, %d))", "long_top": 0.1, "short_bottom": 0.1, "rebalance": "weekly"}},`, strings.Join(symbols, `","`), 60+try)
	}
	script = append(script, `{"text": "Momentum earned nothing on these prices once its costs were paid, as random prices should show."}]`...)
	if err := r.call(ctx, http.MethodPost, r.simURL+"/_script/"+name, script, nil); err != nil {
		return 0, err
	}
	team := strings.NewReplacer("name: instant", "name: "+name, "write_file", "backtest", "turns=1", "script="+name).Replace(instantTeam)
	before, err := r.usage()
	if err != nil {
		return 0, err
	}
	var run runState
	if err := r.call(ctx, http.MethodPost, r.url+"/swarm/runs", map[string]string{"yaml": team}, &run); err != nil {
		return 0, err
	}
	if err := r.await(ctx, run.ID, "completed", pollMany); err != nil {
		return 0, err
	}
	after, err := r.usage()
	if err != nil {
		return 0, err
	}
	// The prices are the first piece of evidence, and only a backtest that succeeded adds another.
	err = r.call(ctx, http.MethodGet, fmt.Sprint(r.url, "/swarm/runs/", run.ID, "/evidence/E", 1+tries), nil, nil)
	return after.cpuSeconds - before.cpuSeconds, err
}
