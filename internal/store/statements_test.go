package store

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeptStatements_OpenRowsSurviveReuseAndEviction(t *testing.T) {
	file, err := openFile(filepath.Join(t.TempDir(), FileName), 1, "")
	require.NoError(t, err)
	defer file.db.Close()
	tx, err := file.db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	number := func(query string, args ...any) (n int) {
		require.NoError(t, tx.QueryRowContext(t.Context(), query, args...).Scan(&n))
		return n
	}
	crowdOut := func() {
		for n := range keptStatements + 1 {
			require.Equal(t, n, number(fmt.Sprint("SELECT ", n)))
		}
	}

	const pair = "SELECT $1 UNION ALL SELECT $1 + 1\n"
	rows, err := tx.QueryContext(t.Context(), pair, 10)
	require.NoError(t, err)
	defer rows.Close()
	var read []int
	for n := 0; rows.Next(); read = append(read, n) {
		require.Equal(t, 20, number(pair, 20))
		crowdOut()
		require.NoError(t, rows.Scan(&n))
	}
	require.NoError(t, rows.Err())
	require.Equal(t, []int{10, 11}, read)

	crowdOut()
	require.Equal(t, 30, number(pair, 30))
	require.NoError(t, tx.Commit())
}
