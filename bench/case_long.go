package main

import (
	"context"
	"fmt"
	"net/http"
)

// manyTurns is one task that fetches prices, calculates and takes notes. Each call carries the whole
// conversation, which a window of a million tokens never cuts, so the cost is set against the bytes sent.
var manyTurns = tenfold("turns", "a task of %s turns", 20,
	[]row{{"CPU for each MB sent to the model", "ms", under(150)}, {"CPU for each turn", "ms", under(10)}},
	func(ctx context.Context, r *rig, turns int) ([]float64, error) {
		if err := r.call(ctx, http.MethodPost, r.url+"/settings/prices?window=1000000&model="+pricedModel, nil, nil); err != nil {
			return nil, err
		}
		symbols, err := r.importRandomPrices(ctx, 5)
		if err != nil {
			return nil, err
		}
		var steps []step
		for turn := range turns - 2 {
			year, month := 2015+turn/24, 1+turn/2%12
			steps = append(steps, []step{
				{Tool: "get_market_data", Args: object{
					"codes": []string{symbols[turn%len(symbols)]}, "start_date": fmt.Sprintf("%d-%02d-01", year, month), "end_date": fmt.Sprintf("%d-%02d-01", year+1, month),
				}},
				{Tool: "write_file", Args: object{"path": fmt.Sprintf("notes-%d.md", turn), "content": citedReport(500)}},
			}[turn%2])
		}
		if err := r.script(ctx, "long", append(steps, writing(citedReport(5000))...)...); err != nil {
			return nil, err
		}
		team := `agents: [{id: long, system_prompt: You are an analyst., tools: [get_market_data, write_file], max_iterations: 1000, timeout_seconds: 600}]
tasks: [{id: long, agent_id: long, prompt_template: "Dig in. [[sim id=long script=long]]"}]`
		cpu, err := r.teamCPU(ctx, team, 1, 1)
		if err != nil {
			return nil, err
		}
		calls, err := r.modelCalls(ctx)
		sent := 0
		for _, call := range calls {
			sent += call.Bytes
		}
		if err == nil && (len(calls) != turns || calls[turns-1].Bytes < 2000*turns) {
			err = fmt.Errorf("want %d calls that carry their prices, got %d of %d bytes in all", turns, len(calls), sent)
		}
		return []float64{cpu[0] / (float64(sent) / 1e6), cpu[0] / float64(turns)}, err
	})

// handOff is streamed to a viewer, checked, stored, handed to an editor, and read from the API with its figures.
var handOff = tenfold("handoff", "a report of %s KB", 500,
	[]row{{"CPU for each MB", "ms", under(1000)}, {"peak memory", "MiB", under(400)}},
	func(ctx context.Context, r *rig, kilobytes int) ([]float64, error) {
		if err := r.script(ctx, "long", step{Text: citedReport(1000 * kilobytes)}); err != nil {
			return nil, err
		}
		team := fmt.Sprintf("%stasks:\n  - {id: long, agent_id: head, prompt_template: 'Leave nothing out. [[sim id=long script=long chunks=%d]]'}\n%s",
			analystRoles, 4*kilobytes, studyTask("editor", "long"))
		cpu, err := r.cpuOf(func() error {
			run, err := r.runTeam(ctx, team, 2)
			if err != nil {
				return err
			}
			figures, err := r.fetch(ctx, http.MethodGet, r.url+"/swarm/runs/"+run.ID+"/figures", nil)
			if err == nil && len(figures) < 1000*kilobytes {
				err = fmt.Errorf("the figures take only %d bytes", len(figures))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		used, err := r.usage()
		return []float64{1e6 * cpu / float64(kilobytes), used.peakMiB}, err
	})
