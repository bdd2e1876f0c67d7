package chart

import (
	"math"
	"strconv"
	"time"

	"bullpen/internal/quant"
)

const mostTicks = 6

type numberTick struct {
	value float64
	text  string
}

// numberTicks gives round values, from at or below low to at or above high.
func numberTicks(low, high float64) (ticks []numberTick) {
	size := max(high, -low)
	if high-low <= max(size*1e-9, 1e-30) {
		margin := max(size/100, 1e-6)
		low, high = low-margin, high+margin
	}
	step := RoundStep(high-low, mostTicks)
	unit, suffix := 1.0, ""
	for _, larger := range []string{"k", "M", "B", "T"} {
		if size >= unit*1e4 || size >= unit*1e3 && unit > 1 {
			unit, suffix = unit*1e3, larger
		}
	}
	decimals := max(int(math.Ceil(-math.Log10(step/unit)-1e-9)), 0)
	for n := math.Floor(low / step); n <= math.Ceil(high/step); n++ {
		text := strconv.FormatFloat(n*step/unit, 'f', decimals, 64) + suffix
		if n == 0 {
			text = "0"
		}
		ticks = append(ticks, numberTick{n * step, text})
	}
	return ticks
}

type dateTick struct {
	date quant.Date
	text string
}

// dateTicks falls on the first of a month or a year when the period is long enough.
func dateTicks(first, last quant.Date) (ticks []dateTick) {
	days := int(last - first)
	if days < 70 {
		for date := first; date <= last; date += quant.Date(days/mostTicks + 1) {
			ticks = append(ticks, dateTick{date, date.Time().Format("2 Jan")})
		}
		return ticks
	}
	months, layout := 12*int(max(RoundStep(float64(days)/365, mostTicks), 1)), "2006"
	for _, shorter := range []int{6, 3, 2, 1} {
		if days < shorter*31*(mostTicks-1) {
			months, layout = shorter, "Jan 2006"
		}
	}
	for t := time.Date(first.Time().Year(), 1, 1, 0, 0, 0, 0, time.UTC); quant.DateOf(t) <= last; t = t.AddDate(0, months, 0) {
		if quant.DateOf(t) >= first {
			ticks = append(ticks, dateTick{quant.DateOf(t), t.Format(layout)})
		}
	}
	return ticks
}

// RoundStep is the smallest step of 1, 2 or 5 times a power of ten that crosses a span in at most so many.
func RoundStep(span float64, most int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/float64(most))))
	for _, multiple := range []float64{1, 2, 5} {
		if span/(multiple*power) <= float64(most) {
			return multiple * power
		}
	}
	return 10 * power
}
