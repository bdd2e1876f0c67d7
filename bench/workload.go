package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"bullpen/internal/research"
)

// A workload is a team in the workloads folder, and the model calls that one run of it makes.
type workload struct {
	name  string
	calls int
}

var committee = workload{"committee", 24}

type presetFile struct {
	YAML string `json:"yaml"`
}

type runRequest struct {
	Preset string            `json:"preset_name"`
	Vars   map[string]string `json:"user_vars"`
}

type runState struct {
	ID, Status, Error string
	Completed         int `json:"completed_count"`
	Figures           research.Tally
	Usage             struct {
		Dollars float64 `json:"cost_usd"`
	}
}

func (r *rig) read(w workload) (string, error) {
	text, err := os.ReadFile(filepath.Join(r.workloads, w.name+".yaml"))
	return string(text), err
}

func (r *rig) savePreset(ctx context.Context, name, text string) error {
	return r.call(ctx, http.MethodPut, r.url+"/swarm/presets/"+name, presetFile{text}, nil)
}

// startWith starts a cold server that can run the workloads.
func (r *rig) startWith(ctx context.Context, workloads ...workload) error {
	if _, err := r.start(ctx); err != nil || !r.product.savesPresets {
		return err
	}
	for _, w := range workloads {
		text, err := r.read(w)
		if err != nil {
			return err
		}
		if err := r.savePreset(ctx, w.name, text); err != nil {
			return err
		}
	}
	return nil
}

// startWarm is startWith, followed by one committee run that is not measured.
func (r *rig) startWarm(ctx context.Context, others ...workload) error {
	if err := r.startWith(ctx, append(others, committee)...); err != nil {
		return err
	}
	if _, err := r.runAll(ctx, committee, 1); err != nil {
		return fmt.Errorf("warm up: %w", err)
	}
	return r.forgetModelCalls(ctx)
}

func (r *rig) submit(ctx context.Context, preset string) (id string, err error) {
	var run runState
	err = r.call(ctx, http.MethodPost, r.url+"/swarm/runs", runRequest{preset, map[string]string{"topic": "copper"}}, &run)
	return run.ID, err
}

// await polls until the run ends, and fails unless it ends with the wanted status.
func (r *rig) await(ctx context.Context, id, want string, every time.Duration) error {
	return r.poll(ctx, every, func() (bool, error) {
		var run runState
		if err := r.call(ctx, http.MethodGet, r.url+"/swarm/runs/"+id, nil, &run); err != nil {
			return false, err
		}
		switch run.Status {
		case want:
			if want == "completed" && r.product.savesPresets && run.Usage.Dollars == 0 {
				return false, fmt.Errorf("run %s cost nothing, so the spending caps were not at work", id)
			}
			return true, nil
		case "pending", "running":
			return false, nil
		}
		return false, fmt.Errorf("run %s is %s, not %s: %s", id, run.Status, want, run.Error)
	})
}

// completedCalls awaits a run's completion and returns the simulator's log.
func (r *rig) completedCalls(ctx context.Context, id string) ([]modelCall, error) {
	if err := r.await(ctx, id, "completed", pollOne); err != nil {
		return nil, err
	}
	return r.modelCalls(ctx)
}

// The status route is polled less often under load, where polling would be much of the load.
const (
	pollOne  = 20 * time.Millisecond
	pollMany = 250 * time.Millisecond
)

// runAll starts n runs at once and returns the time from the first request until the last has completed.
func (r *rig) runAll(ctx context.Context, w workload, n int) (time.Duration, error) {
	every := pollOne
	if n > 1 {
		every = pollMany
	}
	ids := make([]string, n)
	began := time.Now()
	var submissions errgroup.Group
	for i := range ids {
		submissions.Go(func() (err error) {
			ids[i], err = r.submit(ctx, w.name)
			return err
		})
	}
	if err := submissions.Wait(); err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := r.await(ctx, id, "completed", every); err != nil {
			return 0, err
		}
	}
	wall := time.Since(began)

	calls, err := r.modelCalls(ctx)
	if err == nil && len(calls) != n*w.calls {
		err = fmt.Errorf("%d runs of %s made %d model calls, not %d", n, w.name, len(calls), n*w.calls)
	}
	return wall, err
}

// wallTime is the whole of a case that times one run on a warm server, less an allowance for the model.
func wallTime(w workload, allowance time.Duration) func(context.Context, *rig) ([]float64, error) {
	return func(ctx context.Context, r *rig) ([]float64, error) {
		if err := r.startWarm(ctx, w); err != nil {
			return nil, err
		}
		wall, err := r.runAll(ctx, w, 1)
		return []float64{(wall - allowance).Seconds()}, err
	}
}
