package store

import (
	"context"
	"slices"

	"bullpen/internal/research"
)

// RunDetail is everything about a run at one moment, except its transcripts and the content of its files.
type RunDetail struct {
	RunState
	Teamwork
	Artifacts []research.Artifact
	Evidence  []research.Evidence
	Charts    research.Charts
	// Calls are the run's verdicts as the track record has them.
	Calls []research.RecordedCall
	// Incidents are the changes of model and the recoveries from a crash.
	Incidents []research.Event
	// Newest is the latest event of each task, by its id. It is empty once the run has ended.
	Newest map[string]research.Event
}

// RunDetail reads a run for its page.
func (s *Store) RunDetail(ctx context.Context, id string) (RunDetail, error) {
	return read(ctx, s, func(tx *Tx) (detail RunDetail, err error) {
		if detail.RunState, err = tx.RunState(id); err != nil {
			return detail, err
		}
		if detail.Artifacts, err = tx.artifacts(id); err != nil {
			return detail, err
		}
		if detail.Charts, err = tx.charts(detail.RunState, detail.Artifacts); err != nil {
			return detail, err
		}
		if detail.Teamwork, err = tx.teamwork(id); err != nil {
			return detail, err
		}
		if detail.Evidence, err = tx.evidenceList(id); err != nil {
			return detail, err
		}
		if detail.Calls, err = tx.callsOf(id); err != nil {
			return detail, err
		}
		detail.Incidents, err = list(tx, eventFields, `SELECT `+eventColumns+` FROM events
			WHERE run_id = $1 AND type IN ($2, $3) ORDER BY seq`, id, string(research.EventModelFallback), string(research.EventRunRecovered))
		if err != nil || detail.Run.Status.Ended() {
			return detail, err
		}
		newest, err := list(tx, eventFields, `SELECT `+eventColumns+` FROM events WHERE run_id = $1
			AND seq IN (SELECT max(seq) FROM events WHERE run_id = $1 GROUP BY task_id)`, id)
		detail.Newest = make(map[string]research.Event, len(newest))
		for _, event := range newest {
			detail.Newest[event.TaskID] = event
		}
		return detail, err
	})
}

// TranscriptOutline reads an attempt's messages with only the start of each text.
func (s *Store) TranscriptOutline(ctx context.Context, key AttemptKey) ([]research.Entry, error) {
	return read(ctx, s, func(tx *Tx) ([]research.Entry, error) {
		return list(tx, entryFields, `SELECT seq, role, note, tool_call_id, cut, failed, evidence_id, replaces, created_at,
			substr(content, 1, 200), tool_calls, '', '' FROM messages
			WHERE run_id = $1 AND task_id = $2 AND attempt = $3 ORDER BY seq`, key.RunID, key.TaskID, key.Attempt)
	})
}

// TranscriptPart reads the messages of an attempt from first to last, both included.
func (s *Store) TranscriptPart(ctx context.Context, key AttemptKey, first, last int) ([]research.Entry, error) {
	return read(ctx, s, func(tx *Tx) ([]research.Entry, error) {
		return list(tx, entryFields, `SELECT `+entryColumns+` FROM messages
			WHERE run_id = $1 AND task_id = $2 AND attempt = $3 AND seq BETWEEN $4 AND $5 ORDER BY seq`,
			key.RunID, key.TaskID, key.Attempt, first, last)
	})
}

// ReportOpening reads the start of the report of a run's deepest task, with its unsupported figures flagged.
// It is empty if the report has too many figures to read for so little.
func (s *Store) ReportOpening(ctx context.Context, runID string) (string, error) {
	const few = `octet_length(findings) < 200000`
	return read(ctx, s, func(tx *Tx) (string, error) {
		task, err := one(tx, func(t *research.Task) []any { return []any{&t.Summary, asJSON(&t.Findings)} },
			`SELECT CASE WHEN `+few+` THEN substr(summary, 1, 1200) ELSE '' END, CASE WHEN `+few+` THEN findings ELSE '{}' END
			FROM tasks WHERE run_id = $1 AND id = (SELECT id FROM tasks WHERE run_id = $1 ORDER BY depth DESC, position LIMIT 1)`, runID)
		within := slices.DeleteFunc(task.Figures, func(f research.Figure) bool { return f.End() > len(task.Summary) })
		return research.Marked(task.Summary, within, research.Figure.Flagged), orNotFound(err, "there is no run %s", runID)
	})
}
