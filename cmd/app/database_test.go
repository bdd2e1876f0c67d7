package main

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/apptest"
	"bullpen/internal/store"
)

// inspector reads a database behind the backs of the processes that are under test.
type inspector struct {
	*sql.DB
	t *testing.T
}

func inspect(t *testing.T, driver, name string) inspector {
	db, err := sql.Open(driver, name)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	// An open connection would not outlive a restart of PostgreSQL, and would spare SQLite its recovery from a crash.
	db.SetMaxIdleConns(0)
	return inspector{db, t}
}

func (in *installation) database() inspector {
	return inspect(in.t, "sqlite", "file:"+filepath.ToSlash(filepath.Join(in.data(), store.FileName))+"?mode=ro&_pragma=busy_timeout(10000)")
}

func (db inspector) count(query string, args ...any) (count int) {
	db.t.Helper()
	require.NoError(db.t, db.QueryRow(query, args...).Scan(&count), query)
	return count
}

// texts reads a query of one column.
func (db inspector) texts(query string, args ...any) (texts []string) {
	db.t.Helper()
	rows, err := db.Query(query, args...)
	require.NoError(db.t, err, query)
	defer rows.Close()
	for rows.Next() {
		var text string
		require.NoError(db.t, rows.Scan(&text), query)
		texts = append(texts, text)
	}
	require.NoError(db.t, rows.Err(), query)
	return texts
}

// await polls until a condition holds, since a signal would have to come through the processes that are under test.
func (db inspector) await(what, condition string, args ...any) time.Duration {
	db.t.Helper()
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		var holds bool
		require.NoError(db.t, db.QueryRow(condition, args...).Scan(&holds), condition)
		if holds {
			return time.Since(began)
		}
		require.Less(db.t, time.Since(began), apptest.Patience, "waiting until "+what)
	}
}

// findsNo runs queries that each name the cases of one fault.
func (db inspector) findsNo(faults map[string]string) {
	db.t.Helper()
	for fault, query := range faults {
		found := db.texts(query)
		assert.Empty(db.t, found[:min(len(found), 5)], "%s (%d)", fault, len(found))
	}
}
