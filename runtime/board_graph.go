package runtime

import (
	"slices"

	"bullpen/internal/research"
)

// A lead's graph changes while it runs, and has at most maxBoardTasks, so these look at all of it each time.

func (g *graph) admit(teammate string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.teammates = append(g.teammates, teammate)
}

// put adds tasks, or replaces those with the same ids.
func (g *graph) put(tasks []research.Task) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, task := range tasks {
		if g.nodes[task.ID] == nil {
			g.nodes[task.ID] = &node{}
			g.order = append(g.order, g.nodes[task.ID])
		}
		g.nodes[task.ID].task = task
	}
}

// onBoard lists every task but the lead's own.
func (g *graph) onBoard() (tasks []research.Task) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for _, n := range g.order[1:] {
		tasks = append(tasks, n.task)
	}
	return tasks
}

// over reports whether the lead has ended, which ends its team's work too.
func (g *graph) over() bool { return g.lead != "" && g.task(g.lead).Status.Ended() }

// takeStartable hands the scheduler each task that should be at work and is not.
func (g *graph) takeStartable() (tasks []research.Task) {
	if g.over() {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, n := range g.order {
		if !n.taken && (n.task.Leads || n.task.Active() || g.mayStart(n)) {
			n.taken = true
			tasks = append(tasks, n.task)
		}
	}
	return tasks
}

func (g *graph) release(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.nodes[id].taken = false
}

// mayStart reports whether a task is the first of its owner's that has its inputs, and that owner has nothing in hand.
func (g *graph) mayStart(n *node) bool {
	owner := n.task.Assignment.Owner
	lacks := func(id string) bool { return g.nodes[id].task.Status != research.TaskCompleted }
	isReady := func(other *node) bool {
		return other.task.Status == research.TaskPending && other.task.Assignment.Owner == owner && !slices.ContainsFunc(other.task.DependsOn, lacks)
	}
	inHand := func(other *node) bool { return other.task.Active() && other.task.Assignment.Worker == owner }
	return isReady(n) && slices.Contains(g.teammates, owner) && g.order[slices.IndexFunc(g.order, isReady)] == n && !slices.ContainsFunc(g.order, inHand)
}

func (g *graph) stillStartable(id string) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.mayStart(g.nodes[id])
}

// standing is how a board's tasks stand.
type standing struct {
	open    []research.Task
	unowned []research.Task
	// moving means that some task is at work, or will be without the lead's help.
	moving bool
}

func (g *graph) survey(unread []research.Letter) (s standing) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for _, n := range g.order[1:] {
		task := n.task
		if task.Done() {
			continue
		}
		s.open = append(s.open, task)
		if !task.Active() && !slices.Contains(g.teammates, task.Assignment.Owner) {
			s.unowned = append(s.unowned, task)
		}
		answered := task.Status == research.TaskWaiting &&
			slices.ContainsFunc(unread, func(letter research.Letter) bool { return letter.IsFor(task) && letter.Wakes() })
		s.moving = s.moving || task.Status == research.TaskInProgress || task.Recalled() || answered || g.mayStart(n)
	}
	return s
}

// pathTo finds a chain of dependencies from one task to another, both included. It is nil if there is none.
func (g *graph) pathTo(from, to string) []string {
	seen := map[string]bool{}
	var visit func(id string) []string
	visit = func(id string) []string {
		if id == to {
			return []string{id}
		}
		if seen[id] {
			return nil
		}
		seen[id] = true
		for _, next := range g.task(id).DependsOn {
			if path := visit(next); path != nil {
				return append([]string{id}, path...)
			}
		}
		return nil
	}
	return visit(from)
}
