package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"bullpen/internal/evidence/record"
	"bullpen/internal/market"
	"bullpen/internal/market/source"
	"bullpen/internal/research"
	"bullpen/internal/store"
)

// settledTogether is how many calls share one sync to disk.
const settledTogether = 50

// RecordFilter picks a part of the track record.
type RecordFilter = record.Filter

// Record is a part of the track record.
type Record struct {
	RecordFilter
	record.Sums
	Calls []research.RecordedCall // the newest of them
}

// recordBook is filled when the record is first asked for, and brought up to date each time.
type recordBook struct {
	sync.Mutex
	record.Book
}

// Record sums up the track record, and lists so many of its calls.
func (a *App) Record(ctx context.Context, filter RecordFilter, listed int) (r Record, err error) {
	if filter.By == "" {
		filter.By = record.ByTeam
	}
	if !slices.Contains(record.Groupings, filter.By) {
		return r, invalid("the record is grouped by team, version, model or symbol, not by %.40q", filter.By)
	}
	a.book.Lock()
	defer a.book.Unlock()
	stored, err := a.Store.UpdateBook(ctx, &a.book)
	if err == nil && stored != a.book.Len() {
		a.book.Book = record.Book{}
		_, err = a.Store.UpdateBook(ctx, &a.book)
	}
	if err != nil {
		return r, err
	}
	sums, newest := a.book.Sum(filter, listed)
	calls, err := a.Store.RecordedCalls(ctx, newest)
	return Record{filter, sums, calls}, err
}

// SettleCalls looks at the prices of every open call now, without waiting until it is due.
func (a *App) SettleCalls(ctx context.Context) error {
	return a.settleDue(ctx, a.Store.Now().AddDate(100, 0, 0))
}

func (a *App) settleDue(ctx context.Context, by time.Time) error {
	calls, err := a.Store.DueCalls(ctx, by)
	if err != nil {
		return err
	}
	bars := a.barsOnce(ctx)
	// Oldest first, so that the first request for a symbol covers the later ones.
	slices.SortStableFunc(calls, func(x, y research.RecordedCall) int { return x.Began().Compare(y.Began()) })
	for batch := range slices.Chunk(calls, settledTogether) {
		due := make([]time.Time, len(batch))
		for i := range batch {
			if batch[i], due[i] = record.Settle(batch[i], a.Store.Now(), bars); ctx.Err() != nil {
				return ctx.Err()
			}
			batch[i].Note = a.Redactor.Text(batch[i].Note)
		}
		err := a.Store.Write(ctx, func(tx *store.Tx) (err error) {
			for i := 0; i < len(batch) && err == nil; i++ {
				err = tx.ScoreCall(batch[i], due[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// barsOnce asks for each symbol's prices once, from the first day wanted until today.
func (a *App) barsOnce(ctx context.Context) record.Bars {
	type answer struct {
		first  string
		series market.Series
		err    error
	}
	answers := map[market.Symbol]answer{}
	return func(symbol market.Symbol, first, _ string) (market.Series, error) {
		known, asked := answers[symbol]
		if !asked || first < known.first && known.err == nil {
			known.first = first
			known.series, known.err = a.Market.Bars(ctx, source.BarsQuery{Symbol: symbol, From: first, To: a.Market.LatestDay("")})
			answers[symbol] = known
		}
		return known.series, known.err
	}
}
