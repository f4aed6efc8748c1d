package probe

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// scale lays the values of a range out on whole numbers.
type scale struct {
	first, last int64
	width       int64 // a first guess at a window
	discrete    bool  // no value lies between two neighbours, so windows need not overlap
	format      func(int64) string
}

var (
	yearLabels = words.Set("year years yr jahr baujahr année año anno ano")
	dateLabels = words.Set("date dates datum fecha")
)

const secondsADay = 24 * 60 * 60

// scaleOf returns the scale of a pair of fields, unless they are lists with too little in common.
func scaleOf(low, high *formmodel.Field) (scale, bool) {
	switch {
	case len(low.Options) > 0 || len(high.Options) > 0:
		return listScale(low, high)
	case low.Type == "date" || low.Type != "number" && mentions(low, dateLabels):
		return dateScale(low, high), true
	}
	s := scale{last: 1e12, width: 1000, format: func(n int64) string { return strconv.FormatInt(n, 10) }}
	if mentions(low, yearLabels) || mentions(high, yearLabels) {
		s.first, s.last, s.width, s.discrete = 1000, 2200, 1000, true
	}
	if n, err := strconv.ParseFloat(low.Min, 64); err == nil && math.Abs(n) < 1e12 {
		s.first = int64(math.Ceil(n))
	}
	if n, err := strconv.ParseFloat(high.Max, 64); err == nil && math.Abs(n) < 1e12 {
		s.last = int64(n)
		s.width = max(1, (s.last-s.first)/8)
	}
	return s, s.first < s.last
}

func dateScale(low, high *formmodel.Field) scale {
	day := func(text string, year int) int64 {
		t, err := time.Parse(time.DateOnly, text)
		if err != nil {
			t = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
		}
		return t.Unix() / secondsADay
	}
	s := scale{first: day(low.Min, 1800), last: day(high.Max, 2200), discrete: true}
	s.width = max(1, (s.last-s.first)/2)
	s.format = func(n int64) string { return time.Unix(n*secondsADay, 0).UTC().Format(time.DateOnly) }
	return s
}

// listScale has the numbers that both lists offer, in order.
func listScale(low, high *formmodel.Field) (scale, bool) {
	numbers := map[string]float64{}
	for _, value := range choices(high) {
		if n, err := strconv.ParseFloat(value, 64); err == nil {
			numbers[value] = n
		}
	}
	values := slices.DeleteFunc(choices(low), func(value string) bool { _, ok := numbers[value]; return !ok })
	if len(values) < 2 {
		return scale{}, false
	}
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	last := int64(len(values) - 1)
	return scale{
		last: last, width: 1,
		discrete: numbers[values[last]]-numbers[values[0]] == float64(last),
		format:   func(n int64) string { return values[n] },
	}, true
}
