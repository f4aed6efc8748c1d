package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// StatesRows reports whether a recipe's selectors for rows are to be used. Learned ones are only
// compared with what the judge finds, since one that still picks some rows would lose the rest unseen.
func StatesRows(r *recipe.Recipe) bool {
	own := r.Records
	return own.Rows != "" && (!recipeinfo.IsLearned(r, "records") || own.Link+own.Title+own.Next != "")
}

// Reading is what a recipe says of reading pages: its selectors, its key, and its columns that have a selector.
func Reading(r *recipe.Recipe) handoff.Recipe {
	own := r.Records
	read := handoff.Recipe{Link: own.Link, Title: own.Title, Next: own.Next, Key: Key(r)}
	if StatesRows(r) {
		read.Records = own.Rows
	}
	for _, c := range r.Columns {
		if c.Selector != "" {
			read.Columns = append(read.Columns, handoff.Column{Name: c.Name, Selector: c.Selector, Attribute: c.Attribute})
		}
	}
	return read
}

// Key is the recipe's key by the names of the records' fields. The recipe may name columns instead.
func Key(r *recipe.Recipe) []string {
	var key []string
	for _, name := range r.Records.Key {
		if at := slices.IndexFunc(r.Columns, func(c recipe.Column) bool { return strings.EqualFold(name, c.Name) }); at >= 0 {
			key = append(key, Sources(r.Columns[at])...)
		} else {
			key = append(key, name)
		}
	}
	return key
}

// Sources are the names of the record's fields that a column may be read from, in order.
func Sources(c recipe.Column) []string {
	names := []string{cmp.Or(c.From, c.Name)}
	if c.Or != nil {
		names = append(names, *c.Or...)
	}
	return names
}
