package runtime

import (
	"context"
	"io/fs"
	"slices"

	"bullpen/internal/research"
	"bullpen/internal/store"
)

// workspace is an attempt's view of the run's files: its own, and the accepted work of its ancestors.
// It shares nothing that changes with its agent, since a tool may outlive the attempt.
type workspace struct {
	*execution
	task research.Task
	key  store.AttemptKey
}

func (a *agent) workspace() workspace { return workspace{a.execution, a.task, a.key()} }

func (w workspace) Own(ctx context.Context, path string) ([]byte, error) {
	if w.isShared(path) {
		return w.readShared(ctx, path)
	}
	return w.read(ctx, w.key, path)
}

func (w workspace) Upstream(ctx context.Context, taskID, path string) ([]byte, error) {
	ancestor, readable := w.graph.ancestor(w.task.ID, taskID)
	if !readable {
		return nil, fs.ErrNotExist
	}
	return w.read(ctx, store.AttemptKey{RunID: w.runID, TaskID: taskID, Attempt: ancestor.LastAttempt().Number}, path)
}

func (w workspace) read(ctx context.Context, key store.AttemptKey, path string) ([]byte, error) {
	file, err := w.Store.Artifact(ctx, key, path)
	if research.FaultOf(err) == research.FaultNotFound {
		return nil, fs.ErrNotExist
	}
	return file.Content, err
}

func (w workspace) List(ctx context.Context, enough int) ([]string, error) {
	if w.board != nil {
		return w.listShared(ctx)
	}
	attempts := []store.AttemptKey{w.key}
	for ancestor := range w.graph.ancestors(w.task.ID) {
		attempts = append(attempts, store.AttemptKey{RunID: w.runID, TaskID: ancestor.ID, Attempt: ancestor.LastAttempt().Number})
	}
	files, err := w.Store.ArtifactsOf(ctx, attempts, enough)
	var own, upstream []string
	for _, file := range files {
		if file.TaskID == w.key.TaskID {
			own = append(own, file.Path)
		} else {
			upstream = append(upstream, file.TaskID+"/"+file.Path)
		}
	}
	slices.Sort(upstream)
	return append(own, upstream...), err
}
