package main

import (
	"context"
	"time"
)

// startUp times a first start, which also creates the store.
var startUp = benchCase{
	name: "start",
	rows: []row{
		{"start to first answer", "ms", timesLess(5)},
		{"idle memory", "MiB", timesLess(3)},
		{"the same, without the pages of program files", "MiB", timesLess(3)},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		took, err := r.start(ctx)
		if err != nil {
			return nil, err
		}
		time.Sleep(2 * time.Second) // Count whatever it loads after its first answer.
		idle, err := r.usage()
		return []float64{milliseconds(took), idle.residentMiB, idle.anonymousMiB}, err
	},
}
