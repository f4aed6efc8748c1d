package planner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

const secondsADay = 24 * 60 * 60

var (
	dateLabels = words.Set("date dates datum fecha data")
	// datePattern finds "MM/DD/YYYY", "TT.MM.JJJJ" and "jj/mm/aaaa".
	datePattern = regexp.MustCompile(`(?i)(\pL{2,4})([-./])(\pL{2})[-./](\pL{2,4})`)
	dateParts   = map[string]string{
		"dd": "02", "tt": "02", "jj": "02", "gg": "02", "дд": "02", "mm": "01", "мм": "01",
		"yyyy": "2006", "jjjj": "2006", "aaaa": "2006", "rrrr": "2006", "åååå": "2006", "гггг": "2006",
	}
	dateShape = regexp.MustCompile(`\b\d{4}[-./]\d\d[-./]\d\d|\b\d\d?[-./]\d\d?[-./]\d{4}|\b\d\d?[- ][A-Z][a-z]{2}[- ]\d{4}`)
	// layouts are the ways to write a date, the commoner first.
	layouts = []string{time.DateOnly, "02/01/2006", "01/02/2006", "02.01.2006", "02-01-2006", "01-02-2006", "2006/01/02", "2006.01.02", "02-Jan-2006", "02 Jan 2006"}
)

// dates is how a range's ends take a date: each in one box, or in three fields. Days count from 1970.
type dates struct {
	ends    [2]map[formmodel.Part]*formmodel.Field
	layout  string
	settled bool // the page spells the layout out, or the site has taken it
}

// newDates returns nil for a range of something else.
func newDates(form *formmodel.Form, low, high *formmodel.Field) *dates {
	d := &dates{layout: time.DateOnly, settled: low.Type == "date" || low.Part != formmodel.PartNone}
	for i, end := range []*formmodel.Field{low, high} {
		d.ends[i] = map[formmodel.Part]*formmodel.Field{end.Part: end}
		for _, field := range form.Fields {
			if end.Group != "" && field.Group == end.Group {
				d.ends[i][field.Part] = field
			}
		}
	}
	hints := hintsOf(low) + " " + hintsOf(high)
	switch spelt, fits := speltLayout(hints), fittingLayouts(hints); {
	case low.Part != formmodel.PartNone && (len(d.ends[lowEnd]) != 3 || len(d.ends[highEnd]) != 3):
		return nil
	case d.settled:
	case len(low.Options) > 0 || low.Type == "number":
		return nil
	case spelt != "":
		d.layout, d.settled = spelt, true
	case len(fits) > 0:
		d.layout, d.settled = fits[0], len(fits) == 1
	case low.Role != formmodel.RoleDate && !mentions(low, dateLabels) && !mentions(high, dateLabels):
		return nil
	}
	return d
}

func hintsOf(f *formmodel.Field) string {
	return strings.Join([]string{f.Placeholder, f.Label, f.Hint, preset(f)}, " ")
}

// speltLayout is the layout that a text gives as a pattern, or empty.
func speltLayout(text string) string {
	for _, m := range datePattern.FindAllStringSubmatch(strings.ToLower(text), -1) {
		if layout := strings.Join([]string{dateParts[m[1]], dateParts[m[3]], dateParts[m[4]]}, m[2]); len(layout) == len(time.DateOnly) {
			return layout
		}
	}
	return ""
}

// fittingLayouts are those that can read every date in a text, if it has any.
func fittingLayouts(text string) []string {
	const maxExamples = 100
	examples := dateShape.FindAllString(text, maxExamples)
	return slices.DeleteFunc(slices.Clone(layouts), func(layout string) bool {
		return len(examples) == 0 || slices.ContainsFunc(examples, func(date string) bool {
			_, ok := parseDay(layout, date)
			return !ok
		})
	})
}

var unpadded = strings.NewReplacer("02", "2", "01", "1")

func parseDay(layout, date string) (day int64, ok bool) {
	t, err := time.Parse(unpadded.Replace(layout), date)
	return dayOf(t), err == nil
}

func dayOf(t time.Time) int64 { return floor(float64(t.Unix()) / secondsADay) }

func newYearsDay(year int) int64 {
	return dayOf(time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC))
}

// read finds a text's first date, written as the form takes it or in a layout that leaves no doubt.
func (d *dates) read(text string) (float64, bool) {
	date := dateShape.FindString(text)
	day, ok := parseDay(d.layout, date)
	if !ok {
		if fits := fittingLayouts(date); len(fits) == 1 {
			day, ok = parseDay(fits[0], date)
		}
	}
	return float64(day), ok
}

