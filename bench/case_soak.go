package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// soak works many small runs, each with a team file of its own, evidence, figures and a viewer.
var soak = benchCase{
	name:     "soak",
	oursOnly: true,
	rows: []row{
		{"resident memory after 1,000 runs", "MiB", under(150)},
		{"the same after 10,000", "MiB", under(150)},
		{"growth in resident memory", "×", under(1.15)},
		{"goroutines after 1,000 runs", "goroutines", under(100)},
		{"goroutines gained by 10,000", "", none},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		if err := r.startAnalysts(ctx); err != nil {
			return nil, err
		}
		earlyMiB, early, err := r.soak(ctx, 0, 1000)
		if err != nil {
			return nil, err
		}
		lateMiB, late, err := r.soak(ctx, 1000, 10_000)
		return []float64{earlyMiB, lateMiB, lateMiB / earlyMiB, float64(early), float64(max(0, late-early))}, err
	},
}

func (r *rig) soak(ctx context.Context, from, to int) (residentMiB float64, goroutines int, err error) {
	runs, failing := errgroup.WithContext(ctx)
	runs.SetLimit(20)
	for n := from; n < to && failing.Err() == nil; n++ {
		runs.Go(func() error {
			_, err := r.runTeam(ctx, analystRoles+"tasks:\n"+studyTask(fmt.Sprint("t", n)), 1)
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		return 0, 0, err
	}
	used, err := r.usage()
	if err != nil {
		return 0, 0, err
	}
	goroutines, err = r.restingGoroutines(ctx)
	return used.residentMiB, goroutines, err
}

// restingGoroutines closes the idle connections, which have goroutines of their own, and takes the least of a second's counts.
func (r *rig) restingGoroutines(ctx context.Context) (least int, err error) {
	if err := r.call(ctx, http.MethodPost, r.simURL+"/_hangup", nil, nil); err != nil {
		return 0, err
	}
	r.client.CloseIdleConnections()
	for look := range 20 {
		time.Sleep(50 * time.Millisecond)
		metrics, err := r.fetch(ctx, http.MethodGet, r.url+"/metrics", nil)
		if err != nil {
			return 0, err
		}
		_, value, _ := strings.Cut(string(metrics), "\ngo_goroutines ")
		var count int
		if _, err := fmt.Sscan(value, &count); err != nil {
			return 0, fmt.Errorf("read go_goroutines: %w", err)
		}
		if look == 0 || count < least {
			least = count
		}
	}
	return least, nil
}
