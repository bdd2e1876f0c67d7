package store

import (
	"context"

	"bullpen/internal/research"
)

const eventColumns = `seq, type, agent_id, task_id, created_at, data`

func eventFields(e *research.Event) []any {
	return []any{&e.Seq, &e.Type, &e.AgentID, &e.TaskID, intoTime(&e.At), asJSON(&e.Data)}
}

// runLog is where a run's events end.
type runLog struct {
	runID string
	last  int64
}

// appendEvents numbers events, stores them, and publishes them after the commit.
func (tx *Tx) appendEvents(runID string, events ...research.Event) error {
	if len(events) == 0 {
		return nil
	}
	log := &tx.held
	if log.runID != runID {
		last, err := one(tx, column[int64], `SELECT last_event FROM runs WHERE id = $1`, runID)
		if err != nil {
			return err
		}
		log = &runLog{runID, last}
	}
	for i := range events {
		e := &events[i]
		log.last++
		e.Seq, e.At = log.last, tx.Now.UTC().Truncate(timePrecision)
		err := tx.do(`INSERT INTO events (run_id, `+eventColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			runID, e.Seq, string(e.Type), e.AgentID, e.TaskID, millis(e.At), asJSON(&e.Data))
		if err != nil {
			return err
		}
	}
	tx.AfterCommit(func() { tx.store.options.Publish(runID, events) })
	return tx.do(`UPDATE runs SET last_event = $1 WHERE id = $2`, log.last, runID)
}

// EventPage is a stretch of a run's log.
type EventPage struct {
	Events []research.Event
	Status research.RunStatus
	Last   int64 // the number of the run's newest event
}

// Events reads up to limit events that come after the given number.
func (s *Store) Events(ctx context.Context, runID string, after int64, limit int) (EventPage, error) {
	return read(ctx, s, func(tx *Tx) (EventPage, error) {
		page, err := one(tx, func(p *EventPage) []any { return []any{&p.Status, &p.Last} },
			`SELECT status, last_event FROM runs WHERE id = $1`, runID)
		if err != nil {
			return page, orNotFound(err, "there is no run %s", runID)
		}
		page.Events, err = list(tx, eventFields, `SELECT `+eventColumns+` FROM events WHERE run_id = $1 AND seq > $2 ORDER BY seq LIMIT $3`, runID, after, limit)
		return page, err
	})
}
