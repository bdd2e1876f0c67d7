package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// events times each model reply that calls a tool until its tool_call event reaches a viewer.
var events = benchCase{
	name:     "events",
	oursOnly: true,
	rows: []row{
		{"model reply to event on the stream: median", "ms", under(20)},
		{"the same: slowest of 20", "ms", under(20)},
	},
	trial: func(ctx context.Context, r *rig) ([]float64, error) {
		const toolCalls = 20
		if err := r.startWarm(ctx); err != nil {
			return nil, err
		}
		id, err := r.submit(ctx, committee.name)
		if err != nil {
			return nil, err
		}
		arrivals, err := r.toolCallArrivals(ctx, id)
		if err != nil {
			return nil, err
		}
		calls, err := r.completedCalls(ctx, id)
		if err != nil {
			return nil, err
		}
		var delays []float64
		for _, call := range calls {
			if times := arrivals[call.ID]; call.Turn <= len(times) {
				delays = append(delays, times[call.Turn-1]-call.End)
			}
		}
		if len(delays) != toolCalls {
			return nil, fmt.Errorf("the stream had %d tool_call events, not %d", len(delays), toolCalls)
		}
		return []float64{median(delays), slices.Max(delays)}, nil
	},
}

// toolCallArrivals follows the run's stream to its end and returns, by agent, when each tool_call came.
func (r *rig) toolCallArrivals(ctx context.Context, id string) (map[string][]float64, error) {
	stream, err := r.open(ctx, http.MethodGet, r.url+"/swarm/runs/"+id+"/events", nil)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	arrivals := map[string][]float64{}
	lines := bufio.NewScanner(stream)
	for lines.Scan() {
		data, ok := strings.CutPrefix(lines.Text(), "data:")
		if !ok {
			continue
		}
		var event struct {
			Type  string `json:"type"`
			Agent string `json:"agent_id"`
		}
		if err := json.Unmarshal([]byte(data), &event); err != nil {
			return nil, fmt.Errorf("read event %s: %w", data, err)
		}
		if event.Type == "tool_call" {
			arrivals[event.Agent] = append(arrivals[event.Agent], now())
		}
	}
	return arrivals, lines.Err()
}
