package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// StatesRows reports whether a recipe's selectors for rows are to be used. Learned ones are only
// compared with what the judge finds, since one that still picks some rows would lose the rest unseen.
func StatesRows(r *recipe.Recipe) bool {
	own := r.Records
	return own.Rows != "" && (!recipeinfo.IsLearned(r, "records") || own.Link+own.Title+own.Next != "")
}

// Judge returns base with the recipe's selectors and key, and a filter for each column that has a selector.
func Judge(r *recipe.Recipe, base response.Judge) response.Judge {
	own := r.Records
	if !StatesRows(r) {
		own.Rows = ""
	}
	base.Records, base.Link = cmp.Or(own.Rows, base.Records), cmp.Or(own.Link, base.Link)
	base.Title, base.Next = cmp.Or(own.Title, base.Title), cmp.Or(own.Next, base.Next)
	if len(own.Key) > 0 {
		base.Key = Key(r)
	}
	base.Filters = slices.Clone(base.Filters)
	for _, c := range r.Columns {
		if c.Selector != "" {
			base.Filters = append(base.Filters, response.Filter{Name: c.Name, Selector: c.Selector, Attribute: c.Attribute})
		}
	}
	return base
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
