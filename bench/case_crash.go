package main

import (
	"context"
	"fmt"
)

// crash kills the server in mid-run and starts it again at once.
var crash = benchCase{
	name: "crash",
	rows: []row{
		{"after kill -9: restart to the next model call", "ms", under(1000)},
		{"the same: finished calls paid twice", "", none},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		const killAt = 20 // calls
		team := workload{"resume", 32}
		if err := r.startWith(ctx, team); err != nil {
			return nil, err
		}
		id, err := r.submit(ctx, team.name)
		if err != nil {
			return nil, err
		}
		before, err := r.awaitModelCalls(ctx, func(calls []modelCall) bool { return len(calls) >= killAt })
		if err != nil {
			return nil, err
		}
		r.server.kill()
		restarted := now()
		if _, err := r.start(ctx); err != nil {
			return nil, err
		}
		calls, err := r.completedCalls(ctx, id)
		if err != nil {
			return nil, err
		}
		distinct, repeated := countFinished(calls)
		if distinct != team.calls || len(calls) == len(before) {
			return nil, fmt.Errorf("the run finished %d of its %d model calls, %d of them begun before the kill", distinct, team.calls, len(before))
		}
		return []float64{calls[len(before)].Start - restarted, float64(repeated)}, nil
	},
}

// countFinished counts the steps that the model answered in full, and the times it answered one again.
func countFinished(calls []modelCall) (distinct, repeated int) {
	seen := map[modelCall]bool{}
	for _, call := range calls {
		if call.Outcome != "ok" {
			continue
		}
		step := modelCall{ID: call.ID, Turn: call.Turn}
		if seen[step] {
			repeated++
		}
		seen[step] = true
	}
	return len(seen), repeated
}
