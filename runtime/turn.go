package runtime

import (
	"context"
	"errors"
	"fmt"

	"bullpen/internal/research"
	"bullpen/internal/tools"
)

// converse takes turns until it returns an *ending, or the error that interrupted it.
// Each step finds in the transcript whether it has anything to do, so a turn can be taken up at any point.
func (a *agent) converse(ctx context.Context) error {
	turn := []func(context.Context) error{a.answerCalls, a.awaitTeam, a.readMail, a.limitRevision, a.remind, a.speak}
	for {
		for _, step := range turn {
			if err := step(ctx); err != nil {
				return err
			}
		}
	}
}

// speak gets the model's reply, and stores it before its tools run.
func (a *agent) speak(ctx context.Context) error {
	last := a.onLastTurn()
	reply, err := a.nextReply(ctx, last)
	if errors.Is(err, errMailCame) {
		return nil
	} else if err != nil {
		return err
	}
	a.attempt.Iterations++
	a.add(research.Entry{Message: reply})
	a.unsaved.Call.Seq = a.talk.lastSeq()
	if len(reply.ToolCalls) == 0 || last {
		return a.conclude(ctx, reply, last)
	}
	for _, call := range reply.ToolCalls {
		a.emit(research.EventToolCall, research.EventData{
			Tool: call.Name, CallID: call.ID, Iteration: a.attempt.Iterations, Arguments: a.previewArguments(call.Arguments),
		})
	}
	if len(reply.ToolCalls) == 1 && reply.ToolCalls[0].Name == tools.WriteFile {
		// Writing a file is nothing but a commit, so it shares the reply's.
		return a.answerCalls(context.WithoutCancel(ctx))
	}
	return a.save(ctx)
}

func (a *agent) turnsLeft() int { return a.role.MaxIterations - a.talk.turns() }

func (a *agent) onLastTurn() bool { return a.turnsLeft() <= 1 || a.talk.stuck() }

func (a *agent) hasTurnLeft() bool { return a.turnsLeft() > 0 && !a.talk.stuck() }

func (a *agent) whyLast() string {
	if a.talk.stuck() {
		return "it was stopped for repeating the same tool call"
	}
	return fmt.Sprintf("it used all %d of its turns", a.role.MaxIterations)
}

// remind gives the most pressing of the notes that are due.
func (a *agent) remind(ctx context.Context) error {
	switch wrapUp := a.wrapUp(); {
	case a.talk.turns() == 0:
	case a.onLastTurn():
		a.announceLastTurn()
	case a.turnsLeft() <= wrapUp.turnsLeft && !a.talk.told(wrapUp.note):
		a.tell(wrapUp.note, fmt.Sprintf(wrapUp.text, a.turnsLeft()))
	case a.task.OnBoard() && a.talk.needsStatusCheck():
		a.checkStatus()
	case !a.talk.told(research.NoteBudget) && !a.run.Rehearsal && a.ledger.nearCap(&a.account):
		a.tell(research.NoteBudget, budgetNote)
	}
	if len(a.unsaved.Entries) == 0 {
		return nil
	}
	return a.save(ctx)
}

func (a *agent) announceLastTurn() {
	if a.talk.told(research.NoteLastTurn) {
		return
	}
	a.tell(research.NoteLastTurn, lastTurnNote)
	if !a.talk.stuck() {
		a.emit(research.EventWorkerIterationLimit, research.EventData{Iterations: new(a.role.MaxIterations)})
	}
}

// warning is a note that is due once an agent has so few turns left. Its text takes their number.
type warning struct {
	turnsLeft int
	note      research.Note
	text      string
}

func (a *agent) wrapUp() warning {
	switch most := a.role.MaxIterations; {
	case a.task.Leads:
		return warning{handOverTurns, research.NoteHandOver, leadHandOverNote}
	case a.task.OnBoard():
		return warning{handOverTurns, research.NoteHandOver, handOverNote}
	default:
		return warning{most - most*4/5, research.NoteWrapUp, wrapUpNote}
	}
}
