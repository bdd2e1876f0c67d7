// Package metrics tells an operator what a process is doing, in Prometheus's format and as log lines.
//
// It uses VictoriaMetrics' client, since Prometheus's own adds 2 MiB to an idle server.
package metrics

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"time"

	client "github.com/VictoriaMetrics/metrics"

	"bullpen/internal/research"
	"bullpen/internal/store"
)

// ContentType is that of what Write writes.
const ContentType = "text/plain; version=0.0.4; charset=utf-8"

const (
	prefix = "bullpen_"
	// loadPatience lets a scrape finish, and say so, while the database is away.
	loadPatience = 2 * time.Second
)

var (
	bucketSeconds = []float64{.01, .05, .25, 1, 2.5, 5, 10, 20, 40, 80, 160, 600}
	labelEscapes  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

// Metrics counts the work of one process. It is the store's Observer.
type Metrics struct {
	log *slog.Logger
	set *client.Set

	recovered              *client.FloatCounter
	runWait, callWait, lag *client.PrometheusHistogram
}

// New starts every count at zero.
func New(log *slog.Logger) *Metrics {
	client.ExposeMetadata(true)
	m := &Metrics{log: log, set: client.NewSet()}
	m.recovered = m.counter("runs_recovered_total")
	m.runWait, m.callWait = m.histogram("run_queue_wait_seconds"), m.histogram("call_queue_wait_seconds")
	m.lag = m.histogram("scheduler_lag_seconds")
	// An alert on an increase needs the series to exist beforehand.
	for _, status := range []research.RunStatus{research.RunCompleted, research.RunFailed, research.RunCancelled} {
		m.runsEnded(status)
	}
	return m
}

func label(name, value string) string {
	return "{" + name + `="` + labelEscapes.Replace(strings.ToValidUTF8(value, "?")) + `"}`
}

func (m *Metrics) counter(series string) *client.FloatCounter {
	return m.set.GetOrCreateFloatCounter(prefix + series)
}

func (m *Metrics) histogram(series string) *client.PrometheusHistogram {
	return m.set.GetOrCreatePrometheusHistogramExt(prefix+series, bucketSeconds)
}

func (m *Metrics) runsEnded(status research.RunStatus) *client.FloatCounter {
	return m.counter("runs_ended_total" + label("status", string(status)))
}

// RunMoved notes a run's start or end.
func (m *Metrics) RunMoved(run research.Run) {
	if !run.Status.Ended() {
		m.runWait.Update(max(0, run.StartedAt.Sub(run.CreatedAt).Seconds()))
		m.log.Info("run started", "run", run.ID, "team", run.Team.Name, "origin", run.Origin, "token", run.TokenName)
		return
	}
	m.runsEnded(run.Status).Add(1)
	m.log.Info("run ended", "run", run.ID, "team", run.Team.Name, "status", run.Status, "error", run.Error,
		"seconds", run.CompletedAt.Sub(run.CreatedAt).Round(time.Millisecond).Seconds(), "tokens", run.Usage.Tokens(), "usd", run.Usage.Cost.USD())
}

// RunRecovered notes a run that was queued again.
func (m *Metrics) RunRecovered(runID string) {
	m.recovered.Add(1)
	m.log.Info("run recovered", "run", runID)
}

// CallWaited notes how long a call stood in line.
func (m *Metrics) CallWaited(wait time.Duration) { m.callWait.Update(wait.Seconds()) }

// ModelCalled notes a call.
func (m *Metrics) ModelCalled(runID string, call research.Call) {
	model := label("model", call.Model)
	m.histogram("model_call_seconds" + model).Update(call.Elapsed.Seconds())
	m.counter("input_tokens_total" + model).Add(float64(call.Usage.InputTokens))
	m.counter("output_tokens_total" + model).Add(float64(call.Usage.OutputTokens))
	m.counter("spend_dollars_total" + model).Add(call.Usage.Cost.USD())
	if failures := m.counter("model_errors_total" + model); call.Error != "" {
		failures.Add(1)
		m.log.Info("model call failed", "run", runID, "task", call.TaskID, "model", call.Model, "error", call.Error)
	}
}

// SlotRecorded notes what became of a job's slot.
func (m *Metrics) SlotRecorded(firing research.Firing, at time.Time) {
	if firing.Manual {
		return
	}
	m.counter("schedule_slots_total" + label("status", string(firing.Status))).Add(float64(max(1, firing.Slots)))
	if firing.Status == research.FiringDispatched {
		m.lag.Update(at.Sub(firing.ScheduledAt).Seconds())
	}
	m.log.Info("slot recorded", "job", firing.JobID, "slot", firing.ScheduledAt, "status", firing.Status)
}

// Write gives this process's counts, and the whole installation's state as the database has it now.
func (m *Metrics) Write(ctx context.Context, w io.Writer, database *store.Store) {
	m.set.WritePrometheus(w)
	gauge := func(name string, value float64) { client.WriteGaugeFloat64(w, prefix+name, value) }
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	up := 0.0
	if load, err := database.Load(ctx); err == nil {
		up = 1
		gauge("runs_pending", float64(load.Pending))
		gauge("runs_running", float64(load.Running))
		gauge("spent_today_dollars", load.SpentToday.Charged().USD())
		gauge("spent_today_tokens", float64(load.SpentToday.Tokens()))
		gauge("scheduler_overdue_seconds", load.Overdue.Seconds())
	}
	gauge("database_up", up)
	client.WriteProcessMetrics(w)
}
