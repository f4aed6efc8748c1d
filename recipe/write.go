package recipe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// remarks explain the top-level keys to the person who edits the file.
var remarks = map[string]string{
	"before":  "What to press on the way to the form.",
	"form":    "The form: a CSS selector, or its place on the page from 0.",
	"request": "The call that searches. Its values are presets, which a crawl opens: keep one under fixed.",
	"paging":  "The parameters that turn the page and set its size.",
	"fixed":   "Set in every query. Fields and options go by label or by name.",
	"each":    "Every combination of these is asked: options, values, table, prefixes, dates or numbers.",
	"split":   "The fields that narrow an answer which is cut short.",
	"cap":     "The most matches that the site shows for one query.",
	"records": "How to read an answer: rows, link, title and next are CSS selectors; key names columns.",
	"columns": "The output. Types: text, integer, decimal, money, date, boolean, url.",
	"expect":  "A run that gives less than this fails. Filled is a share of the records, by column.",
	"also":    "The site's other searches, each with a recipe of its own.",
	"learned": "These are learned again if the site changes. Take a key out to have that fail instead.",
}

// YAML writes the recipe as a short file with comments, which [Parse] reads back.
func (r *Recipe) YAML() []byte {
	var out strings.Builder
	versioned := *r
	versioned.Version = max(r.Version, 1)
	for _, e := range entriesOf(reflect.ValueOf(versioned)) {
		if remark := remarks[e.key]; remark != "" {
			fmt.Fprintf(&out, "\n# %s\n", remark)
		}
		fmt.Fprintln(&out, strings.Join(e.lines(), "\n"))
	}
	return []byte(out.String())
}

type entry struct {
	key   string
	value reflect.Value
}

func (e entry) lines() []string {
	block := blockOf(e.value)
	if block == nil {
		return []string{e.key + ": " + flow(e.value)}
	}
	lines := []string{e.key + ":"}
	for _, line := range block {
		lines = append(lines, "  "+line)
	}
	return lines
}

// itemLines writes a further recipe as an item of a list.
func itemLines(further reflect.Value) (lines []string) {
	indent := "- "
	for _, e := range entriesOf(further) {
		for _, line := range e.lines() {
			lines, indent = append(lines, indent+line), "  "
		}
	}
	return lines
}

// entriesOf lists a map's entries, or those of a struct that say something.
func entriesOf(v reflect.Value) (entries []entry) {
	if v.Kind() == reflect.Map {
		for key, value := range v.Seq2() {
			entries = append(entries, entry{key.String(), value})
		}
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
		return entries
	}
	for f, value := range v.Fields() {
		needed := v.Type() == reflect.TypeFor[Numbers]() && f.Name != "Step"
		if f.IsExported() && (needed || !isEmpty(value)) {
			entries = append(entries, entry{keyOf(f), value})
		}
	}
	return entries
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return len(entriesOf(v)) == 0
	}
	return v.IsZero()
}

// blockOf is a value with a line for each entry, or nil if it belongs on one line.
func blockOf(v reflect.Value) (lines []string) {
	columns, areColumns := v.Interface().([]Column)
	switch {
	case areColumns:
		for _, c := range columns {
			name := c.Name
			c.Name = ""
			lines = append(lines, scalar(name)+": "+flowColumn(c))
		}
	case v.Type() == reflect.TypeFor[[]Recipe]():
		for _, further := range v.Seq2() {
			lines = append(lines, itemLines(further)...)
		}
	case v.Type() == reflect.TypeFor[*Request]():
		lines = requestLines(v.Elem())
	case v.Kind() == reflect.Struct, v.Kind() == reflect.Map:
		lines = pairs(v)
	case v.Kind() == reflect.Slice && v.Type() != reflect.TypeFor[Values]():
		for _, item := range v.Seq2() {
			lines = append(lines, "- "+flow(item))
		}
	}
	return lines
}

// flowColumn writes all of a column's names as its from.
func flowColumn(c Column) string {
	if c.From == "" || c.Or == nil {
		return flow(reflect.ValueOf(c))
	}
	from := "from: " + flow(reflect.ValueOf(append(Values{c.From}, *c.Or...)))
	c.From, c.Or = "", nil
	return "{" + strings.Join(append([]string{from}, pairs(reflect.ValueOf(c))...), ", ") + "}"
}

// requestLines gives each header, token and field a line of its own.
func requestLines(request reflect.Value) (lines []string) {
	for _, e := range entriesOf(request) {
		if e.value.Kind() != reflect.Map {
			lines = append(lines, e.key+": "+flow(e.value))
			continue
		}
		lines = append(lines, e.key+":")
		for _, pair := range pairs(e.value) {
			lines = append(lines, "  "+pair)
		}
	}
	return lines
}

func pairs(v reflect.Value) (out []string) {
	for _, e := range entriesOf(v) {
		value := e.value
		if v.Kind() == reflect.Map && value.Kind() == reflect.Slice && value.Len() == 1 {
			value = value.Index(0)
		}
		out = append(out, scalar(e.key)+": "+flow(value))
	}
	return out
}

func flow(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case json.RawMessage:
		return flowJSON(value)
	case Value:
		if value == (Value{Text: value.Text}) {
			return scalar(value.Text)
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return flow(v.Elem())
	case reflect.Struct, reflect.Map:
		return "{" + strings.Join(pairs(v), ", ") + "}"
	case reflect.Slice:
		var items []string
		for _, item := range v.Seq2() {
			items = append(items, flow(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case reflect.String:
		return scalar(v.String())
	}
	return fmt.Sprint(v.Interface())
}

var (
	plainText = regexp.MustCompile(`^(https?://[\w.:-]*\w[\w./-]*|\pL([\pL\d _./-]*[\pL\d])?)$`)
	otherType = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

// scalar quotes any text that a YAML reader might take for something else.
func scalar(text string) string {
	if plainText.MatchString(text) && !otherType.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
