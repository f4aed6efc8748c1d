package replay

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A record has not changed just because more of it is read now. Records that were stored before links were
// read also lack icons, headings, and their pages' tabs. And a heading may be known for one only after some answers.

// withoutFurtherReading returns the part of a new reading that the stored one could have had, and whether that is less.
// isCurrent says that all of the form's stored records have been read with their links.
func withoutFurtherReading(old, now *store.Result, isCurrent bool) (_ *store.Result, isLess bool) {
	// A record with an address has had a link ever since links were read. One with none is known by its text.
	seemsEarlier := old.URL != "" && len(now.Links) > 0 || old.Text == now.Text
	predatesLinks := !isCurrent && len(old.Links) == 0 && seemsEarlier
	part := *now
	part.Fields = maps.Clone(now.Fields)
	maps.DeleteFunc(part.Fields, func(name, value string) bool {
		if _, had := old.Fields[name]; had {
			return false
		}
		isGroupHeading := strings.HasPrefix(name, "heading") && !strings.Contains(now.Text, value) // it stands above the row
		return predatesLinks || isGroupHeading
	})
	if !predatesLinks {
		return &part, len(part.Fields) < len(now.Fields)
	}
	first, _, hasMorePages := strings.Cut(now.Text, "\n") // each further page of a record is a line of its text
	if hasMorePages && !strings.Contains(old.Text, "\n") {
		part.Text = first
	}
	if extendsTables(old.Tables, now.Tables, hasMorePages) {
		part.Tables = old.Tables
	}
	return &part, len(part.Fields) < len(now.Fields) || part.Text != now.Text
}

// extendsTables reports whether the later tables have every cell of the earlier ones in its place. They may have
// further rows and tables only if they come from more pages.
func extendsTables(old, now []response.Table, hasMorePages bool) bool {
	return extends(old, now, hasMorePages, func(was, is response.Table) bool {
		return was.Name == is.Name && extends(was.Rows, is.Rows, hasMorePages, hasCells)
	})
}

func extends[T any](old, now []T, mayGrow bool, keeps func(was, is T) bool) bool {
	if mayGrow {
		now = now[:min(len(old), len(now))]
	}
	return slices.EqualFunc(old, now, keeps)
}

func hasCells(old, now map[string]string) bool {
	for column, value := range old {
		if now[column] != value {
			return false
		}
	}
	return true
}
