package runtime

import (
	"context"
	"slices"
	"sync"

	"bullpen/internal/research"
)

// bell tells a run's agents that its mail or its board may have changed. The tables say how.
type bell struct {
	mu    sync.Mutex
	rings int
	next  chan struct{}
}

func (b *bell) ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rings++; b.next != nil {
		close(b.next)
		b.next = nil
	}
}

func (b *bell) count() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.rings
}

// rung is closed at the next ring. Take it before looking, so that no ring is missed.
func (b *bell) rung() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

func (x *execution) hear(event research.Event) {
	if event.Type == research.EventMailSent {
		x.bell.ring()
	}
}

// ringForMail finds the letters whose events did not reach this process.
func (e *Engine) ringForMail(ctx context.Context) error {
	e.mu.Lock()
	idle := len(e.active) == 0
	e.mu.Unlock()
	if idle {
		return nil
	}
	ids, err := e.Store.RunsWithMail(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	for x := range e.active {
		if slices.Contains(ids, x.runID) {
			x.bell.ring()
		}
	}
	return err
}

// sleep holds the agent, with its clock stopped, until over says so. over is asked again at each ring.
func (a *agent) sleep(ctx context.Context, reason research.Wait, over func() (bool, error)) error {
	for {
		rung := a.bell.rung()
		if awake, err := over(); err != nil {
			return err
		} else if awake {
			return a.setWait(ctx, "")
		}
		if err := a.setWait(ctx, reason); err != nil {
			return err
		}
		a.clock.pause()
		select {
		case <-rung:
			a.clock.resume()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (a *agent) setWait(ctx context.Context, reason research.Wait) error {
	if a.task.WaitsFor == reason {
		return nil
	}
	defer a.lockBoard()()
	from, kind := a.task.Status, research.EventTaskWaiting
	if a.task.Status, a.task.WaitsFor = research.TaskWaiting, reason; reason == "" {
		a.task.Status, kind = research.TaskInProgress, research.EventTaskWoken
	}
	a.move(from)
	a.emit(kind, research.EventData{WaitsFor: reason})
	return a.save(ctx)
}
