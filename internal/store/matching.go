package store

import (
	"iter"
	"slices"
	"strings"
)

// Wordless reports whether a search has only its filter.
func (s Search) Wordless() bool { return len(s.All)+len(s.None) == 0 }

// Indexed reports whether a store's index can answer a search alone, without [Search.Keeps].
func (s Search) Indexed() bool { return len(s.Filter.Fields)+len(s.InFields) == 0 }

// Keeps reports whether a record meets the conditions on its fields, which no index holds.
func (s Search) Keeps(r *Result) bool {
	return s.Filter.HasFields(r.Fields) && !slices.ContainsFunc(s.InFields, func(p FieldPhrase) bool { return p.isIn(r) == p.Absent })
}

// isIn looks in the fields that have the name, spacing aside. In a record without one, the colon was
// only punctuation, as in 12:30, so name and phrase must stand in a row. "title" names the title too.
func (p FieldPhrase) isIn(r *Result) bool {
	wanted, named := strings.Join(p.Name, ""), false
	for name, value := range r.Fields {
		if strings.Join(Tokens(name), "") == wanted {
			if named = true; p.standsIn(strings.Join(Tokens(value), " ")) {
				return true
			}
		}
	}
	if named {
		return false
	}
	title, text, fields := IndexedText(r)
	together := Phrase{Tokens: slices.Concat(p.Name, p.Tokens), Prefix: p.Prefix}
	return wanted == "title" && p.standsIn(title) || slices.ContainsFunc([]string{title, text, fields}, together.standsIn)
}

// standsIn reports whether the phrase is in a text of [IndexedText]'s.
func (p Phrase) standsIn(indexed string) bool {
	phrase := " " + strings.Join(p.Tokens, " ")
	if !p.Prefix {
		phrase += " "
	}
	return strings.Contains(" "+indexed+" ", phrase)
}

// Kept yields the records that pass a test, but for the first skip of them.
func Kept(records iter.Seq2[*Result, error], keeps func(*Result) bool, skip int) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		passed := 0
		for record, err := range records {
			if err == nil {
				if !keeps(record) {
					continue
				}
				if passed++; passed <= skip {
					continue
				}
			}
			if !yield(record, err) {
				return
			}
		}
	}
}

// CountAll reads records to count them.
func CountAll(records iter.Seq2[*Result, error]) (n int, _ error) {
	for _, err := range records {
		if err != nil {
			return 0, err
		}
		n++
	}
	return n, nil
}
