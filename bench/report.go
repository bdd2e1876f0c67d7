package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A row is one measured quantity. Less is better, unless its target is a floor.
type row struct {
	label, unit string
	target      target
}

// A target is a ratio to the peer or, when that is zero, a limit or a floor.
type target struct{ ratio, limit, floor float64 }

func timesLess(ratio float64) target { return target{ratio: ratio} }
func under(limit float64) target     { return target{limit: limit} }
func over(floor float64) target      { return target{floor: floor} }

// none is the target of a count that must be zero in every trial.
var none = target{}

// A series is one side's trials of a case. One failed trial voids them all.
type series struct {
	trials [][]float64
	err    error
}

type result struct {
	benchCase
	ours, theirs series
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// summary returns the value of the ith row and its cell; ok is false when there is no value.
func (s series) summary(i int, r row) (value float64, cell string, ok bool) {
	if s.err != nil {
		return 0, "failed", false
	}
	if len(s.trials) == 0 {
		return 0, "–", false
	}
	var values []float64
	for _, trial := range s.trials {
		values = append(values, trial[i])
	}
	if r.target == none {
		return slices.Max(values), figure(slices.Max(values)), true
	}
	cell = figure(median(values)) + " " + r.unit
	if len(values) > 1 {
		cell += fmt.Sprintf(" (%s–%s)", figure(slices.Min(values)), figure(slices.Max(values)))
	}
	return median(values), cell, true
}

// figure gives three significant digits, and never an exponent for a large value.
func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

// line returns the cells of the ith row, and whether it missed its target.
func (res result) line(i int) (cells []string, missed bool) {
	r := res.rows[i]
	ours, ourCell, measured := res.ours.summary(i, r)
	theirs, theirCell, compared := res.theirs.summary(i, r)
	ratio := "–"
	if measured && compared && ours > 0 && r.target != none {
		ratio = fmt.Sprintf("%.1f×", theirs/ours)
	}
	goal, met := "0", ours == 0
	switch {
	case r.target.ratio > 0:
		goal, met = fmt.Sprintf("%g× less", r.target.ratio), ours*r.target.ratio <= theirs
	case r.target.limit > 0:
		goal, met = fmt.Sprintf("under %g %s", r.target.limit, r.unit), ours < r.target.limit
	case r.target.floor > 0:
		goal, met = fmt.Sprintf("over %g %s", r.target.floor, r.unit), ours > r.target.floor
	}
	verdict := "yes"
	if measured && !compared && r.target.ratio > 0 {
		verdict = "not compared"
	} else if !measured || !met {
		verdict, missed = "**no**", true
	}
	return []string{r.label, ourCell, theirCell, ratio, goal, verdict}, missed
}

// report prints the table and returns whether every case ran and no target was missed.
func report(w io.Writer, o options, results []result) bool {
	sizes := strings.NewReplacer("{committees}", strconv.Itoa(o.committees))
	passed := true
	var failures, heading string
	for _, res := range results {
		peer := "LangGraph JS"
		if res.besidePandas != nil {
			peer = "pandas and NumPy"
		}
		if res.table != nil {
			passed, heading = res.table(w, res.ours) && passed, ""
		} else if peer != heading {
			heading = peer
			fmt.Fprintf(w, "\n| Case | Bullpen | %s | Ratio | Target | Met |\n|---|---|---|---|---|---|\n", peer)
		}
		for i := range res.rows {
			cells, missed := res.line(i)
			passed = passed && !missed
			fmt.Fprintf(w, "| %s |\n", sizes.Replace(strings.Join(cells, " | ")))
		}
		if res.ours.err != nil {
			failures += fmt.Sprintf("\n- %s failed on Bullpen: %v", res.name, res.ours.err)
		}
		if res.theirs.err != nil {
			failures += fmt.Sprintf("\n- %s failed on LangGraph: %v", res.name, res.theirs.err)
		}
	}
	fmt.Fprintf(w, "\nTrials: %d. Cells give the median and range; counts give the worst trial. %s, %s/%s, %d cores.\n%s\n",
		o.trials, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), failures)
	return passed && failures == ""
}
