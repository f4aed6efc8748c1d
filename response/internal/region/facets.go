package region

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A menu of facets is as regular as a list of records, and when nothing matches it is the best list on the
// page. But its links lead back to the search, so they are offers and never records. The address alone
// cannot tell, since one script may serve both searches and records. A facet is also nothing but its
// link, and it counts its matches or names the value that it narrows by.

// facetFilter tells a page's facets from its records.
type facetFilter struct {
	page  *outline.Page
	prior *Prior
	query *query
}

// withoutFacets drops the menus of facets from a proposal. On a page whose menus and records have the
// same classes, one proposal has both, so the items of each parent are judged by themselves.
func (f facetFilter) withoutFacets(items []Item) []Item {
	if len(items) == 0 || len(items) == f.prior.Count {
		return items // The page says that it shows just so many records.
	}
	if f.areFacets(items) {
		return slices.DeleteFunc(slices.Clone(items), func(it Item) bool { return f.bareLink(it) != nil })
	}
	if items[0].First.Parent == items[len(items)-1].First.Parent {
		return items
	}
	var kept []Item
	for len(items) > 0 {
		n := slices.IndexFunc(items, func(it Item) bool { return it.First.Parent != items[0].First.Parent })
		if n < 0 {
			n = len(items)
		}
		if n < minRun || !f.areFacets(items[:n]) {
			kept = append(kept, items[:n]...)
		}
		items = items[n:]
	}
	return kept
}

// areFacets reports whether most items are facets. A few that look like facets among many that do not are records with odd titles.
func (f facetFilter) areFacets(items []Item) bool {
	sample, facets := sampleOf(items), 0
	for _, it := range sample {
		if f.isFacet(it) {
			facets++
		}
	}
	return 2*facets > len(sample)
}

// bareLink is an item's link if the item has no words outside it, or nil.
func (f facetFilter) bareLink(it Item) *outline.Node {
	const longestCount = 16 // bytes, with its brackets and spaces
	if it.First.LinkText == 0 || it.len() > it.First.LinkText+longestCount {
		return nil
	}
	link := it.Link
	if link == nil {
		link = MainLink(f.page, it.First)
	}
	hasWords := func(from, to int) bool {
		return from < to && strings.ContainsFunc(f.page.Text[from:to], unicode.IsLetter)
	}
	if link == nil || hasWords(it.First.From, link.From) || hasWords(link.To, it.Last.To) {
		return nil
	}
	return link
}

// isFacet reports whether an item is a bare link that narrows this search.
func (f facetFilter) isFacet(it Item) bool {
	if it.Link = f.bareLink(it); it.Link == nil || it.First.Images > 0 || f.query.isIn(it) {
		return false
	}
	address := f.page.Resolve(it.Link.Href)
	here, there := weburl.Split(f.page.URL), weburl.Split(address)
	isBeneath := strings.Trim(here.Path, "/") != "" && strings.HasPrefix(there.Path, strings.TrimSuffix(here.Path, "/")+"/")
	leadsBack := here.Origin() == there.Origin() && (here.Path == there.Path || isBeneath)
	if !leadsBack || Header(f.page, it.First) != nil {
		return false
	}
	asked, sent := weburl.Parameters(f.page.URL), weburl.Parameters(address)
	namesValue := false
	for name, values := range sent {
		if slices.Equal(values, asked[name]) {
			continue
		}
		if lang.RecordParameter.Has(strings.ToLower(name)) {
			return false
		}
		// The link "York" adds "town=York" to the search, or it sets one of the form's lists.
		sendsItsLabel := keepsSearch(asked, sent) && strings.EqualFold(values[len(values)-1], outline.Line(f.page.Raw(it.Link)))
		namesValue = namesValue || sendsItsLabel || slices.Contains(f.prior.Choices, name)
	}
	if isBeneath {
		// Records often stand one step beneath their list, as "/catalog/17" does. A facet has a name and a value.
		steps := strings.Trim(there.Path[len(here.Path):], "/")
		return strings.Contains(steps, "/") && f.endsInCount(it)
	}
	return namesValue || f.endsInCount(it)
}

// keepsSearch reports whether a link repeats all the parameters of a search that has some.
func keepsSearch(asked, sent url.Values) bool {
	for name, values := range asked {
		if values[0] != "" && !slices.Contains(sent[name], values[0]) {
			return false
		}
	}
	for name := range asked {
		if sent.Has(name) {
			return true
		}
	}
	return false
}

// countText matches "(1,204)", "[7]" or "12".
var countText = regexp.MustCompile(`^[(\[]?\d[\d,. ]*[)\]]?$`)

// endsInCount reports whether an item ends in a number that is no year, and that is set apart from its name:
// it follows the link, or has an element or brackets of its own.
func (f facetFilter) endsInCount(it Item) bool {
	link := it.Link
	end := f.page.Text[min(link.To, it.Last.To):it.Last.To]
	if strings.TrimSpace(end) == "" {
		if last := &f.page.Nodes[link.End-1]; last.From > link.From {
			end = f.page.Raw(last)
		} else if at := strings.LastIndexAny(f.page.Raw(link), "(["); at > 0 {
			end = f.page.Raw(link)[at:]
		}
	}
	end = strings.TrimSpace(end)
	const firstYear, lastYear = 1500, 2100
	n, _ := strconv.Atoi(strings.Trim(end, "()[]"))
	isYear := firstYear <= n && n <= lastYear
	isDate := strings.Count(end, ".") >= 2 // as "1.2.2020" is
	return !isYear && !isDate && countText.MatchString(end)
}
