package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bullpen/internal/excerpt"
	"bullpen/internal/research"
	"bullpen/internal/store"
	"bullpen/internal/tools"
)

const (
	taskCreate  = "task_create"
	taskUpdate  = "task_update"
	taskList    = "task_list"
	taskGet     = "task_get"
	spawnAgent  = "spawn_agent"
	sendMessage = "send_message"

	maxBoardCallBytes = 64 << 10
	maxSubjectBytes   = 300
)

// boardTool makes a tool that runs on its agent's goroutine with the board locked, and leaves its effects in a.unsaved.
func boardTool[Args any](name, description string, run func(Args) (string, error)) tools.Tool {
	return tools.New(name, tools.Board, description, func(_ context.Context, _ tools.Env, args Args) (tools.Result, error) {
		text, err := run(args)
		return tools.Result{Text: text}, err
	})
}

func (a *agent) boardTools() []tools.Tool {
	offered := []tools.Tool{
		boardTool(taskCreate, "Put a task on the team's board. It starts by itself once it has an owner and the tasks that block it have completed.", a.createTask),
		boardTool(taskUpdate, "Change a task: give it an owner, make it wait for others, send it back or cancel it.", a.updateTask),
		boardTool(taskList, "List the board's tasks and teammates. News reaches you by itself, so there is no need to poll.", a.listTasks),
		boardTool(taskGet, "Read one task in full, with its report if it has completed.", a.getTask),
		boardTool(sendMessage, "Write to the lead or to a teammate, who reads it before their next turn.", a.sendMessage),
	}
	if a.task.Leads {
		offered = append(offered, boardTool(spawnAgent, "Start a teammate in one of the team's roles. It sees only this brief, its tasks and the reports that they build on.", a.spawn))
	}
	return offered
}

// answerOnBoard stores a call's effects in one transaction with its result, so that they happen once.
func (a *agent) answerOnBoard(ctx context.Context, env tools.Env, tool tools.Tool, call openCall) error {
	defer a.lockBoard()()
	var refusal error
	if len(call.Arguments) > maxBoardCallBytes {
		refusal = fmt.Errorf("the arguments have %d bytes, and the limit is %d; put long material in a file", len(call.Arguments), maxBoardCallBytes)
	}
	draft := a.attempt.Draft
	result := a.runTool(ctx, env, tool, call, refusal)
	if result.err != nil {
		a.unsaved, a.attempt.Draft = store.Step{}, draft
	}
	a.addResult(result, env.ResultBytes)
	return a.save(ctx)
}

// boardID is a task's id, which models write as 3, "3" or "#3".
type boardID string

func (id *boardID) UnmarshalJSON(text []byte) error {
	*id = boardID(strings.Trim(string(text), `"# `))
	return nil
}

func (a *agent) boardTask(id boardID) (research.Task, error) {
	tasks := a.graph.onBoard()
	if at := slices.IndexFunc(tasks, func(task research.Task) bool { return task.ID == string(id) }); at >= 0 {
		return tasks[at], nil
	}
	if len(tasks) == 0 {
		return research.Task{}, fmt.Errorf("there is no task %.40q; the board is empty", id)
	}
	return research.Task{}, fmt.Errorf("there is no task %.40q; the ids are 1 to %d", id, len(tasks))
}

func (a *agent) listTasks(struct{}) (string, error) {
	return a.unlessKnown("The board", a.describeBoard()), nil
}

type getArgs struct {
	TaskID boardID `json:"task_id"`
}

func (a *agent) getTask(args getArgs) (string, error) {
	task, err := a.boardTask(args.TaskID)
	if err != nil {
		return "", err
	}
	return a.unlessKnown("Task "+task.ID, a.describeTask(task)), nil
}

type createArgs struct {
	Subject      string    `json:"subject" jsonschema:"one line"`
	Goal         string    `json:"goal,omitempty" jsonschema:"the question that it settles, and why that matters"`
	Scope        []string  `json:"scope,omitempty"`
	Deliverables []string  `json:"deliverables,omitempty"`
	Acceptance   []string  `json:"acceptance,omitempty" jsonschema:"what the result will be checked against"`
	Constraints  []string  `json:"constraints,omitempty"`
	Interfaces   []string  `json:"interfaces,omitempty" jsonschema:"names, formats and units that other tasks rely on"`
	Handoff      string    `json:"handoff,omitempty" jsonschema:"what those who build on it need from it"`
	Owner        string    `json:"owner,omitempty" jsonschema:"a teammate's name; it may be spawned afterwards"`
	BlockedBy    []boardID `json:"blockedBy,omitempty" jsonschema:"the ids of the tasks whose reports it needs"`
}

func (a *agent) createTask(args createArgs) (string, error) {
	task, err := a.newTask(research.Assignment{
		Subject: args.Subject, Goal: args.Goal, Scope: args.Scope, Deliverables: args.Deliverables, Acceptance: args.Acceptance,
		Constraints: args.Constraints, Interfaces: args.Interfaces, Handoff: args.Handoff,
	})
	if err != nil {
		return "", err
	}
	if err := errors.Join(a.block(&task, args.BlockedBy), a.assign(&task, args.Owner)); err != nil {
		return "", err
	}
	a.create(task)
	return a.changed(task), nil
}

