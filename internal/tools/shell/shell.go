// Package shell offers bash inside a bubblewrap sandbox.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"bullpen/internal/tools"
)

// Limits bound one command.
type Limits struct {
	Time        time.Duration
	MemoryBytes int64 // of all its processes together
	Processes   int
	DiskBytes   int64 // of its folder, and again of /tmp
	OutputBytes int   // of each stream
}

// DefaultLimits suit a script that works on tables.
var DefaultLimits = Limits{Time: maxTime, MemoryBytes: maxMemoryBytes, Processes: maxProcesses, DiskBytes: maxDiskBytes, OutputBytes: maxOutputBytes}

const (
	maxTime         = 2 * time.Minute
	maxMemoryBytes  = 1 << 30
	maxProcesses    = 128
	maxDiskBytes    = 256 << 20
	maxOutputBytes  = 50_000
	commandsAtOnce  = 4
	maxCommandBytes = 100_000 // Linux takes no longer argument
)

type arguments struct {
	Command  string   `json:"command"`
	Evidence []string `json:"evidence,omitempty" jsonschema:"ids such as E3, to be copied in as evidence/E3.txt"`
}

type outcome struct {
	Status   string   `json:"status"`
	ExitCode int      `json:"exit_code"`
	Error    string   `json:"error,omitempty"`
	Written  []string `json:"files_written,omitempty"`
	NotKept  []string `json:"files_not_kept,omitempty"`
	Stderr   string   `json:"stderr"`
	Stdout   string   `json:"stdout"`
}

// New makes the tool, after proving that the sandbox works here. dataDir is hidden even if it lies among the system's folders.
func New(ctx context.Context, limits Limits, dataDir string) (tools.Tool, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return tools.Tool{}, errors.New("bubblewrap (bwrap) is not installed")
	}
	box := sandbox{program: program, limits: limits, dataDir: dataDir}
	trial := box
	trial.limits = DefaultLimits
	if result, _, err := trial.run(ctx, "true", nil); err != nil || result.Status != "ok" {
		return tools.Tool{}, fmt.Errorf("bubblewrap does not work here: %s", cmp.Or(strings.TrimSpace(result.Stderr), result.Error, fmt.Sprint(err)))
	}
	turns := make(chan struct{}, commandsAtOnce)
	description := fmt.Sprintf("Run a bash command in a folder that holds your files, with no network, for at most %s. Files that it writes there are kept; deleting one has no effect. Its output is not evidence.", limits.Time)
	return tools.New("bash", tools.Writing, description, func(ctx context.Context, env tools.Env, args arguments) (tools.Result, error) {
		if len(args.Command) > maxCommandBytes || strings.ContainsRune(args.Command, 0) {
			return tools.Result{}, fmt.Errorf("a command is text of at most %d bytes; write it to a file and run that", maxCommandBytes)
		}
		select {
		case turns <- struct{}{}:
			defer func() { <-turns }()
		case <-ctx.Done():
			return tools.Result{}, ctx.Err()
		}
		given, err := gather(ctx, env, args.Evidence)
		if err != nil {
			return tools.Result{}, err
		}
		result, written, err := box.run(ctx, args.Command, given)
		return tools.Result{Text: tools.JSON(result), Files: written}, err
	}).WithExample(`{"command":"ls"}`), nil
}
