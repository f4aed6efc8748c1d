package matcher_test

import (
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

type (
	field = formmodel.Field
	row   = map[string]string
)

func form(fields ...*field) *formmodel.Form { return &formmodel.Form{Method: "GET", Fields: fields} }

func box(name, label string) *field { return &field{Name: name, Label: label, Type: "text"} }

// menu is a select. An option is "label" or "value=label", and one with no value stands for any.
func menu(name, label string, options ...string) *field {
	f := &field{Name: name, Label: label, Type: "select"}
	for _, option := range options {
		value, text, ok := strings.Cut(option, "=")
		if !ok {
			text = value
		}
		f.Options = append(f.Options, formmodel.Option{Value: value, Label: text, Any: value == ""})
	}
	return f
}

func as(role formmodel.Role, f *field) *field {
	f.Role = role
	return f
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, text string) *matcher.Table {
	tb.Helper()
	table, err := matcher.Read(strings.NewReader(text))
	check(tb, err)
	return table
}

func exampleTable(tb testing.TB, name string) *matcher.Table {
	tb.Helper()
	table, err := matcher.Load("../examples/tables/" + name)
	check(tb, err)
	return table
}

func saved(tb testing.TB, table *matcher.Table) string {
	tb.Helper()
	data, err := json.Marshal(table)
	check(tb, err)
	return string(data)
}

func collect[T any](tb testing.TB, items iter.Seq2[T, error]) []T {
	tb.Helper()
	var all []T
	for item, err := range items {
		check(tb, err)
		all = append(all, item)
	}
	return all
}

// offered returns the values for a form of one field, joined by "|".
func offered(tb testing.TB, source matcher.Source, f *field) string {
	tb.Helper()
	var texts []string
	for _, v := range collect(tb, source.Values(tb.Context(), form(f), f)) {
		texts = append(texts, v.Text)
	}
	return strings.Join(texts, "|")
}

func expect[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