func (a *agent) newTask(work research.Assignment) (research.Task, error) {
	count := len(a.graph.onBoard())
	work.Subject = excerpt.OneLine(work.Subject)
	switch {
	case work.Subject == "" || len(work.Subject) > maxSubjectBytes:
		return research.Task{}, fmt.Errorf("subject takes one line of up to %d bytes; put the rest in goal", maxSubjectBytes)
	case count >= maxBoardTasks:
		return research.Task{}, fmt.Errorf("the board is full, with %d tasks; finish with those", maxBoardTasks)
	}
	return research.Task{ID: strconv.Itoa(count + 1), Status: research.TaskPending, Assignment: work}, nil
}

func (a *agent) create(task research.Task) {
	a.unsaved.Created = append(a.unsaved.Created, task)
	a.announce(research.EventTaskCreated, task)
}

func (a *agent) edit(task research.Task) {
	a.unsaved.Edited = append(a.unsaved.Edited, task)
	a.announce(research.EventTaskUpdated, task)
}

func (a *agent) announce(kind research.EventType, task research.Task) {
	a.attempt.Draft = "" // an answer from before this change can no longer stand
	a.unsaved.Events = append(a.unsaved.Events, task.Event(kind, research.EventData{
		Subject: task.Assignment.Subject, Owner: task.Assignment.Owner, BlockedBy: task.DependsOn, Status: string(task.Status),
	}))
}

// changed is the result of a call that changed a task.
func (a *agent) changed(task research.Task, remarks ...string) string {
	return tools.JSON(struct {
		Status string `json:"status"`
		TaskID string `json:"task_id"`
		State  string `json:"state"`
		Note   string `json:"note,omitempty"`
	}{"ok", task.ID, a.state(task), strings.Join(remarks, " ")})
}

func (a *agent) block(task *research.Task, ids []boardID) error {
	for _, id := range ids {
		if string(id) == task.ID {
			return fmt.Errorf("refused, since that would close a cycle: %s -> %[1]s", task.ID)
		}
		blocker, err := a.boardTask(id)
		if err != nil {
			return err
		}
		if path := a.graph.pathTo(blocker.ID, task.ID); path != nil {
			return fmt.Errorf("refused, since that would close a cycle: %s -> %s", task.ID, strings.Join(path, " -> "))
		}
		switch {
		case slices.Contains(task.DependsOn, blocker.ID):
		case task.Status != research.TaskPending:
			return fmt.Errorf("task %s has already started, so it cannot wait for another", task.ID)
		case blocker.Assignment.Dropped:
			return fmt.Errorf("task %s was cancelled, so nothing can wait for it", blocker.ID)
		default:
			task.DependsOn = append(slices.Clone(task.DependsOn), blocker.ID)
		}
	}
	return nil
}

// assign names a task's owner, who need not have been spawned yet.
func (a *agent) assign(task *research.Task, owner string) error {
	work := &task.Assignment
	mate, spawned := a.board.teammate(strings.TrimSpace(owner))
	owner = cmp.Or(mate.Name, strings.TrimSpace(owner))
	switch {
	case owner == "" || owner == work.Owner:
		return nil
	case !a.task.Leads:
		return errors.New("only the lead gives out tasks; leave owner out, and the lead is told")
	case task.Status.Ended():
		return fmt.Errorf("task %s is %s; to have it done again, also set status to pending", task.ID, task.Status)
	case work.Starts >= maxStarts:
		return errStartedTooOften(*task)
	}
	if work.Owner = owner; spawned && !task.Active() {
		task.AgentID, task.Role = mate.AgentID, mate.Role
	}
	return a.checkName(owner)
}

func errStartedTooOften(task research.Task) error {
	return fmt.Errorf("task %s has been started %d times, which is the limit; cancel it, or work with what it gave", task.ID, maxStarts)
}

type messageArgs struct {
	To      string `json:"to" jsonschema:"lead, or a teammate's name"`
	Content string `json:"content"`
	Wait    bool   `json:"wait,omitempty" jsonschema:"true to sleep until an answer comes, if you cannot go on without one"`
}

func (a *agent) sendMessage(args messageArgs) (string, error) {
	text, err := research.LetterText(args.Content)
	if err != nil {
		return "", err
	}
	to := strings.TrimSpace(args.To)
	mate, isMate := a.board.teammate(to)
	hasWork := func(task research.Task) bool { return task.Assignment.Owner == mate.Name && !task.Status.Ended() }
	switch {
	case a.board.messages >= maxMessages:
		return "", fmt.Errorf("the team has sent %d messages, which is the limit; put what you have to say in your report", maxMessages)
	case isMate && mate.Name == a.name(), !isMate && a.task.Leads && a.namesLead(to):
		return "", errors.New("that is you")
	case isMate && !slices.ContainsFunc(a.graph.onBoard(), hasWork):
		return "", fmt.Errorf("%s has ended and would never read it; the lead can send its work back or give it a task", mate.Name)
	case isMate:
		to = mate.Name
	case a.namesLead(to):
		to = a.graph.lead
	default:
		return "", fmt.Errorf("nobody is called %.64q; task_list names the teammates", to)
	}
	a.send(research.LetterMessage, a.name(), to, text)
	return `{"status":"ok"}`, nil
}

func (a *agent) namesLead(name string) bool {
	return slices.ContainsFunc([]string{research.LeadName, "team-lead", a.team.Lead, a.graph.lead}, func(alias string) bool { return strings.EqualFold(alias, name) })
}
