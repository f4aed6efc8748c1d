package planner

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// column finds in a record the value that a form's field selects by. It is only a guess, so what is built
// on it checks that the values of a window's records lie in that window.
type column struct {
	subject map[string]bool // what the field is called
	shape   *regexp.Regexp  // what a value looks like where it has no label; nil if like any number
	parse   func(string) (float64, bool)
}

var (
	endLabels   = words.Set("min max minimum maximum from to low high start end after before von bis de a")
	moneyLabels = words.Set("price prices cost rent salary preis prix precio prezzo")

	numberShape = regexp.MustCompile(`\d{1,3}(?:[,.'\x{a0}\x{202f}]\d{3})+(?:[.,]\d\d?)?\b|\d+(?:[.,]\d\d?\b)?`)
	moneyShape  = regexp.MustCompile(`[$€£¥₹] ?\d[\d,.]*|\d[\d,.]* ?[€£]`)
	yearShape   = regexp.MustCompile(`\b(?:1[5-9]|20)\d\d\b`)
)

func columnOf(field *formmodel.Field) column {
	c := column{subject: map[string]bool{}, parse: firstNumber}
	for _, word := range words.Split(field.Name + " " + field.Label) {
		c.subject[word] = !endLabels[word]
	}
	switch {
	case mentions(field, yearLabels):
		c.shape = yearShape
	case mentions(field, moneyLabels):
		c.shape = moneyShape
	}
	return c
}

// columnsOf lists the ways in which a record might show a number.
func columnsOf(r response.Record) []column {
	columns := []column{{shape: moneyShape, parse: firstNumber}}
	for _, label := range slices.Sorted(maps.Keys(r.Fields)) {
		columns = append(columns, column{subject: words.Set(strings.Join(words.Split(label), " ")), parse: firstNumber})
	}
	return columns
}

// labelled returns the field of a record that is called as the form's field is.
func (c column) labelled(r response.Record) (text string, ok bool) {
	for _, label := range slices.Sorted(maps.Keys(r.Fields)) {
		if slices.ContainsFunc(words.Split(label), func(word string) bool { return c.subject[word] }) {
			return r.Fields[label], true
		}
	}
	return "", false
}

func (c column) value(r response.Record) (float64, bool) {
	if text, ok := c.labelled(r); ok {
		return c.parse(text)
	}
	if c.shape == nil {
		return 0, false
	}
	return c.parse(c.shape.FindString(r.Title + " " + r.Text))
}

// firstNumber reads "$12,995", "1.299,50 €" and "4.5". A mark before three digits groups them.
func firstNumber(text string) (float64, bool) {
	whole, fraction := numberShape.FindString(text), ""
	if i := strings.LastIndexAny(whole, ".,"); i >= 0 && len(whole)-i <= 3 {
		whole, fraction = whole[:i], whole[i+1:]
	}
	digits := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	n, err := strconv.ParseFloat(strings.Join(digits, "")+"."+fraction, 64)
	return n, err == nil && n < 1e15
}
