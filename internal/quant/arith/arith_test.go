package arith

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEvaluate_KeepsDecimalDigits(t *testing.T) {
	for expression, want := range map[string]string{
		"0.1 + 0.2":                   "0.3",
		"12345678901234567.89 - 0.01": "12345678901234567.88",
		"2 / 3":                       "0.6666666666666666666666666666666666666667",
		"1.05 ^ 3":                    "1.157625",
		"-2 ^ 2 + 2 ** -2":            "-3.75",
		"1.21 ^ (1 / 2)":              "1.1",
		"（4.16e11 − 391_035e6） × 2 ÷ 1e9": "49.93",
		"round(2.675, 2)":                 "2.68",
		"mean(1, 2, 6) + sum(1, abs(-1))": "5",
		"max(1, 7) - min(2, 3) + ln(1)":   "5",
	} {
		value, _, err := Evaluate(expression)
		require.NoError(t, err, expression)
		assert.Equal(t, want, value.String(), expression)
	}
}

func TestEvaluate_RefusesWhatItMightMisread(t *testing.T) {
	for expression, want := range map[string]string{
		"1 / (2 - 2)": "division by zero", "sqrt(-1)": "no finite, real value", "9 ^ 9 ^ 9": "no finite", "99 ^ 2000": "passes the limit",
		"1,234 + 1": "Use plain numbers", "sum(1,050, 2)": "thousands separators", "max(1,250, 2)": "thousands separators",
		"15% * 2": "0.15 for 15%", "7 % 2": "not an operator", "7 // 2": "not operators", "0x10": "not a plain number", "eps * 2": "not arithmetic", "log(5)": "no function log",
	} {
		_, _, err := Evaluate(expression)
		assert.ErrorContains(t, err, want, expression)
	}
}

func TestEvaluate_TellsConstantsFromOperands(t *testing.T) {
	for expression, want := range map[string][]string{
		"((245.1 / 211.9) ^ (1 / 5) - 1) * 100": {"245.1", "211.9"},
		"(7.5 + 8 + 100) / 3":                   {"7.5", "8", "100"},
		"round(0.012 * sqrt(252), 4)":           {"0.012"},
		"6.13 * 25 + 12":                        {"6.13", "25", "12"},
	} {
		_, literals, err := Evaluate(expression)
		require.NoError(t, err)
		var operands []string
		for _, literal := range literals {
			if !literal.Constant {
				operands = append(operands, literal.Value.String())
			}
		}
		assert.Equal(t, want, operands, expression)
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, seed := range []string{"round(1.5e3 / -7, 2) ^ 0.5", "0 ^ 0", "1e-999 * 1e308", "sum(1, 2)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if value, _, err := Evaluate(expression); err == nil {
			require.Less(t, len(value.String()), 2*maxMagnitude)
			if negated, _, err := Evaluate("-(" + expression + ")"); err == nil {
				require.True(t, negated.Equal(value.Neg()), "%s and %s", value, negated)
			}
		}
	})
}

func TestRigor_WorksEachCommand(t *testing.T) {
	for reported, want := range map[float64]string{3000: "pass", 3100: "warn", 3: "fail"} {
		result, err := VerifyMarketCap(200.1, 15, reported)
		require.NoError(t, err)
		assert.Equal(t, []any{3001.5, want}, []any{result.Calculated, result.Verdict})
	}
	ratios, err := PerShare{Price: 50, Earnings: new(-2.0), BookValue: new(20.0)}.Ratios()
	require.NoError(t, err)
	assert.Equal(t, Ratios{map[string]float64{"earnings_yield_pct": -4, "PB": 2.5, "ROE_pct": -10}, []string{"PE"}}, ratios)

	agreement, err := CrossValidate(map[string]float64{"filing": 100, "vendor": 102, "blog": 90}, 2)
	require.NoError(t, err)
	assert.Equal(t, Agreement{100, false, []SourceCheck{{"blog", 90, 10, false}, {"filing", 100, 0, true}, {"vendor", 102, 2, true}}}, agreement)

	cases, err := Outlook{Price: 100, Earnings: 5, Growth: []float64{0, 0.1, 0.2}, Multiples: []float64{10, 20, 30}, Years: 2}.Cases()
	require.NoError(t, err)
	assert.Equal(t, []any{"bear", "base", 121.0, 21.0}, []any{cases[0].Name, cases[1].Name, cases[1].Target, cases[1].Upside})
}
