package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"

	"bullpen/internal/quant"
)

// analystRoles opens a team whose tasks follow.
const analystRoles = `agents:
  - {id: analyst, role: Analyst, system_prompt: You are an analyst., tools: [write_file]}
  - {id: head, role: Head of Research, system_prompt: You run the desk., max_iterations: 1000}
`

// study is the prompt of a task that writes a page of cited figures in two model calls.
const study = "Study the prices. [[sim id=analyst script=analyst]]"

// A step is one answer of a simulator's script.
type step struct {
	Tool string `json:"tool,omitempty"`
	Args object `json:"args,omitempty"`
	Text string `json:"text,omitempty"`
}

type object = map[string]any

// attached is the year of prices that each analysts' run has as evidence.
var attached = sync.OnceValues(func() (quant.Series, string) {
	const year = 252
	s := randomPrices(1)[0]
	s.Dates, s.Open, s.Close = s.Dates[:year], s.Open[:year], s.Close[:year]
	return s, barsText("ZAA", s)
})

// citedReport has three figures in each paragraph, all of which the attached prices bear out.
func citedReport(bytes int) string {
	s, _ := attached()
	random := rand.New(rand.NewPCG(7, 8))
	var report strings.Builder
	for report.Len() < bytes {
		t := 1 + random.IntN(len(s.Dates)-1)
		before, after := math.Round(100*s.Close[t-1])/100, math.Round(100*s.Close[t])/100
		fmt.Fprintf(&report, "ZAA closed at $%.2f on %s, a move of %+.2f%% from $%.2f [E1]. Orders held up while costs eased, though "+
			"the management would not say how long that can last, and the lenders have yet to agree to new terms.\n\n", after, s.Dates[t], (after/before-1)*100, before)
	}
	return report.String()
}

func (r *rig) script(ctx context.Context, name string, steps ...step) error {
	return r.call(ctx, http.MethodPost, r.simURL+"/_script/"+name, steps, nil)
}

// writing is the end of a script: a report, and a closing word.
func writing(report string) []step {
	return []step{{Tool: "write_file", Args: object{"path": "report.md", "content": report}}, {Text: "The report is written."}}
}

// startAnalysts starts a server that has worked a committee and a study.
func (r *rig) startAnalysts(ctx context.Context) error {
	if err := r.startWarm(ctx); err != nil {
		return err
	}
	if err := r.script(ctx, "analyst", writing(citedReport(2000))...); err != nil {
		return err
	}
	_, err := r.runTeam(ctx, analystRoles+"tasks:\n"+studyTask("warm"), 1)
	return err
}

// studyTask is a line of a team's tasks.
func studyTask(id string, after ...string) string {
	return fmt.Sprintf("  - {id: %s, agent_id: analyst, prompt_template: %q, depends_on: [%s]}\n", id, study, strings.Join(after, ", "))
}

// runTeam runs a team on the attached prices and follows its stream, as the command line does.
// It fails unless so many tasks complete, and the final report has figures and all of them are traced.
func (r *rig) runTeam(ctx context.Context, team string, tasks int) (run runState, err error) {
	_, prices := attached()
	request := object{"yaml": "name: analysts\n" + team, "attachments": []object{{"name": "prices.csv", "text": prices}}}
	if err := r.call(ctx, http.MethodPost, r.url+"/swarm/runs", request, &run); err != nil {
		return run, err
	}
	address := r.url + "/swarm/runs/" + run.ID
	stream, err := r.open(ctx, http.MethodGet, address+"/events", nil)
	if err != nil {
		return run, err
	}
	defer stream.Close()
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return run, err
	}
	if err := r.call(ctx, http.MethodGet, address, nil, &run); err != nil {
		return run, err
	}
	if run.Status != "completed" || run.Completed != tasks || run.Figures.Traced() == 0 || run.Figures.Unsupported > 0 {
		return run, fmt.Errorf("want %d completed tasks with traced figures, got %+v", tasks, run)
	}
	return run, nil
}

// teamCPU is the milliseconds of CPU that runTeam costs the server, divided by units.
func (r *rig) teamCPU(ctx context.Context, team string, tasks int, units float64) ([]float64, error) {
	cpu, err := r.cpuOf(func() error {
		_, err := r.runTeam(ctx, team, tasks)
		return err
	})
	return []float64{1000 * cpu / units}, err
}
