package response

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
)

// guidedBy returns the judge with what a crawl's recipe says of the page, and the exchange for it to read.
func (j Judge) guidedBy(x *Exchange) (Judge, *Exchange) {
	recipe := private.Of(x).Recipe
	if recipe == nil {
		return j, x
	}
	j.Filters = slices.Clip(j.Filters)
	for _, c := range recipe.Columns {
		j.Filters = append(j.Filters, Filter{Name: c.Name, Selector: c.Selector, Attribute: c.Attribute})
	}
	if recipe.IsFollowed {
		// A caller is having the page read again, for some other list. The crawl applies the key to that.
		again := *x
		private.Of(&again).Recipe = nil
		return j, &again
	}
	recipe.IsFollowed = true
	j.Records, j.Link = cmp.Or(recipe.Records, j.Records), cmp.Or(recipe.Link, j.Link)
	j.Title, j.Next = cmp.Or(recipe.Title, j.Title), cmp.Or(recipe.Next, j.Next)
	if len(recipe.Key) > 0 {
		j.Key = recipe.Key
	}
	return j, x
}

// noteListed tells a crawl which records were read here, so that it knows those that a wrapper adds.
func noteListed(x *Exchange, records []Record) {
	recipe := private.Of(x).Recipe
	if recipe == nil {
		return
	}
	recipe.Listed = make([]recordid.Row, len(records))
	for i, record := range records {
		recipe.Listed[i] = recordid.Row{ID: record.ID, Title: record.Title, Text: record.Text}
	}
}
