package market

import (
	"slices"
	"strings"

	"bullpen/internal/plaintext"
)

// checkYears refuses dates such as 24/03/15 whose last number changes from row to row as a day does.
func (f *priceFile) checkYears() error {
	const enough = 50
	var previous writtenDate
	pairs, changes := 0, 0
	for _, row := range f.rows[:min(len(f.rows), enough)] {
		date, _ := readDate(f.cell(row.Cells, fieldDate))
		if date.shortYear && previous.shortYear {
			if pairs++; date.year != previous.year && date.month == previous.month {
				changes++
			}
		}
		previous = date
	}
	if changes*2 > pairs {
		return badFile("dates such as %.30s seem to start with their year; write the year in four digits", f.cell(f.rows[0].Cells, fieldDate))
	}
	return nil
}

// settleDateOrder takes the order of day and month from the rows that allow only one.
func (f *priceFile) settleDateOrder() error {
	if f.DateOrder != "" {
		return nil
	}
	var dayFirst, monthFirst, unclear *plaintext.Row
	dotted := false
	for i := range f.rows {
		switch date, ok := readDate(f.cell(f.rows[i].Cells, fieldDate)); {
		case !ok || !date.open || date.month > 12 && date.day > 12:
		case date.month > 12:
			dayFirst = &f.rows[i]
		case date.day > 12:
			monthFirst = &f.rows[i]
		case date.month != date.day && unclear == nil:
			unclear, dotted = &f.rows[i], date.dotted
		}
	}
	switch {
	case dayFirst != nil && monthFirst != nil:
		return badFile("line %d puts the day first (%.30s) and line %d the month (%.30s); write every date the same way",
			dayFirst.Line, f.cell(dayFirst.Cells, fieldDate), monthFirst.Line, f.cell(monthFirst.Cells, fieldDate))
	case monthFirst != nil:
	case dayFirst != nil || dotted:
		f.DateOrder = DayFirst
	case unclear != nil && f.cell(f.header, fieldClose) != "Close/Last": // Nasdaq's heading, and its dates are American
		return badFile("line %d: the date %.30s could have its day or its month first, and no other row settles it; give the date order, dmy or mdy",
			unclear.Line, f.cell(unclear.Cells, fieldDate))
	}
	return nil
}

// markCount is what a file's cells show of its decimal mark.
type markCount struct {
	points, commas int
	// unclear is the first cell that matters and could hold either mark.
	unclear     string
	unclearLine int
}

func (f *priceFile) countMarks(matters func(column int) bool) (count markCount) {
	for _, row := range f.rows {
		for i, cell := range row.Cells {
			if i == f.columns[fieldDate] || !strings.ContainsAny(cell, ".,") {
				continue
			}
			switch mark, open := decimalMarkOf(strings.TrimSpace(cell)); {
			case mark == '.':
				count.points++
			case mark == ',':
				count.commas++
			case open && count.unclear == "" && matters(i):
				count.unclear, count.unclearLine = cell, row.Line
			}
		}
	}
	return count
}

// settleDecimal takes the decimal mark from the cells that allow only one.
func (f *priceFile) settleDecimal() error {
	if f.Decimal != "" {
		return nil
	}
	switch marks := f.countMarks(func(column int) bool { return slices.Contains(f.columns[fieldOpen:fieldTurnover], column) }); {
	case marks.commas > marks.points:
		f.Decimal = ","
		return f.refuseStrayPoints()
	case marks.points > 0 || marks.unclear == "" || f.delimiter != ';' && strings.Contains(marks.unclear, "."):
		f.Decimal = "."
		return nil
	default:
		return marks.doubt("give the decimal mark")
	}
}

func (c markCount) doubt(advice string) error {
	return badFile("line %d: %.30s could hold a decimal mark or a thousands mark, and no other cell settles it; %s", c.unclearLine, c.unclear, advice)
}

// refuseStrayPoints catches 172.625 among prices such as 172,62, as in a workbook that mixes numbers
// and text. Its point would be read as a thousands mark.
func (f *priceFile) refuseStrayPoints() error {
	for _, column := range f.columns[fieldOpen:fieldTurnover] {
		var highest, suspect float64
		var stray *plaintext.Row
		for i, row := range f.rows {
			if column < 0 || column >= len(row.Cells) {
				continue
			}
			cell := strings.TrimSpace(row.Cells[column])
			mark, unclear := decimalMarkOf(cell)
			if value := readNumber(cell, ','); mark == ',' && value > highest {
				highest = value
			} else if unclear && strings.Contains(cell, ".") && value > suspect {
				suspect, stray = value, &f.rows[i]
			}
		}
		if highest > 0 && suspect > 100*highest {
			return badFile("line %d: %.30s seems to have a decimal point, while other prices have a comma; write them all the same way", stray.Line, stray.Cells[column])
		}
	}
	return nil
}
