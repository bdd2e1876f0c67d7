package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// events has one viewer.
var events = benchCase{
	name:     "events",
	oursOnly: true,
	rows: []row{
		{"model reply to event on the stream: median", "ms", under(20)},
		{"the same: slowest of 20", "ms", under(20)},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		if err := r.startWarm(ctx); err != nil {
			return nil, err
		}
		_, delays, err := r.watchCommittee(ctx, 1, r.toolCallDelays)
		if err != nil {
			return nil, err
		}
		return []float64{median(delays), slices.Max(delays)}, nil
	},
}

// viewers follow one committee on the API's stream. The client reads all their streams, on the same cores.
var viewers = tenfold("viewers", "%s viewers of a run's events", 50,
	[]row{{"CPU for each viewer", "ms", under(5)}, {"model reply to event, median", "ms", under(20)}},
	func(ctx context.Context, r *rig, count int) ([]float64, error) {
		return r.viewersCost(ctx, count, r.toolCallDelays)
	})

// pageViewers have its page open. All but a few are told to come back in a second.
var pageViewers = tenfold("pageviewers", "%s viewers of a run's page", 50,
	[]row{{"CPU for each viewer", "ms", under(10)}, {"last model reply to the finished page, median", "ms", under(1500)}},
	func(ctx context.Context, r *rig, count int) ([]float64, error) {
		return r.viewersCost(ctx, count, r.pageDelay)
	})

// A viewer follows a run to its end. It returns the function that finds its delays in the simulator's log.
type viewer func(ctx context.Context, id string) (delays func([]modelCall) ([]float64, error), err error)

// viewersCost is the milliseconds of CPU for each viewer, the run's own included, and their median delay.
func (r *rig) viewersCost(ctx context.Context, count int, watch viewer) ([]float64, error) {
	cpu, delays, err := r.watchCommittee(ctx, count, watch)
	if err != nil {
		return nil, err
	}
	return []float64{1000 * cpu / float64(count), median(delays)}, nil
}

func (r *rig) watchCommittee(ctx context.Context, count int, watch viewer) (cpu float64, delays []float64, err error) {
	var calls []modelCall
	seen := make([]func([]modelCall) ([]float64, error), count)
	cpu, err = r.cpuOf(func() error {
		id, err := r.submit(ctx, committee.name)
		if err != nil {
			return err
		}
		var all errgroup.Group
		for i := range seen {
			all.Go(func() (err error) {
				seen[i], err = watch(ctx, id)
				return err
			})
		}
		if err = all.Wait(); err == nil {
			calls, err = r.completedCalls(ctx, id)
		}
		return err
	})
	if err != nil {
		return 0, nil, err
	}
	for _, find := range seen {
		own, err := find(calls)
		if err != nil {
			return 0, nil, err
		}
		delays = append(delays, own...)
	}
	return cpu, delays, nil
}

// eachLine reads a stream to its end.
func (r *rig) eachLine(ctx context.Context, path string, read func(line string)) error {
	stream, err := r.open(ctx, http.MethodGet, r.url+path, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		read(lines.Text())
	}
	return lines.Err()
}

// toolCallDelays times each of a committee's replies that calls a tool, until its event arrives.
func (r *rig) toolCallDelays(ctx context.Context, id string) (func([]modelCall) ([]float64, error), error) {
	const toolCalls = 20
	arrivals := map[string][]float64{} // by agent
	err := r.eachLine(ctx, "/swarm/runs/"+id+"/events", func(line string) {
		if rest, found := strings.CutPrefix(line, `data: {"type":"tool_call","agent_id":"`); found {
			agent, _, _ := strings.Cut(rest, `"`)
			arrivals[agent] = append(arrivals[agent], now())
		}
	})
	return func(calls []modelCall) (delays []float64, err error) {
		for _, call := range calls {
			if times := arrivals[call.ID]; call.Turn <= len(times) {
				delays = append(delays, times[call.Turn-1]-call.End)
			}
		}
		if len(delays) != toolCalls {
			err = fmt.Errorf("the stream had %d tool_call events, not %d", len(delays), toolCalls)
		}
		return delays, err
	}, err
}

// pageDelay connects again when the stream says to, as a browser does, and times the run's end.
func (r *rig) pageDelay(ctx context.Context, id string) (func([]modelCall) ([]float64, error), error) {
	var finished float64
	for retry := 0; finished == 0; {
		time.Sleep(time.Duration(retry) * time.Millisecond)
		retry = 0
		err := r.eachLine(ctx, "/runs/"+id+"/live", func(line string) {
			if after, found := strings.CutPrefix(line, "retry: "); found {
				retry, _ = strconv.Atoi(after) // A bad one is 0, and refused below.
			} else if line == "event: done" {
				finished = now()
			}
		})
		if err != nil || retry == 0 {
			return nil, errors.Join(err, errors.New("the page's stream did not say when to come back"))
		}
	}
	return func(calls []modelCall) ([]float64, error) { return []float64{finished - calls[len(calls)-1].End}, nil }, nil
}
