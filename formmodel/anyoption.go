package formmodel

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file finds the options that stand for no choice, such as "All makes" and "-- choose --".

// markAnyOptions sets Any on such options. Words count only in the first, where pages put it: further
// down, "All Saints" is a value.
func markAnyOptions(f *Field) {
	if f.Type != "select" && len(f.Options) < 2 {
		return
	}
	for i := range f.Options {
		switch o := &f.Options[i]; {
		case strings.TrimSpace(o.Value) == "":
			o.Any = true
		case i == 0:
			o.Any = saysAny(*o) && !startsWithName(f)
		case lang.AnyValue.Has(strings.ToLower(o.Value)):
			o.Any = saysAny(*o)
		}
	}
}

func saysAny(o Option) bool {
	switch label := lang.TermsOf(o.Label); {
	case lang.MatchMode.In(label): // "Any of the words" is a choice.
		return false
	case lang.OpenOption.In(label), strings.HasPrefix(o.Label, "--"):
		return true
	case o.Value == "0" && (strings.HasSuffix(o.Label, "...") || strings.HasSuffix(o.Label, "…")): // "Make..."
		return true
	}
	// A value such as -1 stands for no choice, unless the label shows it to be a real one.
	return lang.AnyValue.Has(o.Value) && o.Value != o.Label
}

// startsWithName reports whether the first option is a name like "All Saints" or "Pick Up".
func startsWithName(f *Field) bool {
	first := f.Options[0]
	if first.Value == "0" || lang.AnyValue.Has(strings.ToLower(first.Value)) {
		return false // A name has a real value.
	}
	if len(f.Options) < 2 || strings.ToLower(first.Label) > strings.ToLower(f.Options[1].Label) {
		return false // A name has its place in the alphabet.
	}
	if !isWrittenAsName(first.Label) {
		return false
	}
	// A name says nothing of the field, as "All Departments" does in a field named "dept".
	const stem = 3 // letters, since those two agree on no more
	about := lang.TermsOf(f.Label, f.Name)
	rest := slices.DeleteFunc(lang.TermsOf(first.Label).Words(), func(word string) bool { return lang.OpenOption.In(lang.TermsOf(word)) })
	return len(rest) > 0 && !slices.ContainsFunc(rest, func(word string) bool {
		return lang.GenericNoun.In(lang.TermsOf(word)) || strings.Contains(string(about), " "+words.Clip(word, stem))
	})
}

// isWrittenAsName reports whether a label has several words, and capitals on the first and the last.
func isWrittenAsName(label string) bool {
	parts := strings.Fields(label)
	if len(parts) < 2 || parts[0] == "Any" {
		return false
	}
	return words.IsCapitalized(parts[0]) && words.IsCapitalized(parts[len(parts)-1])
}
