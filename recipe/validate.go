package recipe

import (
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/theory/jsonpath"

	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/typed"
)

const (
	newerVersion = "it is version %d, and this release reads up to %d: upgrade hiddenweb"
	maxPrefixes  = 4
)

// Validate finds all that is wrong with a recipe, short of trying it on the site. Its errors are [*Error]s.
func (r *Recipe) Validate() error {
	c := &checker{Recipe: r}
	c.require(r.Version <= recipefile.Version, "version", newerVersion, r.Version, recipefile.Version)
	c.require(r.Version >= 0, "version", "it is negative")
	c.page()
	for i, step := range r.Before {
		c.require(strings.TrimSpace(step.Press) != "", within("before", i), "it needs press, the button or link")
		c.form(within(within("before", i), "form"), step.Form)
	}
	c.form("form", r.Form)
	c.request()
	c.paging()
	for i, each := range r.Each {
		c.each(within("each", i), each)
	}
	c.require(r.Cap >= 0, "cap", "it is negative")
	c.records()
	c.columns()
	c.expectations()
	c.also()
	learnable := slices.DeleteFunc(keysOf(reflect.TypeFor[Recipe]()), func(key string) bool { return key == "version" || key == "learned" })
	for i, key := range r.Learned {
		c.require(slices.Contains(learnable, recipefile.PlainKey(key)), within("learned", i), "unknown key %q; the keys are %s", key, english.Some(learnable))
	}
	return errors.Join(c.errs[:min(len(c.errs), maxErrors)]...)
}

const maxErrors = 20

type checker struct {
	*Recipe
	errs []error
}

func (c *checker) require(ok bool, path, format string, args ...any) {
	if !ok && len(c.errs) < maxErrors {
		c.errs = append(c.errs, c.errorf(path, format, args...))
	}
}

func (c *checker) page() {
	page, err := url.Parse(c.Page)
	isFull := err == nil && (page.Scheme == "http" || page.Scheme == "https") && page.Host != ""
	c.require(isFull || recipefile.IsRelative(c.Page), "page",
		"it needs the full address of the form's page, such as https://example.org/search, or one that is relative to each seed, such as ./search")
	c.require(err != nil || page.User == nil, "page", "a recipe may hold no user name or password")
}

const maxSelector = 1000 // bytes, which also bounds its nesting

// selectorOrPath checks what may be a CSS selector or, if it begins with "$", a JSONPath.
func (c *checker) selectorOrPath(path, text string) {
	if !strings.HasPrefix(text, "$") || len(text) > maxSelector {
		c.selector(path, text)
		return
	}
	_, err := jsonpath.Parse(text)
	c.require(err == nil, path, "%q is not a JSONPath: %v", text, err)
}

func (c *checker) selector(path, selector string) {
	switch {
	case len(selector) > maxSelector:
		c.require(false, path, "the selector is longer than %d bytes", maxSelector)
	case selector != "":
		_, err := cascadia.ParseGroup(selector)
		c.require(err == nil, path, "%q is not a CSS selector: %v", selector, err)
	}
}

func (c *checker) form(path, form string) {
	if index, err := strconv.Atoi(form); err == nil {
		c.require(index >= 0, path, "forms are counted from 0")
	} else {
		c.selector(path, form)
	}
}

func (c *checker) each(path string, e Each) {
	c.require(e.Field != "", path, "it needs a field")
	ways := slices.DeleteFunc([]bool{e.Options, len(e.Values) > 0, e.Table, e.Prefixes != 0, e.Dates != nil, e.Numbers != nil}, func(set bool) bool { return !set })
	c.require(len(ways) == 1, path, "it needs exactly one of options, values, table, prefixes, dates, numbers")
	c.require(e.Prefixes >= 0 && e.Prefixes <= maxPrefixes, path+".prefixes", "it must be a length from 1 to %d", maxPrefixes)
	if n := e.Numbers; n != nil {
		c.require(n.From <= n.To, path+".numbers", "from, %d, is past to, %d", n.From, n.To)
		c.require(n.Step >= 0, path+".numbers.step", "it is negative")
	}
	if e.Dates != nil {
		c.dates(path+".dates", e.Dates)
	}
}

func (c *checker) dates(path string, d *Dates) {
	const wanted = "%q is not a date such as 2024-01-31, today or today-30"
	now := time.Now()
	from, fromOK := typed.ReadDay(d.From, now)
	to, toOK := typed.ReadDay(d.To, now)
	c.require(fromOK && d.From != "", path+".from", wanted, d.From)
	c.require(toOK, path+".to", wanted, d.To)
	c.require(!fromOK || !toOK || !from.After(to), path, "from is later than to")
	c.require(d.Days >= 0, path+".days", "it is negative")
	c.require(d.Days <= 1 || d.UntilField != "", path+".days", "a span of days needs until-field, the field for its last day")
	if d.Layout != "" {
		_, err := typed.GoLayout(d.Layout)
		c.require(err == nil, path+".layout", "%v", err)
	}
}

func (c *checker) records() {
	r := c.Records
	c.selectorOrPath("records.rows", r.Rows)
	c.selectorOrPath("records.link", r.Link)
	c.selectorOrPath("records.title", r.Title)
	c.selector("records.next", r.Next)
	c.require(r.Rows != "" || r.Link+r.Title == "", "records", "link and title are looked for in each row, so they need rows")
	c.require(!slices.Contains(r.Key, ""), "records.key", "it has an empty name")
}

func (c *checker) columns() {
	seen := map[string]bool{}
	for i, column := range c.Columns {
		path, name := within("columns", i), strings.ToLower(column.Name)
		c.require(name != "", path, "it needs a name")
		c.require(!seen[name], path, "there are two columns named %q", column.Name)
		seen[name] = true
		c.require(column.From == "" || column.Selector == "", path, "it has both from and selector: keep one")
		c.require(column.Or == nil || !slices.Contains(*column.Or, ""), path+".from", "one of its names is empty")
		c.require(column.Attribute == "" || column.Selector != "", path+".attribute", "it needs a selector")
		c.selector(path+".selector", column.Selector)
		_, err := typed.NewReader(string(column.Type), column.Layout, column.Locale)
		c.require(err == nil, path, "%v", err)
	}
}

func (c *checker) expectations() {
	bounds := c.Expect.Records
	c.require(bounds.Min >= 0 && bounds.Max >= 0, "expect.records", "a bound is negative")
	c.require(bounds.Max == 0 || bounds.Min <= bounds.Max, "expect.records", "min is more than max")
	var names []string
	named := map[string]bool{}
	for _, column := range c.Columns {
		names, named[column.Name] = append(names, column.Name), true
	}
	for _, name := range slices.Sorted(maps.Keys(c.Expect.Filled)) {
		path, share := within("expect.filled", name), c.Expect.Filled[name]
		c.require(share >= 0 && share <= 1, path, "it must be a share from 0 to 1, such as 0.95")
		c.require(len(names) == 0 || named[name], path, "there is no such column; the columns are %s", english.Some(names))
	}
}
