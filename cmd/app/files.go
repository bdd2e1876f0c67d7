package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"bullpen/internal/app"
	"bullpen/internal/plaintext"
	"bullpen/presets"
	"bullpen/web/api"
)

// isFile tells a team's file from its name.
func isFile(team string) bool {
	extension := strings.ToLower(filepath.Ext(team))
	return extension == ".yaml" || extension == ".yml" || strings.ContainsAny(team, `/\`)
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, badInput("%v", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, badInput("%v", err)
	}
	if int64(len(content)) > limit {
		return nil, badInput("%s is larger than the limit of %s", path, humanize.IBytes(uint64(limit)))
	}
	return content, nil
}

func readTeamFile(path string) (string, error) {
	content, err := readFile(path, 2*presets.MaxSourceBytes) // the checker applies the limit, after decoding
	if err != nil {
		return "", err
	}
	// JSON would replace bad bytes without a word.
	text := plaintext.Decode(content)
	if !plaintext.Valid(text) {
		return "", badInput("%s is not UTF-8 text; save it as UTF-8", path)
	}
	if text == "" {
		return "\n", nil // the checker says what a team needs
	}
	return text, nil
}

func readAttachments(ctx context.Context, paths []string) ([]app.Attachment, error) {
	attachments := make([]app.Attachment, len(paths))
	for i, path := range paths {
		content, err := readFile(path, api.MaxBodyBytes) // as on the page; a PDF is far larger than its text
		if err != nil {
			return nil, err
		}
		if attachments[i], err = app.NewAttachment(ctx, path, content); err != nil {
			return nil, err
		}
	}
	return attachments, nil
}
