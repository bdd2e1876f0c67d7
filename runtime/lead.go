package runtime

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bullpen/internal/research"
	"bullpen/internal/tools"
	"bullpen/presets"
)

// maxReminders is how often in a row a lead that stops too early gets another turn.
const maxReminders = 4

// joinTeam gives the agent of a task on a lead's board its teammate's role and model.
func (a *agent) joinTeam() {
	if !a.task.OnBoard() {
		return
	}
	name := a.task.Assignment.Owner
	if a.task.Active() {
		name = a.task.Assignment.Worker
	}
	a.board.mu.Lock()
	a.mate, _ = a.board.teammate(name)
	a.board.mu.Unlock()
	a.task.AgentID, a.task.Role, a.role = a.mate.AgentID, a.mate.Role, a.roles[a.mate.AgentID]
	a.role.ModelName = a.mate.Model
}

// teamTools are those that every member of a led team has without listing them.
func (a *agent) teamTools() []tools.Tool {
	if a.board == nil {
		return nil
	}
	return append(a.boardTools(), a.Tools[tools.ReadFile], a.Tools[tools.GlobSearch], a.Tools[tools.GrepSearch])
}

// awaitTeam makes a member of a led team wait, before a turn, for as long as a model call would be wasted.
func (a *agent) awaitTeam(ctx context.Context) error {
	switch {
	case a.board == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !a.task.Leads:
		return a.awaitReply(ctx)
	case a.talk.stopped():
		if err := a.afterLeadStops(ctx); err != nil {
			return err
		}
	}
	// The lead's last turn is kept for the answer. One that was only polling gets its turns back with the next letter.
	outOfTurns := a.turnsLeft() <= 1
	return a.sleep(ctx, research.WaitTeam, func() (bool, error) {
		if !a.onLastTurn() {
			return true, nil
		}
		now, err := a.lookAround(ctx)
		return !now.moving || !outOfTurns && a.inbox.wakes(), err
	})
}

// lookAround reads the board and the lead's mail at one moment.
func (a *agent) lookAround(ctx context.Context) (standing, error) {
	defer a.lockBoard()()
	unread, err := a.Store.UnreadMail(ctx, a.runID)
	now := a.graph.survey(unread)
	a.inbox.letters = slices.DeleteFunc(unread, func(letter research.Letter) bool { return !letter.IsFor(a.task) })
	return now, err
}

// afterLeadStops decides what a reply without tool calls meant: the answer, a wait, or work left undone.
func (a *agent) afterLeadStops(ctx context.Context) error {
	var now standing
	err := a.sleep(ctx, research.WaitTeam, func() (over bool, err error) {
		now, err = a.lookAround(ctx)
		return a.inbox.wakes() || len(now.unowned) > 0 || !now.moving, err
	})
	switch {
	case err != nil:
		return err
	case len(a.inbox.letters) == 0 && a.stoppedBeforePlanning():
		a.tell(research.NoteNoPlan, noPlanNote)
		return a.save(ctx)
	case len(now.open) == 0 && len(a.inbox.letters) == 0:
		return a.judge(ctx, a.talk.entries[len(a.talk.entries)-1].Message, false)
	case len(now.open) == 0, a.inbox.wakes():
		return nil
	case len(now.unowned) > 0:
		return a.remindLead(ctx, research.NoteDispatch, fmt.Sprintf(dispatchNote, nameTasks(now.unowned)),
			"the lead left these tasks without an owner: "+nameTasks(now.unowned))
	default:
		return a.remindLead(ctx, research.NoteStall, fmt.Sprintf(stallNote, a.describeBoard()),
			"the team was stuck and the lead did not free it; still open: "+nameTasks(now.open))
	}
}

// stoppedBeforePlanning is true once, and only while the lead has a turn with tools left.
func (a *agent) stoppedBeforePlanning() bool {
	return len(a.graph.onBoard()) == 0 && !a.talk.told(research.NoteNoPlan) && !a.onLastTurn()
}

func (a *agent) remindLead(ctx context.Context, note research.Note, text, cause string) error {
	if a.talk.reminders() >= maxReminders {
		return &ending{outcome: research.OutcomeIncomplete, cause: fmt.Sprintf("after %d reminders, %s", maxReminders, cause)}
	}
	a.tellAtLength(note, text)
	return a.save(ctx)
}

// reminders counts those since the lead last did something about the board.
func (c *conversation) reminders() (count int) {
	for _, entry := range slices.Backward(c.entries) {
		if entry.Note == research.NoteDispatch || entry.Note == research.NoteStall {
			count++
		}
		if c.succeeded(entry, func(call research.ToolCall) bool {
			return call.Name == spawnAgent || call.Name == taskUpdate || call.Name == sendMessage
		}) {
			break
		}
	}
	return count
}

// succeeded reports whether a reply made a matching call that did not fail.
func (c *conversation) succeeded(reply research.Entry, matches func(research.ToolCall) bool) bool {
	for i, call := range reply.ToolCalls {
		if at, answered := c.find(reply.Seq + 1 + i); answered && !c.entries[at].Failed && matches(call) {
			return true
		}
	}
	return false
}

// recapBoard shows a lead's new attempt what the earlier ones set going.
func (a *agent) recapBoard() {
	if a.task.Leads && len(a.graph.onBoard()) > 0 {
		a.tellAtLength(research.NoteMail, boardRecapNote+a.describeBoard())
	}
}

// teamRules is the part of the system prompt that says how a led team works. It is empty in a fixed team.
func teamRules(team *presets.Preset, role presets.Agent, offered []string) string {
	switch team.Lead {
	case "":
		return ""
	case role.ID:
	default:
		return teammateRules
	}
	var roles strings.Builder
	for _, role := range team.Roles() {
		usable := slices.DeleteFunc(slices.Clone(role.Tools), func(name string) bool { return !slices.Contains(offered, name) })
		fmt.Fprintf(&roles, "\n- %s: %s. Tools: %s.", role.ID, role.Title(), strings.Join(append(usable, sendMessage), ", "))
	}
	return fmt.Sprintf(leadRules, maxTeammates, maxBoardTasks, &roles)
}

// unrunCodeNotice closes the report of a team that would have run its code if it could.
func (a *agent) unrunCodeNotice() string {
	if _, on := a.Tools[presets.Shell]; on || a.run.Rehearsal || !a.team.RunsCode() {
		return ""
	}
	return unrunCodeLine
}
