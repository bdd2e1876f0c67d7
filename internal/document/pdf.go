package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxPDFPages   = 3000
	pdfPatience   = 2 * time.Minute
	maxPDFMemory  = 512 << 20
	wasmPageBytes = 64 << 10
)

// pdfTurn lets one document at a time take memory.
var pdfTurn = make(chan struct{}, 1)

// pdfText runs PDFium as WebAssembly with no files and bounded memory, since a PDF may be hostile.
func pdfText(ctx context.Context, content []byte) (string, error) {
	select {
	case pdfTurn <- struct{}{}:
		defer func() { <-pdfTurn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	defer debug.FreeOSMemory() // an idle server would keep it for minutes
	ctx, cancel := context.WithTimeoutCause(ctx, pdfPatience, fmt.Errorf("it took more than %.0f minutes", pdfPatience.Minutes()))
	defer cancel()
	pool, stop, err := startPDFium(ctx)
	if err != nil {
		return "", fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer stop()
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer reader.Close()
	text, err := readPages(reader, content)
	if ctx.Err() != nil {
		return "", fmt.Errorf("reading the PDF was stopped: %w", context.Cause(ctx))
	}
	return text, err
}

// startPDFium keeps the machine code in the user's cache folder, since compiling it takes seconds and
// hundreds of megabytes. Where that folder is missing, full or damaged, it does without.
func startPDFium(ctx context.Context) (pool pdfium.Pool, stop func(), err error) {
	start := func(cache wazero.CompilationCache) error {
		pool, err = webassembly.Init(webassembly.Config{
			Context: ctx, MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
			RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
				WithCompilationCache(cache).WithMemoryLimitPages(maxPDFMemory / wasmPageBytes).WithCloseOnContextDone(true),
		})
		stop = func() { _, _ = pool.Close(), cache.Close(context.Background()) } // they only free memory
		return err
	}
	if home, err := os.UserCacheDir(); err == nil {
		folder := filepath.Join(home, "bullpen", "pdfium")
		if cache, err := wazero.NewCompilationCacheWithDir(folder); err == nil && start(cache) == nil {
			return pool, stop, nil
		}
		_ = os.RemoveAll(folder) // so that the next read may fill it afresh
	}
	err = start(wazero.NewCompilationCache())
	return pool, stop, err
}

func readPages(reader pdfium.Pdfium, content []byte) (string, error) {
	file, err := reader.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return "", fmt.Errorf("the PDF is damaged or has a password (%w)", err)
	}
	pages, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return "", err
	}
	if pages.PageCount > maxPDFPages {
		return "", fmt.Errorf("the PDF has %d pages, and the limit is %d", pages.PageCount, maxPDFPages)
	}
	var text strings.Builder
	hasText := false
	for i := range pages.PageCount {
		page, err := reader.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}})
		if err != nil {
			return "", fmt.Errorf("page %d of the PDF cannot be read: %w", i+1, err)
		}
		words := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x00", "", "\x02", "-").Replace(page.Text))
		if hasText = hasText || words != ""; words == "" {
			words = "(This page has no text. It may be a scan.)"
		}
		if fmt.Fprintf(&text, "[Page %d]\n%s\n\n", i+1, words); text.Len() > MaxTextBytes {
			return "", errTooLong
		}
	}
	if !hasText {
		return "", errors.New("the PDF has no text, and may be a scan; run text recognition on it first")
	}
	return text.String(), nil
}
