package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"bullpen/internal/research"
)

// The names of the file tools.
const (
	ReadFile  = "read_file"
	WriteFile = "write_file"
	EditFile  = "edit_file"
)

// MaxFileBytes bounds one artifact.
const MaxFileBytes = 16 << 20

const maxPathBytes = 255

// Files are the artifacts that a task may read. A missing one is fs.ErrNotExist.
type Files interface {
	// Own reads a file of the current attempt.
	Own(ctx context.Context, path string) ([]byte, error)
	// Upstream reads a file of a task that this one builds on.
	Upstream(ctx context.Context, taskID, path string) ([]byte, error)
	// List names every readable file: the task's own as path, and the others as task/path.
	// Once it has enough, it may leave out those of the farthest tasks.
	List(ctx context.Context, enough int) ([]string, error)
}

// AllFiles asks Files.List for every name.
const AllFiles = math.MaxInt

type fileResult struct {
	Status       string  `json:"status"`
	Path         string  `json:"path"`
	BytesWritten *int    `json:"bytes_written,omitempty"`
	Message      string  `json:"message,omitempty"`
	Content      *string `json:"content,omitempty"`
}

type readArgs struct {
	Path   string `json:"path" jsonschema:"one of your files, or TASK_ID/path for a file of a task before yours"`
	Offset int    `json:"offset,omitempty" jsonschema:"lines to skip"`
	Limit  int    `json:"limit,omitempty" jsonschema:"the most lines to return"`
}

var readFile = New(ReadFile, Reading, "Read a text file written by you or by a task before yours.",
	func(ctx context.Context, env Env, args readArgs) (Result, error) {
		content, err := readAny(ctx, env.Files, args.Path)
		if err != nil {
			return Result{}, err
		}
		if !utf8.Valid(content) {
			return Result{}, fmt.Errorf("%s is not a text file", args.Path)
		}
		lines := strings.SplitAfter(string(content), "\n")
		lines = lines[min(max(args.Offset, 0), len(lines)):]
		result := fileResult{Status: "ok", Path: args.Path}
		if args.Limit > 0 && args.Limit < len(lines) {
			lines, result.Message = lines[:args.Limit], "the file goes on after these lines"
		}
		result.Content = new(strings.Join(lines, ""))
		return Result{Text: JSON(result)}, nil
	})

func readAny(ctx context.Context, files Files, name string) ([]byte, error) {
	// Models often reach for another task's folder through the parent folder.
	name, elsewhere := strings.CutPrefix(cleanPath(name), "../")
	name, err := CheckPath(name)
	if err != nil {
		return nil, err
	}
	if !elsewhere {
		if content, err := files.Own(ctx, name); !errors.Is(err, fs.ErrNotExist) {
			return content, err
		}
	}
	taskID, rest, _ := strings.Cut(name, "/")
	content, err := files.Upstream(ctx, taskID, rest)
	return content, explainMissing(ctx, files, name, err)
}

func explainMissing(ctx context.Context, files Files, name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	const most = 40
	names, err := files.List(ctx, most+1)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return fmt.Errorf("there is no file %s, nor any other yet", name)
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return fmt.Errorf("there is no file %s here; you can read: %s", name, strings.Join(names, ", "))
}

type writeArgs struct {
	Path    string `json:"path" jsonschema:"a relative path, such as report.md"`
	Content string `json:"content"`
}

var writeFile = New(WriteFile, Writing, "Create or replace one of your own text files.",
	func(_ context.Context, _ Env, args writeArgs) (Result, error) {
		name, err := CheckPath(args.Path)
		if err != nil {
			return Result{}, err
		}
		return written(name, args.Content, "")
	})

type editArgs struct {
	Path    string `json:"path"`
	OldText string `json:"old_text" jsonschema:"the exact text to replace; only its first match changes"`
	NewText string `json:"new_text"`
}

var editFile = New(EditFile, Writing, "Replace a passage in one of your own files.",
	func(ctx context.Context, env Env, args editArgs) (Result, error) {
		name, err := CheckPath(args.Path)
		if err != nil {
			return Result{}, err
		}
		content, err := env.Files.Own(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			return Result{}, fmt.Errorf("you have no file %s; only your own files can be edited", name)
		}
		if err != nil {
			return Result{}, err
		}
		before, after, found := strings.Cut(string(content), args.OldText)
		if !found || args.OldText == "" {
			return Result{}, fmt.Errorf("old_text is not in %s; copy it exactly from the file", name)
		}
		return written(name, before+args.NewText+after, "replaced the first match")
	})

func written(name, content, message string) (Result, error) {
	if len(content) > MaxFileBytes {
		return Result{}, fmt.Errorf("%s would hold %d bytes, and the limit is %d", name, len(content), MaxFileBytes)
	}
	return Result{
		Text:  JSON(fileResult{Status: "ok", Path: name, BytesWritten: new(len(content)), Message: message}),
		Files: []research.Artifact{{Path: name, Content: []byte(content)}},
	}, nil
}

func cleanPath(name string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
}

// CheckPath returns the one spelling of a path that is safe in a URL, an archive or a folder.
func CheckPath(given string) (string, error) {
	name := cleanPath(given)
	if !fs.ValidPath(name) || name == "." || strings.ContainsRune(name, ':') || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("%.80q is outside your folder or is not a file name; use a relative path such as report.md", given)
	}
	if len(name) > maxPathBytes {
		return "", fmt.Errorf("the path is longer than %d bytes", maxPathBytes)
	}
	if strings.EqualFold(name, research.ReportPath) {
		return research.ReportPath, nil
	}
	return name, nil
}
