package plaintext_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/plaintext"
)

func TestDecode_FollowsAByteOrderMarkAndGuessesNothing(t *testing.T) {
	for _, saved := range []string{"é\n1\n", "\ufeffé\r\n1\r", "\xff\xfe\xe9\x00\r\x00\n\x001\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x001\x00\n"} {
		assert.Equal(t, "é\n1\n", plaintext.Decode(saved), "%q", saved)
	}
	for _, other := range []string{"caf\xe9", "\xc8\xd5\xc6\xda", "a\x00b\x00"} {
		assert.False(t, plaintext.Valid(plaintext.Decode([]byte(other))), "%q", other)
	}
}

func TestReadGrid_RefusesMoreCellsThanItsLimit(t *testing.T) {
	_, err := plaintext.ReadGrid(strings.Repeat("1,2\n", plaintext.MaxGridCells/2+1))
	require.ErrorContains(t, err, "more than 2000000 cells")
}

func FuzzReadGrid(f *testing.F) {
	f.Add("Sales, by year\n\nGroup;;\nyear;price;note\n2031;1,5;\"a\nb\"\nUnaudited\n")
	f.Fuzz(func(t *testing.T, text string) {
		grid, err := plaintext.ReadGrid(text)
		if err != nil {
			return
		}
		require.NotEmpty(t, grid.Header)
		line := len(grid.Titles) + 1
		for _, row := range grid.Rows {
			require.Greater(t, row.Line, line)
			require.Positive(t, row.Filled())
			require.LessOrEqual(t, row.Filled(), len(grid.Header))
			line = row.Line
		}
	})
}
