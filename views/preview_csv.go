package views

import (
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"bullpen/internal/plaintext"
)

func previewCSV(text string) templ.Component {
	grid, err := plaintext.ReadGrid(text)
	if err != nil {
		return templ.Join(previewNote("Shown as text, because it is not a regular table: "+err.Error()+"."), previewPlain(text))
	}
	if len(grid.Header) > maxPreviewColumns {
		return previewPlain(text)
	}
	var parts []templ.Component
	for _, title := range grid.Titles {
		parts = append(parts, previewNote(title))
	}
	shown := make([][]string, min(len(grid.Rows), maxPreviewRows))
	for i := range shown {
		shown[i] = make([]string, len(grid.Header))
		copy(shown[i], grid.Rows[i].Cells)
	}
	if len(shown) < len(grid.Rows) {
		parts = append(parts, previewNote(fmt.Sprintf("Showing the first %d of %s. Download the file for the rest.", len(shown), Count(len(grid.Rows), "row"))))
	}
	return templ.Join(append(parts, previewTable(columnsOf(grid.Header, shown), shown))...)
}

func columnsOf(header []string, rows [][]string) []Column {
	columns := make([]Column, len(header))
	for i, label := range header {
		columns[i].Label = label
		if !slices.ContainsFunc(rows, func(row []string) bool { return strings.Trim(row[i], "0123456789+-.,%$ ") != "" }) {
			columns[i].Class = "number"
		}
	}
	return columns
}
