package when_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bullpen/schedule/when"
)

func parse(t require.TestingT, text, zoneName string) when.Spec {
	zone, err := when.Zone(zoneName)
	require.NoError(t, err)
	spec, err := when.Parse(text, zone)
	require.NoError(t, err)
	return spec
}

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return parsed
}

func TestNext_GivesTheKnownAnswers(t *testing.T) {
	table, err := os.ReadFile("testdata/cron.tsv")
	require.NoError(t, err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	rows = append(rows,
		"0 9 29 2 *\tUTC\t2096-03-01T00:00:00Z\t2104-02-29T09:00:00Z\teight years between leap days",
		"0 9 * * SAT-SUN\tUTC\t2027-01-01T00:00:00Z\t2027-01-02T09:00:00Z 2027-01-03T09:00:00Z 2027-01-09T09:00:00Z\tnames up to Sunday",
		"0 9 * * 1-7/3\tUTC\t2027-01-01T00:00:00Z\t2027-01-03T09:00:00Z 2027-01-04T09:00:00Z 2027-01-07T09:00:00Z\ta step that lands on 7",
		"0 * * * *\tAmerica/New_York\t2040-12-30T23:30:00Z\t2040-12-31T00:00:00Z 2040-12-31T01:00:00Z\tthe last day of a far leap year",
		"0 9 1 1 *\tAmerica/New_York\t2040-12-30T00:00:00Z\t2041-01-01T14:00:00Z\tacross the end of a far leap year",
	)
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		t.Run(cells[4], func(t *testing.T) {
			spec, at := parse(t, cells[0], cells[1]), instant(t, cells[2])
			for want := range strings.FieldsSeq(cells[3]) {
				at = spec.Next(at)
				assert.Equal(t, instant(t, want).UTC(), at.UTC())
			}
		})
	}
}

func TestParse_NamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "neither milliseconds",
		"@daily":              "neither milliseconds",
		"-5000":               "neither milliseconds",
		"0 0 9 * * *":         "five cron fields",
		"999":                 "at least 1000",
		"1000000000000000":    "at most 15 digits",
		"TZ=":                 "time zone in its own field",
		"TZ=UTC 0 9 * * *":    "time zone in its own field",
		"TZ=UTC 0 9 * *":      "minute field",
		"60 9 * * *":          `minute field "60"`,
		"*/90 * * * *":        "steps of at most 60",
		"*/0 * * * *":         "minute field",
		", 9 * * *":           "minute field",
		"0 *-5 * * *":         "hour field",
		"0 9 0 * *":           "day of month field",
		"0 9 * 13 *":          "month field",
		"0 9 * * 8":           "weekday field",
		"0 9 * * 5-1":         "weekday field",
		"0 9 31 2 *":          "never fire",
		"0 9 31 4,6,sep,11 *": "never fire",
	} {
		_, err := when.Parse(text, time.UTC)
		assert.ErrorContains(t, err, want, "%q", text)
	}
	for _, name := range []string{"Mars/Olympus", "Local", "+08:00"} {
		_, err := when.Zone(name)
		assert.ErrorContains(t, err, "unknown time zone")
	}
}

func TestString_SaysTheScheduleInWords(t *testing.T) {
	for text, want := range map[string]string{
		"30 8 * * 1-5":      "Weekdays at 08:30, New York",
		"0 9,17 * * *":      "Every day at 09:00 and 17:00, New York",
		"0 9 * * 1,3":       "Mondays and Wednesdays at 09:00, New York",
		"0 9 15 2,5,8,11 *": "On the 15th of February, May, August and November at 09:00, New York",
		"0 9 1 * *":         "On the 1st of each month at 09:00, New York",
		"0 9 13 * 5":        "On the 13th and also Fridays at 09:00, New York",
		"*/15 9-15 * * 1-5": "Weekdays, every 15 minutes from 09:00 to 15:45, New York",
		"* * * * *":         "Every minute, New York",
		"30 * * 6-8 *":      "Every day in June to August, every hour at :30, New York",
		"5400000":           "Every 90 minutes",
		"3600000":           "Every hour",
	} {
		assert.Equal(t, want, parse(t, text, "America/New_York").String())
	}
}

func TestThrough_CountsMillionsOfSlots(t *testing.T) {
	first, now := instant(t, "2027-01-01T00:00:00Z"), instant(t, "2037-01-01T00:00:30Z")
	minutes := int64(now.Sub(first) / time.Minute)
	for _, text := range []string{"* * * * *", "60000"} {
		count, last := parse(t, text, "Europe/London").Through(first, now)
		assert.Equal(t, minutes+1, count, text)
		assert.Equal(t, now.Truncate(time.Minute), last.UTC(), text)
	}
}

func TestNextFrom_KeepsAnIntervalOnItsGrid(t *testing.T) {
	spec, slot := parse(t, "3600000", ""), instant(t, "2027-01-01T00:20:00Z")
	assert.Equal(t, instant(t, "2027-01-02T00:20:00Z"), spec.NextFrom(slot, instant(t, "2027-01-02T00:00:00Z")))
	assert.Equal(t, instant(t, "2027-01-02T00:20:00Z"), spec.NextFrom(slot, instant(t, "2027-01-02T00:20:00Z")))
}

// field is the values of a cron field; nil is "*".
type field []int

