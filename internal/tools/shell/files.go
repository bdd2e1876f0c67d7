package shell

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"bullpen/internal/excerpt"
	"bullpen/internal/research"
	"bullpen/internal/tools"
)

// The limits on what one command hands back.
const (
	maxWrittenFiles = 200
	maxWrittenBytes = 64 << 20
	maxNotKept      = 20
)

// files are a command's folder as it starts, by path.
type files map[string][]byte

// gather reads what the task itself may read, and the evidence that it asked for.
func gather(ctx context.Context, env tools.Env, evidenceIDs []string) (files, error) {
	names, err := env.Files.List(ctx, tools.AllFiles)
	if err != nil {
		return nil, err
	}
	given := files{}
	for _, name := range names {
		content, err := env.Files.Own(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			taskID, path, _ := strings.Cut(name, "/")
			content, err = env.Files.Upstream(ctx, taskID, path)
		}
		if err != nil {
			return nil, err
		}
		given[name] = content
	}
	for _, id := range evidenceIDs {
		evidence, err := env.Evidence.Read(ctx, id)
		if err != nil {
			return nil, err
		}
		given["evidence/"+evidence.ID()+".txt"] = []byte(evidence.Content)
	}
	return given, nil
}

func (f files) archive() (io.Reader, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := writer.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(f[name])), ModTime: time.Now().Add(-time.Second)}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f[name]); err != nil {
			return nil, err
		}
	}
	return &archive, writer.Close()
}

// changes takes the new and changed regular files from the folder as the command left it.
func (f files) changes(archive io.Reader) (written []research.Artifact, notKept []string, err error) {
	reader := tar.NewReader(archive)
	for total, seen := int64(0), 0; ; seen++ {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) && seen > 0 {
			_, err = io.Copy(io.Discard, archive) // the padding
			return written, notKept, err
		}
		if err != nil {
			return nil, nil, errors.New("its folder could not be read back")
		}
		name, problem := tools.CheckPath(header.Name)
		switch {
		case header.Typeflag == tar.TypeDir:
			continue
		case header.Typeflag != tar.TypeReg:
			problem = errors.New("only regular files are kept")
		case header.Size > tools.MaxFileBytes && header.Size != int64(len(f[name])):
			problem = fmt.Errorf("it is larger than %d MiB", tools.MaxFileBytes>>20)
		}
		if problem == nil {
			content, err := io.ReadAll(reader)
			if err != nil {
				return nil, nil, err
			}
			if before, existed := f[name]; existed && bytes.Equal(before, content) {
				continue
			}
			if len(written) < maxWrittenFiles && total+header.Size <= maxWrittenBytes {
				written, total = append(written, research.Artifact{Path: name, Content: content}), total+header.Size
				continue
			}
			problem = fmt.Errorf("one command may write %d files and %d MiB", maxWrittenFiles, maxWrittenBytes>>20)
		}
		if len(notKept) < maxNotKept {
			notKept = append(notKept, excerpt.Brief(strings.TrimPrefix(header.Name, "./"), 100)+": "+problem.Error())
		}
	}
}
