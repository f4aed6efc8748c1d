package source

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A link on an answer is understood by how its address differs from the one that the answer was asked with.
// "?q=oak&status=expired" under "?q=oak" changes one parameter, and so may show more of the same search.

// address is what a page was asked with, to compare its links to.
type address struct {
	form      *formmodel.Form
	paths     []string
	values    url.Values
	searched  url.Values // those that the search began with
	inAddress url.Values // those that a link has to repeat, since the site does not keep them
}

func (l *Links) addressOf(p Page) address {
	a := address{form: l.form, values: sent(p.Search), searched: sent(p.Search), inAddress: weburl.Parameters(p.URL)}
	maps.Copy(a.values, weburl.Parameters(p.Request.URL))
	maps.Copy(a.values, a.inAddress)
	a.paths = []string{weburl.Split(p.URL).Path, weburl.Split(p.Search.URL).Path}
	return a
}

// change is how a link differs from its page.
type change struct {
	path       string     // empty if it is the same
	values     url.Values // but for the fields that a person fills
	setsField  bool       // it changes one of those
	namesField bool       // it has one of those, and so carries the query
	setsHidden bool       // it changes a field that no person can
	hasKey     bool       // it has a value that may stand for the query, or for a place in its answer
}

func (a address) changesTo(link string) change {
	c, theirs := change{values: url.Values{}}, weburl.Parameters(link)
	if path := weburl.Split(link).Path; !slices.Contains(a.paths, path) {
		c.path = path
	}
	for name, values := range theirs {
		switch same := strings.EqualFold(strings.Join(values, "\x00"), strings.Join(a.values[name], "\x00")); {
		case a.isFilter(name) && (same || a.canAsk(name, values)):
			c.setsField, c.namesField = c.setsField || !same, true
		case !same && slices.Equal(values, a.searched[name]): // it only undoes the link that led here
		case !same:
			c.values[name] = values
			c.namesField = c.namesField || a.isFilter(name)
			c.setsHidden = c.setsHidden || a.form.Field(name) != nil
		}
	}
	changesMore := !c.isEmpty()
	c.hasKey = slices.ContainsFunc(slices.Collect(maps.Values(c.values)), func(values []string) bool { return isOpaque(values[0]) })
	for name, values := range a.inAddress {
		field := a.form.Field(name)
		switch isDropped := field != nil && values[0] != "" && !theirs.Has(name); {
		case !isDropped:
		case a.isFilter(name): // it is another search, unless a key or a cursor stands for this one
			c.setsField = c.setsField || !c.hasKey && !slices.Equal(values, field.Default)
		case !changesMore: // to drop a hidden field is all that it does, as "include expired" may
			c.values[name] = []string{""}
		}
	}
	return c
}

// isFilter reports whether a person chooses the records by a field of that name.
func (a address) isFilter(name string) bool {
	field := a.form.Field(name)
	if field == nil || field.Type == "hidden" {
		return false
	}
	return field.Role != formmodel.RoleSort && field.Role != formmodel.RolePageSize // those show the same records another way
}

// canAsk reports whether a field takes some values. A link may have one that its list lacks.
func (a address) canAsk(name string, values []string) bool {
	options := a.form.Field(name).Options
	return len(options) == 0 || !slices.ContainsFunc(values, func(value string) bool {
		return value != "" && !slices.ContainsFunc(options, func(o formmodel.Option) bool { return strings.EqualFold(o.Value, value) })
	})
}

// hasAll reports whether a link only gives other values to parameters that the search itself has.
func (a address) hasAll(c change) bool {
	for name := range c.values {
		if !a.values.Has(name) && a.form.Field(name) == nil {
			return false
		}
	}
	return c.path == ""
}

// isAboutSearch tells a link that shows more of this search from one that only shares its address, as
// all the pages of a site may. It carries the query. Failing that it stands beside the records and changes
// one thing, and the site may know the query without it: from a key, or from its session.
func (c change) isAboutSearch(isQueryInAddress, isBeside bool) bool {
	if c.namesField {
		return true
	}
	const maxChanges = 2 // what it is for, and the way back to the first page
	if !isBeside || len(c.values) > maxChanges {
		return false
	}
	if !isQueryInAddress {
		return true // the search was posted, so only the site's session can know the query
	}
	// The link has dropped the query from the address, so something else in it has to tie it to the search.
	mayStandForQuery := c.hasKey || c.setsHidden
	mayLeadOn := len(c.numbers()) > 0 || c.path != "" // as "?page=2" and "/results/expired" do
	return mayStandForQuery || mayLeadOn
}

// namesOtherTask reports whether a link changes what the site is to do, as "cmd=export" does beside "cmd=search".
func (c change) namesOtherTask() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.values)), func(name string) bool { return lang.CommandParameter.Has(strings.ToLower(name)) })
}

func (c change) isEmpty() bool { return c.path == "" && len(c.values) == 0 }

func (c change) clone() change {
	c.values = maps.Clone(c.values)
	return c
}

func (c change) link() space.Link {
	names := slices.Sorted(maps.Keys(c.values))
	if c.path != "" {
		names = append(names, pathKind)
	}
	return space.Link{Kind: strings.Join(names, "&"), Target: c.path + "?" + c.values.Encode()}
}

// numbers are those among the changed values, and the last one in a changed path.
func (c change) numbers() (all []int) {
	texts := strings.FieldsFunc(c.path, func(r rune) bool { return !unicode.IsDigit(r) })
	texts = texts[max(0, len(texts)-1):]
	for _, values := range c.values {
		texts = append(texts, values[0])
	}
	for _, text := range texts {
		if n, err := strconv.Atoi(text); err == nil {
			all = append(all, n)
		}
	}
	return all
}
