package planner

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// scale lays the values of a range out on whole numbers.
type scale struct {
	first, last int64
	width       int64 // a first guess at a window
	discrete    bool  // no value lies between two neighbours, so windows need not overlap
	listed      bool  // its steps are the options of two lists
	divisible   bool  // a step can be cut into hundredths
	format      func(int64) string
	place       func(value float64) int64 // the step at or below a value
}

var (
	yearLabels = words.Set("year years yr jahr baujahr année año anno ano")
)

const (
	hundredths = 100
)

func floor(value float64) int64 { return int64(math.Floor(value)) }

func (s scale) inHundredths() scale {
	return scale{
		first: s.first * hundredths, last: s.last * hundredths, width: hundredths / 2,
		format: func(n int64) string { return strconv.FormatFloat(float64(n)/hundredths, 'f', 2, 64) },
		place:  func(value float64) int64 { return int64(math.Round(value * hundredths)) },
	}
}

// scaleOf returns the scale of a pair of fields, unless they are lists with too little in common.
func scaleOf(low, high *formmodel.Field) (scale, bool) {
	if len(low.Options) > 0 || len(high.Options) > 0 {
		return listScale(low, high)
	}
	s := scale{last: 999_999_999, width: 1000, divisible: true, place: floor, format: func(n int64) string { return strconv.FormatInt(n, 10) }}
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

// listScale has the numbers that both lists offer, in order, between a step for each open end.
func listScale(low, high *formmodel.Field) (scale, bool) {
	lows, highs := numericChoices(low), numericChoices(high)
	var steps []numericChoice
	for _, c := range lows {
		if i, ok := slices.BinarySearchFunc(highs, c, byNumber); ok && highs[i] == c {
			steps = append(steps, c)
		}
	}
	n := len(steps)
	if n == 0 {
		return scale{}, false
	}
	discrete := n > 1 && steps[n-1].number-steps[0].number == float64(n-1)
	steps = slices.Concat(lows[:1], steps, highs[len(highs)-1:])
	return scale{
		last: int64(n + 1), width: 1, listed: true, discrete: discrete,
		format: func(i int64) string { return steps[i].value },
		place: func(value float64) int64 {
			i, found := slices.BinarySearchFunc(steps[1:n+1], numericChoice{number: value}, byNumber)
			if found {
				i++
			}
			return int64(i)
		},
	}, true
}

type numericChoice struct {
	value  string
	number float64
}

func byNumber(a, b numericChoice) int { return cmp.Compare(a.number, b.number) }

func numericChoices(field *formmodel.Field) []numericChoice {
	var list []numericChoice
	for _, value := range choices(field) {
		if n, ok := firstNumber(value); ok {
			list = append(list, numericChoice{value, n})
		}
	}
	slices.SortStableFunc(list, byNumber)
	return list
}