func drawField(t *rapid.T, name string, values *rapid.Generator[int]) field {
	if rapid.Bool().Draw(t, name+" is *") {
		return nil
	}
	return rapid.SliceOfN(values, 1, 4).Draw(t, name)
}

func (f field) has(value int) bool { return f == nil || slices.Contains(f, value) }

func (f field) String() string {
	if f == nil {
		return "*"
	}
	words := make([]string, len(f))
	for i, value := range f {
		words[i] = strconv.Itoa(value)
	}
	return strings.Join(words, ",")
}

type plainCron struct{ minute, hour, date, weekday field }

func (c plainCron) matches(wall time.Time) bool {
	date := c.date.has(wall.Day())
	weekday := c.weekday.has(int(wall.Weekday())) || (wall.Weekday() == time.Sunday && c.weekday.has(7))
	day := date && weekday
	if c.date != nil && c.weekday != nil {
		day = date || weekday
	}
	return day && c.hour.has(wall.Hour()) && c.minute.has(wall.Minute())
}

// bruteForce watches the zone's clock minute by minute.
func (c plainCron) bruteForce(zone *time.Location, after, until time.Time) (slots []time.Time) {
	wallOf := func(at time.Time) time.Time {
		_, offset := at.In(zone).Zone()
		return at.Add(time.Duration(offset) * time.Second)
	}
	start := after.Add(-3 * time.Hour).Truncate(time.Minute)
	latest := wallOf(start)
	for at := start; !at.After(until); at = at.Add(time.Minute) {
		wall, fires := wallOf(at), false
		for latest.Before(wall) {
			latest = latest.Add(time.Minute)
			fires = fires || c.matches(latest)
		}
		if c.hour == nil {
			fires = c.matches(wall)
		}
		if fires && at.After(after) {
			slots = append(slots, at)
		}
	}
	return slots
}

func TestNextAndThrough_AgreeWithBruteForce(t *testing.T) {
	zones := []string{"America/New_York", "Europe/London", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca", "Antarctica/Troll", "Asia/Kathmandu"}
	rapid.Check(t, func(t *rapid.T) {
		plain := plainCron{
			minute:  drawField(t, "minute", rapid.IntRange(0, 59)),
			hour:    drawField(t, "hour", rapid.SampledFrom([]int{0, 1, 2, 3, 9, 23})),
			date:    drawField(t, "date", rapid.IntRange(1, 31)),
			weekday: drawField(t, "weekday", rapid.IntRange(0, 7)),
		}
		spec := parse(t, fmt.Sprint(plain.minute, plain.hour, plain.date, field(nil), plain.weekday), rapid.SampledFrom(zones).Draw(t, "zone"))
		change := time.Date(rapid.IntRange(2026, 2045).Draw(t, "year"), time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 0, 0, 0, 0, spec.Zone())
		if _, end := change.ZoneBounds(); !end.IsZero() {
			change = end
		}
		after := change.UTC().Add(time.Duration(rapid.IntRange(-4*86400, 7200).Draw(t, "seconds from the change")) * time.Second)
		until := after.Add(7 * 24 * time.Hour)

		want := plain.bruteForce(spec.Zone(), after, until)
		var got []time.Time
		for at := spec.Next(after); !at.After(until); at = spec.Next(at) {
			got = append(got, at.UTC())
		}
		require.True(t, slices.EqualFunc(want, got, time.Time.Equal), "want %v\ngot %v", want, got)
		if len(want) > 0 {
			count, last := spec.Through(want[0], until)
			require.EqualValues(t, len(want), count)
			require.True(t, last.Equal(want[len(want)-1]))
		}
	})
}

func TestPicksOf_NeverChangesASchedule(t *testing.T) {
	for text, want := range map[string]when.Repeat{
		"30 8 * * 1-5": when.RepeatWeekdays,
		"0 19 * * *":   when.RepeatDaily,
		"5 9 * * 0,6":  when.RepeatWeekly,
		"0 9 15 * *":   when.RepeatMonthly,
		"5400000":      when.RepeatInterval,
		"1500":         when.RepeatCron,
		"0 9 * * 2-4":  when.RepeatCron,
		"0 9 * * 7":    when.RepeatCron,
		"0 9 15 2,5 *": when.RepeatCron,
		"*/5 9 * * *":  when.RepeatCron,
	} {
		picks := when.PicksOf(text)
		assert.Equal(t, want, picks.Repeat, text)
		again, err := picks.Schedule()
		require.NoError(t, err)
		assert.Equal(t, text, again)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"30 8 * * 1-5", "1000", "*/5 1-3 29 feb 7", "0 0 ? * fri-sun/2", "TZ= * * * *"} {
		f.Add(seed)
	}
	zone, err := when.Zone("America/Santiago")
	require.NoError(f, err)
	now := time.Date(2027, 9, 4, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := when.Parse(text, zone)
		if err != nil {
			return
		}
		next := spec.Next(now)
		require.True(t, next.After(now))
		if isCron := len(strings.Fields(text)) > 1; isCron {
			require.True(t, next.Equal(spec.Next(next.Add(-time.Second))), "a slot does not depend on when it is asked for")
			require.True(t, spec.Next(next).After(next))
		}
		require.NotEmpty(t, spec.String())
	})
}
