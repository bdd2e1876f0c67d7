package presets

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"bullpen/internal/plaintext"
	"bullpen/internal/research"
)

// MaxValueLength is the most characters that a variable may hold.
const MaxValueLength = 20_000

const (
	maxSymbolLength = 40
	maxFilledBytes  = 32 << 20
)

// Bind checks the values supplied for a run and applies the defaults. Its error names every problem.
// An optional variable with no value is left out of the result.
func (p *Preset) Bind(supplied research.Vars) (research.Vars, error) {
	bound := research.Vars{}
	var names, problems []string
	for _, variable := range p.Variables {
		names = append(names, variable.Name)
		value, err := variable.Bind(supplied[variable.Name])
		if err != nil {
			problems = append(problems, fmt.Sprintf("variable %s %v", quote(variable.Name), err))
		} else if value != "" {
			bound[variable.Name] = value
		}
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(supplied)), p.declares)
	if len(unknown) > maxListed {
		problems, unknown = append(problems, "unknown variables "+list(unknown)), nil
	}
	for _, name := range unknown {
		problem := "unknown variable " + quote(name)
		if advice := (hint{name, names, "this team takes"}).String(); advice != "" {
			problem += " (" + strings.TrimPrefix(advice, "; ") + ")"
		}
		problems = append(problems, problem)
	}
	if p.filledBytes(bound) > maxFilledBytes {
		problems = append(problems, fmt.Sprintf("with these values the team's prompts would be larger than %d MiB together; attach long material as a file", maxFilledBytes>>20))
	}
	if len(problems) > 0 {
		return nil, research.Errorf(research.FaultInvalid, "%s", strings.Join(problems, "; "))
	}
	return bound, nil
}

// Bind checks one value, for which a blank one stands for the default.
// The error reads on from the variable's name: "is required".
func (v Variable) Bind(supplied string) (string, error) {
	value := strings.TrimSpace(supplied)
	if value == "" {
		value = v.Default
	}
	switch {
	case value != "":
		return v.accept(value)
	case v.Required:
		return "", errors.New("is required but missing")
	default:
		return "", nil
	}
}

// accept returns the value as the prompts will get it.
func (v Variable) accept(value string) (string, error) {
	if length := utf8.RuneCountInString(value); length > MaxValueLength {
		return "", fmt.Errorf("is too long: %d characters, of at most %d (attach long material as a file)", length, MaxValueLength)
	}
	if !plaintext.Valid(value) {
		return "", errors.New("is not plain UTF-8 text")
	}
	if len(v.Options) > 0 {
		return v.option(value)
	}
	if wanted, ok := v.Type.check(value); !ok {
		return "", fmt.Errorf("must be %s, not %s", wanted, quote(value))
	}
	return value, nil
}

func (v Variable) option(value string) (string, error) {
	if slices.Contains(v.Options, value) {
		return value, nil
	}
	if i := slices.IndexFunc(v.Options, func(option string) bool { return strings.EqualFold(option, value) }); i >= 0 {
		return v.Options[i], nil
	}
	return "", fmt.Errorf("must be one of %s, not %s", list(v.Options), quote(value))
}

func (t VariableType) check(value string) (wanted string, ok bool) {
	switch t {
	case TypeNumber:
		_, ok = parseNumber(value)
		return "a plain number such as 1250.5", ok
	case TypeDate:
		_, err := time.Parse(time.DateOnly, value)
		return "a date written as YYYY-MM-DD", err == nil
	case TypeSymbol:
		ok = len(value) <= maxSymbolLength && !strings.ContainsFunc(value, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_^=/:&", r)
		})
		return "one symbol such as AAPL.US or 600519.SH", ok
	case TypeMarket:
		return "a market's name on one line", !strings.ContainsAny(value, "\r\n")
	default:
		return "text", true
	}
}
