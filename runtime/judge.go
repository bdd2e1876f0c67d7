package runtime

import (
	"context"
	"slices"
	"strings"

	"bullpen/internal/research"
	"bullpen/runtime/deliverable"
)

// judge ends the attempt on a final reply, or gives the agent its one chance to repair it.
func (a *agent) judge(ctx context.Context, reply research.Message, last bool) error {
	if a.attempt.Draft != "" {
		return a.endRevision(ctx, reply.Content, last)
	}
	answer, err := a.answerIn(ctx, reply)
	switch {
	case err != nil:
		return err
	case len(reply.ToolCalls) > 0 && !answer.FromReport:
		return &ending{outcome: research.OutcomeIncomplete, cause: a.whyLast() + " without giving an answer"}
	case a.run.Rehearsal: // it quotes the prompts, which may say anything
		return &ending{outcome: research.OutcomeCompleted, summary: answer.Text}
	}
	switch flaw := deliverable.Check(answer); {
	case flaw == nil:
		return a.accept(ctx, answer.Text, last)
	case last || a.talk.told(research.NoteRepair):
		return &ending{outcome: research.OutcomeIncomplete, cause: flaw.Reason}
	default:
		a.tell(research.NoteRepair, flaw.Repair)
		return a.save(ctx)
	}
}

// answerIn finds what the agent hands in: its report.md, or else its final reply.
func (a *agent) answerIn(ctx context.Context, reply research.Message) (deliverable.Answer, error) {
	report, err := a.writtenReport(ctx)
	answer := deliverable.Answer{
		Text: report, FromReport: true, DataRole: deliverable.IsDataRole(a.role.Tools), Fetched: a.talk.fetched(),
		CalledTool: a.talk.called(func(name string) bool { return deliverable.IsDataTool(name) && slices.Contains(a.role.Tools, name) }),
	}
	if strings.TrimSpace(report) == "" {
		answer.Text, answer.FromReport = reply.Content, false
	}
	return answer, err
}
