package formmodel

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// markAnyOptions finds the options that stand for no choice. Words count only in the first, where
// pages put it: further down, "All Saints" is a value.
func markAnyOptions(f *Field) {
	if f.Type != "select" && len(f.Options) < 2 {
		return
	}
	for i := range f.Options {
		o := &f.Options[i]
		blank := strings.TrimSpace(o.Value) == ""
		if !blank && i > 0 && !lang.AnyValue.Has(strings.ToLower(o.Value)) {
			continue
		}
		o.Any = blank || saysAny(*o) && (i > 0 || !startsWithName(f))
	}
}

func saysAny(o Option) bool {
	label := termsOf(o.Label)
	if lang.MatchMode.In(label) {
		return false
	}
	dashed := strings.HasPrefix(o.Label, "--") || o.Value == "0" && (strings.HasSuffix(o.Label, "...") || strings.HasSuffix(o.Label, "…"))
	return dashed || lang.OpenOption.In(label) || lang.AnyValue.Has(o.Value) && o.Value != o.Label
}

// startsWithName reports whether the first option is a name like "All Saints" or "Pick Up": it is
// capitalised as one, has a real value and its place in the alphabet, and says nothing of the field.
func startsWithName(f *Field) bool {
	first := f.Options[0]
	if len(f.Options) < 2 || first.Value == "0" || lang.AnyValue.Has(strings.ToLower(first.Value)) ||
		strings.ToLower(first.Label) > strings.ToLower(f.Options[1].Label) {
		return false
	}
	parts := strings.Fields(first.Label)
	if len(parts) < 2 || !isTitle(parts[0]) || !isTitle(parts[len(parts)-1]) || parts[0] == "Any" {
		return false
	}
	const stem = 3 // letters: "dept" and "Departments" agree on no more
	subject := termsOf(f.Label, f.Name)
	rest := slices.DeleteFunc(termsOf(first.Label).Words(), func(word string) bool { return lang.OpenOption.In(termsOf(word)) })
	return len(rest) > 0 && !slices.ContainsFunc(rest, func(word string) bool {
		return lang.GenericNoun.In(termsOf(word)) || strings.Contains(string(subject), " "+clip(word, stem))
	})
}

func isTitle(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }
