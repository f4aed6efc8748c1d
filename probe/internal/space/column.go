package space

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Number stands for a record. A search's records are numbered from 0 as they are found.
type Number uint32

// Record is what a record shows of itself.
type Record struct {
	Number      Number
	Title, Text string
	Fields      map[string]string
}

// Prose is a record's text without the labels of its fields, which are the template's.
func (r Record) Prose() string {
	text := r.Text
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		text = strings.Replace(text, name+":", "", 1)
	}
	return r.Title + " " + text
}

// Column finds in a record the value that a dimension selects by. It is only a guess, so whatever is
// built on it checks that the values of a window's records lie in that window.
type Column struct {
	Subject map[string]bool // the words by which the dimension is called
	Shape   *regexp.Regexp  // what a value looks like where it has no label; nil if like any number
	Parse   func(string) (float64, bool)
}

var (
	numberShape = regexp.MustCompile(`\d{1,3}(?:[,.'\x{a0}\x{202f}]\d{3})+(?:[.,]\d\d?)?\b|\d+(?:[.,]\d\d?\b)?`)
	// MoneyShape finds an amount by its currency's sign.
	MoneyShape = regexp.MustCompile(`[$€£¥₹] ?\d[\d,.]*|\d[\d,.]* ?[€£]`)
)

// NumberColumns lists the ways in which a record might show a number.
func NumberColumns(r Record) []Column {
	columns := []Column{{Shape: MoneyShape, Parse: FirstNumber}}
	for _, label := range slices.Sorted(maps.Keys(r.Fields)) {
		columns = append(columns, Column{Subject: words.Set(strings.Join(words.Split(label), " ")), Parse: FirstNumber})
	}
	return columns
}

// Labelled returns the field of a record that is called as the dimension is.
func (c Column) Labelled(r Record) (text string, ok bool) {
	for _, label := range slices.Sorted(maps.Keys(r.Fields)) {
		if slices.ContainsFunc(words.Split(label), func(word string) bool { return c.Subject[word] }) {
			return r.Fields[label], true
		}
	}
	return "", false
}

// Value is the record's value, from its labelled field or else from its text.
func (c Column) Value(r Record) (float64, bool) {
	if text, ok := c.Labelled(r); ok {
		return c.Parse(text)
	}
	if c.Shape == nil {
		return 0, false
	}
	return c.Parse(c.Shape.FindString(r.Title + " " + r.Text))
}

// FirstNumber reads "$12,995", "1.299,50 €" and "4.5". A mark before three digits groups them.
func FirstNumber(text string) (float64, bool) {
	whole, fraction := numberShape.FindString(text), ""
	if i := strings.LastIndexAny(whole, ".,"); i >= 0 && len(whole)-i <= 3 {
		whole, fraction = whole[:i], whole[i+1:]
	}
	digits := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	n, err := strconv.ParseFloat(strings.Join(digits, "")+"."+fraction, 64)
	return n, err == nil && n < 1e15
}
