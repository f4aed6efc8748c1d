package source

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// hundredths is the step of a range of numbers, so that a window can end between two whole ones.
const hundredths = 100

var yearShape = regexp.MustCompile(`\b(?:1[5-9]|20)\d\d\b`)

// readRange adds the range that a field is an end of, and opens the ends that the page has preset.
func (r *reader) readRange(end *formmodel.Field) {
	dimension := newRange(r.form, end)
	if dimension == nil {
		if len(end.Options) == 0 {
			box := newBox(end)
			box.ForCodes, r.Boxes = true, append(r.Boxes, box)
		}
		return
	}
	r.Ranges = append(r.Ranges, dimension)
	for _, name := range dimension.Names {
		r.taken[name] = true
		field := r.form.Field(name)
		dimension.Required = dimension.Required || field.Required
		switch {
		case preset(field) == "":
		case len(field.Options) == 0:
			r.Opening[name], dimension.Narrowed = []string{""}, true
		case slices.Contains(choices(field), preset(field)):
			r.Opening[name], dimension.Narrowed = dimension.Whole().Values()[name], true
		}
	}
}

// newRange returns nil for a field that is no end of a range. A lone date is a range of one day.
func newRange(form *formmodel.Form, end *formmodel.Field) *space.Range {
	low, high := end, form.Field(end.Partner)
	isAlwaysSent := end.Required || preset(end) != "" // any other date is left empty, so it hides no record
	isLoneDate := high == nil && end.Role == formmodel.RoleDate && isAlwaysSent
	switch {
	case isLoneDate:
		high = low
	case high == nil || high == low:
		return nil
	case end.Role == formmodel.RoleRangeHigh:
		low, high = high, low
	}
	r := &space.Range{Field: fieldOf(low), Step: 1, OneDay: isLoneDate, Column: columnOf(low)}
	r.Names = []string{low.Name, high.Name}
	switch {
	case layOutDates(r, form, low, high):
		return r
	case isLoneDate:
		return nil
	case len(low.Options) > 0 || len(high.Options) > 0:
		return layOutOptions(r, low, high)
	}
	return layOutNumbers(r, low, high)
}

func layOutNumbers(r *space.Range, low, high *formmodel.Field) *space.Range {
	const largestBound = 1e12
	first, last := int64(0), int64(999_999_999)
	r.Step, r.Width = hundredths, 1000
	if mentions(low, yearLabels) || mentions(high, yearLabels) {
		first, last, r.Discrete = 1000, 2200, true
	}
	if n, err := strconv.ParseFloat(low.Min, 64); err == nil && math.Abs(n) < largestBound {
		first = int64(math.Ceil(n))
	}
	if n, err := strconv.ParseFloat(high.Max, 64); err == nil && math.Abs(n) < largestBound {
		last = int64(n)
		r.Width = max(1, (last-first)/8)
	}
	if first >= last {
		return nil
	}
	r.First, r.Last = first*hundredths, last*hundredths
	r.Place = func(value float64) int64 { return int64(math.Round(value * hundredths)) }
	r.Write = func(end space.End, at int64) space.Query {
		return space.One(r.Names[end], strconv.FormatFloat(float64(at)/hundredths, 'f', -1, 64))
	}
	return r
}

// layOutOptions has a step for each number that both lists offer, and one more for each open end.
func layOutOptions(r *space.Range, low, high *formmodel.Field) *space.Range {
	lows, highs := numericChoices(low), numericChoices(high)
	shared := slices.DeleteFunc(slices.Clone(lows), func(c numericChoice) bool { return !slices.Contains(highs, c) })
	n := len(shared)
	if n == 0 {
		return nil
	}
	steps := slices.Concat(lows[:1], shared, highs[len(highs)-1:])
	r.Last, r.Width, r.Listed = int64(n+1), 1, true
	r.Discrete = n > 1 && shared[n-1].number-shared[0].number == float64(n-1)
	r.Write = func(end space.End, at int64) space.Query { return space.One(r.Names[end], steps[at].value) }
	r.Place = func(value float64) int64 {
		at, found := slices.BinarySearchFunc(shared, numericChoice{number: value}, byNumber)
		if found {
			at++
		}
		return int64(at)
	}
	return r
}

type numericChoice struct {
	value  string
	number float64
}

func byNumber(a, b numericChoice) int { return cmp.Compare(a.number, b.number) }

func numericChoices(field *formmodel.Field) []numericChoice {
	var list []numericChoice
	for _, value := range choices(field) {
		if n, ok := space.FirstNumber(value); ok {
			list = append(list, numericChoice{value, n})
		}
	}
	slices.SortStableFunc(list, byNumber)
	return list
}

// columnOf guesses where records show the value that a field selects by.
func columnOf(field *formmodel.Field) space.Column {
	c := space.Column{Subject: map[string]bool{}, Parse: space.FirstNumber}
	for _, word := range words.Split(field.Name + " " + field.Label) {
		c.Subject[word] = !endLabels[word]
	}
	switch {
	case mentions(field, yearLabels):
		c.Shape = yearShape
	case mentions(field, moneyLabels):
		c.Shape = space.MoneyShape
	}
	return c
}