func (d *dates) names() (names []string) {
	for _, end := range d.ends {
		for _, field := range end {
			names = append(names, field.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scale runs over the years that the fields offer, or else over all that a register is likely to have.
func (d *dates) scale() scale {
	s := scale{first: newYearsDay(1800), last: newYearsDay(2200), discrete: true, place: floor}
	if year := d.ends[lowEnd][formmodel.PartYear]; year != nil && len(numericChoices(year)) > 0 {
		lows, highs := numericChoices(year), slices.Concat(numericChoices(year), numericChoices(d.ends[highEnd][formmodel.PartYear]))
		s.first, s.last = newYearsDay(int(lows[0].number)), newYearsDay(int(highs[len(highs)-1].number)+1)-1
	}
	for end, limit := range []*int64{&s.first, &s.last} {
		if box := d.ends[end][formmodel.PartNone]; box != nil {
			if day, ok := parseDay(time.DateOnly, []string{box.Min, box.Max}[end]); ok {
				*limit = day
			}
		}
	}
	s.width = max(1, (s.last-s.first)/2)
	return s
}

// write puts a day into one end's fields.
func (d *dates) write(end int, day int64) formmodel.Query {
	t, q := time.Unix(day*secondsADay, 0).UTC(), formmodel.Query{}
	for part, field := range d.ends[end] {
		switch part {
		case formmodel.PartDay:
			q[field.Name] = []string{numbered(field, t.Day(), 31)}
		case formmodel.PartMonth:
			q[field.Name] = []string{numbered(field, int(t.Month()), 12)}
		case formmodel.PartYear:
			q[field.Name] = []string{numbered(field, t.Year(), 0)}
		default:
			q[field.Name] = []string{t.Format(d.layout)}
		}
	}
	return q
}

// numbered is a field's value for the number n. A list that has all such numbers goes by place, since
// its options may be names or count from 0.
func numbered(field *formmodel.Field, n, all int) string {
	if options := field.Options; all > 0 && (len(options) == all || len(options) == all+1) {
		return options[len(options)-all+n-1].Value
	}
	for _, c := range numericChoices(field) {
		if int(c.number) == n {
			return c.value
		}
	}
	return fmt.Sprintf("%02d", n)
}

// settleLayout asks the site which layout it takes, unless that is known. Its trials are of days past
// the twelfth, which no other layout can read. If none is taken, the span is inert.
func (p *planner) settleLayout(ctx context.Context, s *span, whole reading) error {
	const maxTried = 5
	d := s.dates
	if d == nil || d.settled {
		return nil
	}
	d.settled = true
	if spelt := speltLayout(whole.reason + " " + p.session.Text()); spelt != "" {
		d.layout = spelt
		return nil
	}
	var shown strings.Builder
	for _, record := range whole.sample[:min(len(whole.sample), fairSample)] {
		shown.WriteString(record.Text + " ")
	}
	var left, taken []string
	for _, layout := range slices.Concat(fittingLayouts(hintsOf(d.ends[lowEnd][formmodel.PartNone])), fittingLayouts(shown.String()), fittingLayouts(p.session.Text()), layouts) {
		if !slices.Contains(left, layout) && len(left) < maxTried {
			left = append(left, layout)
		}
	}
	year, month, _ := p.session.Today().AddDate(0, 0, -28).Date()
	from := dayOf(time.Date(year, month, 13, 0, 0, 0, 0, time.UTC))
	for _, window := range [][2]int64{{from, from + 6}, {newYearsDay(1990) + 12, from + 6}} {
		for _, d.layout = range left {
			r, err := p.read(ctx, Trial, s.closed(whole.query, window[0], window[1]), afterOnePage)
			if spelt := speltLayout(r.reason); spelt != "" {
				d.layout = spelt
				return err
			}
			ignored := r.fingerprint == whole.fingerprint && r.records > 0 || r.tooMany && window[0] == from
			if err != nil || r.hasMatches() && !ignored {
				return err
			}
			if !r.rejected() && !ignored {
				taken = append(taken, d.layout)
			}
		}
		if len(taken) > 0 {
			left = slices.Clone(taken)
		}
	}
	d.layout, s.inert = left[0], len(taken) == 0
	return nil
}
