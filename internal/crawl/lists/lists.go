// Package lists tells a register that a site lists, with no form, from its menus, news and help pages, and
// makes a form of it. That form has no field, or one whose options are the addresses of the list's parts.
package lists

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	// MinRows is the fewest rows of a list that neither goes on nor is a part of a series.
	MinRows = 10
	// minFields are more than a menu or a teaser has, whose text is a title, a date and a summary with no names.
	minFields = 3
	// largestPage is the most rows at which sites commonly cut a list.
	largestPage = 100
	// longestEntry is the most text, in bytes, of a row that is not a teaser's summary.
	longestEntry = 240
	partField    = "list"
)

// IsRegister reports whether a page's list is one of records. isPart says that the page is one of a series.
func IsRegister(url, title string, page response.Judgement, isPart bool) bool {
	isLong := isPart || page.Next != nil || max(len(page.Records), page.Total) >= MinRows
	if page.Verdict != response.Results || !isLong || isAboutSite(url, title) {
		return false
	}
	// A list that is counted, or divided by letters or years, needs no named fields if its rows are terse.
	isCounted := page.Next != nil && page.Total > len(page.Records)
	entries := 0
	for _, record := range page.Records {
		isTerse := len(record.Text) > len(record.Title) && len(record.Text) <= longestEntry
		needsNoFields := isCounted || isPart && IsNumbered(record.URL)
		if len(record.Fields) >= minFields || isTerse && needsNoFields {
			entries++
		}
	}
	return 2*entries > len(page.Records)
}

// isAboutSite reports whether a page is named for news or help. Only its title's first words are its own.
func isAboutSite(url, title string) bool {
	path, heading := lang.Read(weburl.Split(url).Path).Terms, lang.Read(title).Terms
	return lang.InfoPage.In(path) || lang.News.In(path) || lang.News.Opens(heading)
}

// SeemsWhole reports whether a page has so many rows, and no sign of more, that a script's box on it
// probably only filters them.
func SeemsWhole(page response.Judgement) bool {
	showsSignOfMore := page.Next != nil || page.Stuck || page.Total > page.Rows
	return len(page.Records) > largestPage && !showsSignOfMore
}

// Form is the form for the list at page, or for the parts that page links to.
func Form(page string, parts Series) *formmodel.Form {
	form := &formmodel.Form{Page: page, Action: page, Method: http.MethodGet}
	if len(parts.Links) == 0 {
		return form
	}
	form.Action = parts.Links[0].URL
	field := &formmodel.Field{Name: partField, Type: "select", Label: "List", Role: formmodel.RoleFilter, Required: true, Default: []string{form.Action}}
	for _, link := range parts.Links {
		field.Options = append(field.Options, formmodel.Option{Value: link.URL, Label: link.Anchor})
	}
	form.Fields = []*formmodel.Field{field}
	return form
}

// Address is where a request that such a form made is sent. Any other, such as a next page's, keeps its own.
func Address(form *formmodel.Form, request formmodel.Request) string {
	if field := form.Field(partField); field != nil {
		part := weburl.Parameters(request.URL).Get(partField)
		if slices.ContainsFunc(field.Options, func(o formmodel.Option) bool { return o.Value == part }) {
			return part
		}
	}
	if own, err := form.Request(nil); err == nil && own.URL == request.URL {
		return form.Action
	}
	return request.URL
}

// Columns is a form with a box for each of a record's fields, for a table to say whether it suits.
func Columns(page string, record response.Record) *formmodel.Form {
	form := &formmodel.Form{Page: page, Action: page, Method: http.MethodGet}
	for _, name := range slices.Sorted(maps.Keys(record.Fields)) {
		form.Fields = append(form.Fields, &formmodel.Field{Name: name, Label: name, Type: "text", Role: formmodel.RoleFilter})
	}
	return form
}

var numberedSegment = regexp.MustCompile(`/(\pL+)[/-]\d+/?$`)

// Key is the same for all the pages of one list, in any order.
func Key(url string) string {
	parameters := weburl.Parameters(url)
	for name := range parameters {
		if lang.PositionParameter.Has(strings.ToLower(name)) || lang.Sort.In(lang.Read(name).Terms) || weburl.MentionsToken(name) {
			delete(parameters, name)
		}
	}
	path, _, _ := strings.Cut(url, "?")
	if m := numberedSegment.FindStringSubmatch(path); m != nil && lang.PositionParameter.Has(m[1]) {
		path = strings.TrimSuffix(path, m[0])
	}
	return strings.TrimSuffix(path, "/") + "?" + parameters.Encode()
}

// IsNumbered reports whether a row's link seems to lead to one record, and not to a section of the site.
func IsNumbered(url string) bool {
	to := weburl.Split(url)
	return strings.ContainsAny(to.Path+to.Query, "0123456789")
}

// WithoutOwnLinks drops the links that only go further into a list: to its other pages, and to most of its
// numbered records. The first few of those stay.
func WithoutOwnLinks(links []frontier.Link, url string, page response.Judgement, keptRecords int) []frontier.Link {
	own, key, site := map[string]bool{}, Key(url), weburl.Site(url)
	for _, record := range page.Records[min(keptRecords, len(page.Records)):] {
		own[record.URL] = weburl.Site(record.URL) == site && IsNumbered(record.URL)
	}
	if page.Next != nil {
		own[page.Next.URL] = true
	}
	return slices.DeleteFunc(slices.Clone(links), func(link frontier.Link) bool { return own[link.URL] || Key(link.URL) == key })
}
