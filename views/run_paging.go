package views

import (
	"net/url"
	"slices"

	"bullpen/internal/research"
)

// These keep the page of a large run as quick to follow as a small one's.
const (
	tasksPerPage = 50
	mostInGraph  = 300
)

// taskPage is the stretch of a list of tasks that a page shows.
type taskPage struct {
	all      []research.Task
	from, to int
}

// pageOf picks the stretch that holds the task which the address names, or else the first.
func (p RunPage) pageOf(tasks []research.Task) taskPage {
	at := max(slices.IndexFunc(tasks, func(task research.Task) bool { return task.ID == p.Sought }), 0)
	from := at - at%tasksPerPage
	return taskPage{tasks, from, min(from+tasksPerPage, len(tasks))}
}

func (t taskPage) tasks() []research.Task { return t.all[t.from:t.to] }

// TaskRows are the tasks that have a row on the overview, and the position in the run of the first.
func (p RunPage) TaskRows() (first int, tasks []research.Task) {
	page := p.pageOf(p.Tasks)
	return page.from, page.tasks()
}

func seeking(taskID string) string {
	if taskID == "" {
		return ""
	}
	return "?task=" + url.QueryEscape(taskID)
}

// taskLink opens a task on the overview. A task whose row is in view needs no new page.
func (p RunPage) taskLink(id string) string {
	anchor := "#task-" + url.PathEscape(id)
	_, rows := p.TaskRows()
	switch {
	case p.Tab == RunOverview && slices.ContainsFunc(rows, func(task research.Task) bool { return task.ID == id }):
		return anchor
	case len(p.Tasks) > tasksPerPage:
		return p.url(RunOverview) + seeking(id) + anchor
	default:
		return p.url(RunOverview) + anchor
	}
}

// statusCount is how many of a run's tasks have one status, and the first of them.
type statusCount struct {
	status research.TaskStatus
	count  int
	first  string
}

func (p RunPage) statusCounts() (counts []statusCount, bar []meterPart) {
	var sizes []int
	var tones []Tone
	for _, status := range []research.TaskStatus{
		research.TaskCompleted, research.TaskInProgress, research.TaskWaiting, research.TaskFailed,
		research.TaskBlocked, research.TaskCancelled, research.TaskPending,
	} {
		if tasks := p.tasksThatAre(status); len(tasks) > 0 {
			counts = append(counts, statusCount{status, len(tasks), tasks[0].ID})
			sizes, tones = append(sizes, len(tasks)), append(tones, ToneOf(status))
		}
	}
	return counts, meterParts(sizes, tones)
}

// tasksWhere keeps the run's order.
func (p RunPage) tasksWhere(holds func(research.Task) bool) (tasks []research.Task) {
	for _, task := range p.Tasks {
		if holds(task) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}
