package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/research"
	"bullpen/internal/store"
)

func TestBriefs_AreTheLatestOfEachJobThatHaveAReport(t *testing.T) {
	s := openStore(t, t.TempDir(), store.Options{})
	hour := func(n int) time.Time { return time.Date(2027, 3, 1, n, 0, 0, 0, time.UTC) }
	for _, f := range []struct {
		job           string
		hour, reports int
	}{{"old", 1, 1}, {"twice", 3, 1}, {"failing", 4, 2}, {"twice", 5, 1}, {"failing", 6, 0}} {
		require.NoError(t, s.Write(t.Context(), func(tx *store.Tx) error {
			if err := tx.SaveJob(research.Job{ID: f.job}, "desk"); err != nil {
				return err
			}
			_, err := tx.AddFiring(research.Firing{JobID: f.job, ScheduledAt: hour(f.hour), EndedAt: hour(f.hour), Announced: f.reports + 1})
			return err
		}))
	}
	briefs, err := s.Briefs(t.Context(), hour(2), 10)
	require.NoError(t, err)
	var ended []time.Time
	for _, brief := range briefs {
		ended = append(ended, brief.Firing.EndedAt)
	}
	assert.Equal(t, []time.Time{hour(5), hour(4)}, ended)
}
