package main

import (
	"context"
	"slices"
	"time"
)

// committees starts many streaming runs at once.
var committees = benchCase{
	name: "committees",
	rows: []row{
		{"{committees} committees at once: wall time", "s", timesLess(5)},
		{"the same: CPU per run", "s", timesLess(5)},
		{"the same: peak memory", "MiB", timesLess(2)},
		{"the same: runs not live at the peak", "", none},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		if err := r.startWarm(ctx); err != nil {
			return nil, err
		}
		cost, err := r.committeesCost(ctx, r.committees)
		return []float64{cost.wall.Seconds(), cost.cpuSeconds / float64(r.committees), cost.peakMiB, float64(cost.notLive)}, err
	},
}

// crowd does the same with far more runs than the cores can keep up with.
var crowd = tenfold("crowd", "%s committees at once", 100,
	[]row{{"CPU per run", "ms", under(30)}, {"wall time", "s", under(40)}, {"peak memory", "MiB", under(600)}},
	func(ctx context.Context, r *rig, n int) ([]float64, error) {
		cost, err := r.committeesCost(ctx, n)
		return []float64{1000 * cost.cpuSeconds / float64(n), cost.wall.Seconds(), cost.peakMiB}, err
	})

type committeesCost struct {
	usage
	wall    time.Duration
	notLive int
}

func (r *rig) committeesCost(ctx context.Context, n int) (cost committeesCost, err error) {
	cpu, err := r.cpuOf(func() (err error) {
		cost.wall, err = r.runAll(ctx, committee, n)
		return err
	})
	if err != nil {
		return cost, err
	}
	if cost.usage, err = r.usage(); err != nil {
		return cost, err
	}
	calls, err := r.modelCalls(ctx)
	cost.cpuSeconds, cost.notLive = cpu, n-mostLive(calls)
	return cost, err
}

// mostLive is the most committees that were ever between their first model call and their last.
// A server that queues runs would otherwise seem to need little memory.
func mostLive(calls []modelCall) int {
	var starts, ends []float64
	for _, call := range calls {
		switch {
		case call.ID == "bull" && call.Turn == 1:
			starts = append(starts, call.Start)
		case call.ID == "chair" && call.Turn == 6:
			ends = append(ends, call.End)
		}
	}
	slices.Sort(starts)
	slices.Sort(ends)
	most := 0
	for i, start := range starts {
		ended, _ := slices.BinarySearch(ends, start)
		most = max(most, i+1-ended)
	}
	return most
}
