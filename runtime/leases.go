package runtime

import (
	"context"
	"slices"
	"time"

	"bullpen/internal/store"
)

const renewEvery = store.LeaseLength / 5

// Tend keeps this process's leases fresh and takes up abandoned runs, until ctx ends.
func (e *Engine) Tend(ctx context.Context) {
	ticker := time.NewTicker(renewEvery)
	defer ticker.Stop()
	handedOver := make(chan struct{}, 1)
	e.Store.OnSignal(store.TopicLeases, func(string) {
		select {
		case handedOver <- struct{}{}:
		default:
		}
	})
	for {
		// Renewing comes first, so that a machine that has slept keeps its own runs.
		for _, duty := range []func(context.Context) error{e.renewLeases, e.recoverRuns, e.Store.TendReservations, e.ringForMail} {
			if err := duty(ctx); err != nil && ctx.Err() == nil {
				e.Log.Error("tend the runs' leases", "error", e.explain(err))
			}
		}
		select {
		case <-ticker.C:
		case <-handedOver:
		case <-ctx.Done():
			return
		}
	}
}

func (e *Engine) renewLeases(ctx context.Context) error {
	var holds []store.Hold
	e.mu.Lock()
	for x := range e.active {
		if x.hold.RunID != "" {
			holds = append(holds, x.hold)
		}
	}
	e.mu.Unlock()
	if len(holds) == 0 {
		return nil
	}
	lost, err := e.Store.RenewLeases(ctx, holds)
	if err != nil {
		return err
	}
	e.letGo(func(x *execution) bool { return slices.Contains(lost, x.hold) })
	return e.readDailySpend(ctx)
}

func (e *Engine) recoverRuns(ctx context.Context) error {
	ids, err := e.Store.AbandonedRuns(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	return e.Store.RecoverRuns(ctx, ids)
}

// readDailySpend brings in what earlier and other processes have spent today.
func (e *Engine) readDailySpend(ctx context.Context) error {
	day := store.SpendDay(e.Store.Now())
	spent, err := e.Store.SpentOn(ctx, day)
	if err == nil {
		e.ledger.atLeast(day, spent)
	}
	return err
}
