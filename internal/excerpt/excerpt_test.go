package excerpt_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bullpen/internal/excerpt"
)

func TestHead_IsAWholePrefixWithinTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.String().Draw(t, "text"), rapid.IntRange(-1, 40).Draw(t, "limit")
		head := excerpt.Head(text, limit)
		require.True(t, utf8.ValidString(head) && strings.HasPrefix(text, head))
		require.LessOrEqual(t, len(head), max(limit, 0))
		require.Greater(t, len(head), min(limit, len(text))-utf8.UTFMax)
	})
}

func TestFairShare_FitsAndCutsNoMoreThanItMust(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes, total := rapid.SliceOf(rapid.IntRange(0, 100)).Draw(t, "sizes"), rapid.IntRange(0, 500).Draw(t, "total")
		used := func(limit int) (sum int) {
			for _, size := range sizes {
				sum += min(size, limit)
			}
			return sum
		}
		share := excerpt.FairShare(sizes, total)
		require.LessOrEqual(t, used(share), total)
		require.True(t, used(share+1) > total || used(share) == used(100))
	})
}

func TestFit_CountsAChineseCharacterAsTwoColumns(t *testing.T) {
	for text, want := range map[string]string{"margin": "margin", "net margin": "net m…", "毛利率": "毛利率", "营业利润率": "营业…"} {
		require.Equal(t, want, excerpt.Fit(text, 6))
	}
}

func TestOneLine_LeavesNothingThatCouldEndAHeader(t *testing.T) {
	require.Equal(t, "a b c", excerpt.OneLine(" a\r\n\x00b\xff\u2028c\t"))
}
