package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

// mostGrowth allows for noise and for caches that a larger job outgrows. A quadratic cost gives up to 10.
const mostGrowth = 1.5

// tenfold makes a case that takes the same measures at a usual size and at ten times it, on one warm server.
// The first row is a cost for each unit of the size, and a last row shows how that grew.
func tenfold(name, subject string, usual int, rows []row, measure func(ctx context.Context, r *rig, size int) ([]float64, error)) benchCase {
	sizes := []int{usual, 10 * usual}
	c := benchCase{name: name, oursOnly: true}
	for _, size := range sizes {
		lead := fmt.Sprintf(subject, humanize.Comma(int64(size)))
		for _, r := range rows {
			c.rows, lead = append(c.rows, row{lead + ": " + r.label, r.unit, r.target}), "the same"
		}
	}
	c.rows = append(c.rows, row{"growth in " + rows[0].label, "×", under(mostGrowth)})
	c.trial = func(ctx context.Context, r *rig) ([]float64, error) {
		if err := r.startAnalysts(ctx); err != nil {
			return nil, err
		}
		var values [2][]float64
		for i, size := range sizes {
			err := r.forgetModelCalls(ctx)
			if err == nil {
				values[i], err = measure(ctx, r, size)
			}
			if err != nil {
				return nil, fmt.Errorf("at size %d: %w", size, err)
			}
		}
		return append(slices.Concat(values[:]...), values[1][0]/values[0][0]), nil
	}
	return c
}
