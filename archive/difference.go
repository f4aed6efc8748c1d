package archive

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// difference is a part of a record that two readings have otherwise, as text.
type difference struct{ name, was, is string }

// differences compares two readings of a record. A row's title and text repeat its fields, so they are
// listed only if they say something of their own, or if nothing else differs.
func differences(old, now response.Record) (found []difference) {
	note := func(name, was, is string) {
		if was != is {
			found = append(found, difference{name, was, is})
		}
	}
	names := slices.Concat(slices.Collect(maps.Keys(old.Fields)), slices.Collect(maps.Keys(now.Fields)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		note(name, old.Fields[name], now.Fields[name])
	}
	if !slices.ContainsFunc(found, func(d difference) bool { return d.was == old.Title && d.is == now.Title }) {
		note("Title", old.Title, now.Title)
	}
	note("Tables", tablesText(old.Tables), tablesText(now.Tables))
	note("Documents", filesText(old.Files), filesText(now.Files))
	if len(found) == 0 || !explains(found, old.Text, now.Text) {
		note("Text", old.Text, now.Text)
	}
	note("Link", old.URL, now.URL)
	return found
}

// explains reports whether every word that only one of two texts has is in the differences already.
func explains(found []difference, was, is string) bool {
	surplus := map[string]int{}
	for word := range strings.FieldsSeq(was) {
		surplus[word]++
	}
	for word := range strings.FieldsSeq(is) {
		surplus[word]--
	}
	for _, d := range found {
		for word := range strings.FieldsSeq(d.name + " " + d.name + ": " + d.was + " " + d.is) {
			delete(surplus, word)
		}
	}
	maps.DeleteFunc(surplus, func(_ string, n int) bool { return n == 0 })
	return len(surplus) == 0
}

func tablesText(tables []response.Table) string {
	var rows []string
	for _, table := range tables {
		for _, row := range table.Rows {
			cells := make([]string, len(table.Columns))
			for i, column := range table.Columns {
				cells[i] = row[column]
			}
			rows = append(rows, strings.Join(cells, ", "))
		}
	}
	return strings.Join(rows, " | ")
}

// filesText has the start of each document's hash, since a new version may keep the name and size.
func filesText(files []response.File) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = fmt.Sprintf("%s (%.8s)", file.Name, file.SHA256)
	}
	return strings.Join(names, " | ")
}

// sideBySide is a difference as a page shows it. The spans that match are the words that differ.
type sideBySide struct {
	Name    string
	Was, Is []Span
}

// newSideBySide marks what lies between the words with which both values begin and end. It keeps only a
// little of those, so that an edit at the end of a long text is still seen.
func newSideBySide(d difference, limit int) sideBySide {
	const contextWords = 8
	was, is := strings.Fields(d.was), strings.Fields(d.is)
	shorter := min(len(was), len(is))
	head, tail := 0, 0
	for head < shorter && was[head] == is[head] {
		head++
	}
	for head+tail < shorter && was[len(was)-1-tail] == is[len(is)-1-tail] {
		tail++
	}
	side := func(words []string) (spans []Span) {
		add := func(words []string, differs bool) {
			if len(words) > 0 {
				spans = append(spans, Span{Text: clip(strings.Join(words, " "), limit), Match: differs}, Span{Text: " "})
			}
		}
		before, after := words[:head], words[len(words)-tail:]
		if head > contextWords {
			before = slices.Concat([]string{"…"}, before[head-contextWords:])
		}
		if tail > contextWords {
			after = slices.Concat(after[:contextWords], []string{"…"})
		}
		add(before, false)
		add(words[head:len(words)-tail], true)
		add(after, false)
		return spans
	}
	return sideBySide{short(d.name), side(was), side(is)}
}

// sides shows the first differences of two readings, each side clipped to some characters.
func sides(old, now response.Record, shown, characters int) some[sideBySide] {
	return first(shown, differences(old, now), func(d difference) sideBySide { return newSideBySide(d, characters) })
}
