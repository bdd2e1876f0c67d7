package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bullpen/internal/research"
	"bullpen/internal/store"
	"bullpen/internal/tools"
)

// inbox is an agent's unread mail, as of a number of rings. While the bell is silent it costs no query.
type inbox struct {
	rings   int
	letters []research.Letter
}

func (i inbox) wakes() bool { return slices.ContainsFunc(i.letters, research.Letter.Wakes) }

func (x *execution) unreadFor(ctx context.Context, task research.Task) ([]research.Letter, error) {
	letters, err := x.Store.UnreadMail(context.WithoutCancel(ctx), x.runID)
	return slices.DeleteFunc(letters, func(letter research.Letter) bool { return !letter.IsFor(task) }), err
}

func (a *agent) checkMail(ctx context.Context) (err error) {
	if rings := a.bell.count(); rings != a.inbox.rings {
		a.inbox.rings = rings
		a.inbox.letters, err = a.unreadFor(ctx, a.task)
	}
	return err
}

// readMail puts the unread letters into the conversation, and marks them in the same commit.
func (a *agent) readMail(ctx context.Context) error {
	if err := a.checkMail(ctx); err != nil || len(a.inbox.letters) == 0 {
		return err
	}
	if a.inbox.wakes() {
		a.attempt.Draft = "" // it must not win over a report that heeds the letter
	}
	answered := a.talk.stopped() && !a.task.Leads
	for _, letter := range a.inbox.letters {
		note, text := research.NoteMail, a.worded(letter)
		// The last turn has no tools, so a person's note that comes that late gives the agent its turns again.
		if letter.Kind == research.LetterSendBack || fromUser(letter) && a.talk.turns() > 0 && a.onLastTurn() {
			note = research.NoteSentBack
		}
		if answered || note == research.NoteSentBack {
			text += a.deliverAgain()
		}
		a.tellAtLength(note, text)
		letter.ReadBy = a.task.ID
		a.unsaved.Read = append(a.unsaved.Read, letter)
	}
	a.inbox.letters = nil
	return a.save(ctx)
}

func fromUser(letter research.Letter) bool { return letter.From == research.FromUser }

// tellAtLength is tell for a text that may not fit, of which the rest can be recalled.
func (a *agent) tellAtLength(note research.Note, text string) {
	entry := research.Entry{Note: note, Message: research.Message{Role: research.RoleUser}}
	if entry.Content, entry.Cut = shorten(text, a.resultBytes(), messageID(a.talk.lastSeq()+1)); entry.Cut {
		entry.Whole = text
	}
	a.add(entry)
	a.emit(research.EventWorkerNote, research.EventData{Note: note, Iteration: a.attempt.Iterations + 1})
}

func (a *agent) worded(letter research.Letter) string {
	sender := letter.From
	switch sender {
	case "":
		return letter.Text
	case research.FromUser:
		sender = "the person who asked for this work"
	case research.LeadName:
		sender = "your lead"
	}
	if letter.Decides() {
		return fmt.Sprintf(sentBackNote, sender, letter.Text)
	}
	return fmt.Sprintf(letterNote, sender, letter.Text)
}

func (a *agent) deliverAgain() string {
	if a.talk.called(func(name string) bool { return name == tools.WriteFile }) && !a.task.Leads {
		return deliverAgainInFile
	}
	return deliverAgainInReply
}

// recapMail gives a new attempt what people and agents wrote to the earlier ones.
func (a *agent) recapMail(ctx context.Context) error {
	if a.attempt.Number == 1 || a.bell.count() == 0 {
		return nil
	}
	letters, err := a.Store.Mail(ctx, a.runID)
	var texts []string
	for _, letter := range letters {
		if letter.ReadBy == a.task.ID && letter.From != "" && letter.Text != "" {
			texts = append(texts, a.worded(letter))
		}
	}
	if len(texts) > 0 {
		a.tellAtLength(research.NoteMail, recapNote+strings.Join(texts, "\n\n"))
	}
	return err
}

// errMailCame withdraws a call that has waited for its turn so long that it would miss a letter.
var errMailCame = errors.New("mail came")

// overtaken returns errMailCame if a letter should go before the call that has just got its slot.
func (a *agent) overtaken(ctx context.Context) error {
	if err := a.checkMail(ctx); err != nil || a.summarising || !a.inbox.wakes() {
		return err
	}
	return errMailCame
}

// conclude judges a final reply, unless the agent has more to hear first.
func (a *agent) conclude(ctx context.Context, reply research.Message, last bool) error {
	if err := a.checkMail(ctx); err != nil {
		return err
	}
	switch {
	case !last && (a.task.Leads || a.inbox.wakes()):
		return a.save(ctx)
	case a.task.Leads:
		if open := a.graph.survey(nil).open; len(open) > 0 {
			return &ending{outcome: research.OutcomeIncomplete, cause: a.whyLast() + " with these tasks still open: " + nameTasks(open)}
		}
	}
	return a.judge(ctx, reply, last)
}

// closeUnlessMail completes the task, unless a letter was stored first. Then it keeps only the reply,
// and the conversation goes on. The store decides, since it also refuses letters to a task that has ended.
func (a *agent) closeUnlessMail(ctx context.Context, end *ending, heedsAgents bool) (closed bool, err error) {
	task, attempt, unsaved := a.task, a.attempt, a.unsaved
	if a.unsaved.UnlessMail = fromUser; heedsAgents {
		a.unsaved.UnlessMail = research.Letter.Wakes
	}
	if err := a.close(ctx, end); !errors.Is(err, store.ErrUnreadMail) {
		return err == nil, err
	}
	a.task, a.attempt, a.unsaved = task, attempt, unsaved
	a.bell.ring() // the letter's own event may not have come yet
	return false, a.save(ctx)
}
