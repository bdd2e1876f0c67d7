package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

// instantTeam makes one model call that takes no time, so what is left is the door and the run.
const instantTeam = `name: instant
title: Instant workload
description: One model call.
agents:
  - {id: instant, role: Analyst, system_prompt: You are an analyst., tools: [write_file]}
tasks:
  - {id: task-instant, agent_id: instant, prompt_template: "Answer. [[sim id=instant turns=1 ms=0]]"}
`

// deskTeam has so many analysts, in layers of 20, and a chair who gives a verdict. It follows the scripts of scriptDesk.
func deskTeam(name string, analysts int) string {
	const layer = 20
	agents, tasks, last := "", "", []string{}
	for n := range analysts {
		after := ""
		if n >= layer {
			after = fmt.Sprintf("study-%d, study-%d", n-layer, n-n%layer-1-n%layer)
		}
		if n >= analysts-layer {
			last = append(last, fmt.Sprint("study-", n))
		}
		agents += fmt.Sprintf("  - {id: analyst-%d, role: Analyst %[1]d, system_prompt: You study one side of a company., tools: [write_file]}\n", n)
		tasks += fmt.Sprintf("  - {id: study-%d, agent_id: analyst-%[1]d, depends_on: [%s], prompt_template: \"Study {topic}. [[sim script=analyst]]\"}\n", n, after)
	}
	return fmt.Sprintf(`name: %s
title: Desk workload
description: Analysts, then a chair.
variables:
  - {name: topic, description: Any words, default: copper}
agents:
%s  - {id: chair, role: Chair, system_prompt: You decide., tools: [write_file]}
tasks:
%s  - {id: decision, agent_id: chair, verdict: true, depends_on: [%s], prompt_template: "Decide on {topic}. [[sim script=chair]]"}
`, name, agents, tasks, strings.Join(last, ", "))
}

// startTeams starts a server with the teams that every survey may use.
func (r *rig) startTeams(ctx context.Context) error {
	if _, err := r.start(ctx); err != nil {
		return err
	}
	for name, text := range map[string]string{
		"instant": instantTeam, "desk": deskTeam("desk", 3),
		"gated": strings.NewReplacer("name: instant", "name: gated", "agent_id:", "approval: true, agent_id:").Replace(instantTeam) +
			"  - {id: edit, agent_id: instant, depends_on: [task-instant], prompt_template: \"Edit. [[sim turns=1]]\"}\n",
	} {
		if err := r.savePreset(ctx, name, text); err != nil {
			return err
		}
	}
	return nil
}

// scriptDesk has the analysts write a file and a short report, and the chair a verdict and this report.
func (r *rig) scriptDesk(ctx context.Context, report string) error {
	notes := reportOf(1500, 0)
	verdict := object{"symbol": "AAPL", "state": "BUY", "horizon_days": 20, "confidence": 0.6, "reason": "Margins are widening."}
	return errors.Join(
		r.script(ctx, "analyst", step{Tool: "write_file", Args: object{"path": "notes.md", "content": notes}}, step{Text: notes}),
		r.script(ctx, "chair", step{Tool: "submit_verdict", Args: verdict}, step{Text: report}))
}

// runDesk gives the team ten years of prices, whose closes its reports cite.
func (r *rig) runDesk(ctx context.Context, team, report string) (string, error) {
	if err := r.scriptDesk(ctx, report); err != nil {
		return "", err
	}
	return r.finish(ctx, "/swarm/runs", object{"preset_name": team, "attachments": []object{{"name": "AAPL.csv", "text": priceFile(tenYears)}}})
}

// finish starts a run and waits for it to complete.
func (r *rig) finish(ctx context.Context, path string, request any) (string, error) {
	var run runState
	if err := r.call(ctx, http.MethodPost, r.url+path, request, &run); err != nil {
		return "", err
	}
	// The list is cheap to poll, however large the run.
	err := r.poll(ctx, 5*time.Millisecond, func() (bool, error) {
		newest, err := r.newestRun(ctx)
		return newest.Status != "pending" && newest.Status != "running", err
	})
	if err != nil {
		return "", err
	}
	return run.ID, r.await(ctx, run.ID, "completed", pollOne)
}

func (r *rig) newestRun(ctx context.Context) (runState, error) {
	var newest [1]runState
	err := r.call(ctx, http.MethodGet, r.url+"/swarm/runs?limit=1", nil, &newest)
	return newest[0], err
}

func (r *rig) startWaiting(ctx context.Context) (string, error) {
	var run runState
	if err := r.call(ctx, http.MethodPost, r.url+"/swarm/runs", map[string]string{"preset_name": "gated"}, &run); err != nil {
		return "", err
	}
	return run.ID, r.poll(ctx, time.Millisecond, func() (bool, error) {
		state, err := r.fetch(ctx, http.MethodGet, r.url+"/swarm/runs/"+run.ID, nil)
		return bytes.Contains(state, []byte(`"waiting_for":"approval"`)), err
	})
}

func priceOn(day int) (date string, price float64) {
	return time.Date(2024, 12, 31-day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), 100 + float64(day*37%1000)/100
}

func priceFile(days int) string {
	file := []byte("date,open,high,low,close,volume\n")
	for day := days - 1; day >= 0; day-- {
		date, price := priceOn(day)
		file = fmt.Appendf(file, "%s,%.2f,%.2f,%.2f,%.2f,%d\n", date, price-0.5, price+1, price-1, price, 1_000_000+day)
	}
	return string(file)
}

// reportOf writes about so many bytes of headings, prose, lists and tables, with a cited figure in every 150.
// Another edition has the same words, but for one paragraph in five.
func reportOf(size, edition int) string {
	random := rand.New(rand.NewPCG(1, 1))
	words := func(n int) (text string) {
		for range n {
			text += " " + englishWords[random.IntN(len(englishWords))]
		}
		return text
	}
	var report strings.Builder
	for section := 0; report.Len() < size; section++ {
		fmt.Fprintf(&report, "## The%s\n\n", words(3))
		for n := range 5 {
			date, price := priceOn(random.IntN(tenYears))
			fmt.Fprintf(&report, "The%s.%s The shares closed at %.2f on %s [E1].\n\n", words(22), strings.Repeat(" This has changed.", edition*(n/4)), price, date)
		}
		fmt.Fprintf(&report, "- **Risk:**%s\n- **Outlook:**%s\n\n| Date | Close |\n|---|---:|\n", words(8), words(8))
		for range 3 {
			date, price := priceOn(random.IntN(tenYears))
			fmt.Fprintf(&report, "| %s | %.2f [E1] |\n", date, price)
		}
		report.WriteString("\n")
	}
	return report.String()
}
