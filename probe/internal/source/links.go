package source

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Links tells what the links on a form's answers change, and how to follow one from another query.
//
// Most links are explained by what they change. One that sets a field of the form is a query that the
// form can ask too. One that changes only what the pager changes is a page of the same answer. One
// that sets "sort" or "lang" shows the same records. What is left has to be tried.
type Links struct {
	form      *formmodel.Form
	paging    map[string]bool // the parameters that the site's own pager changes
	pagesPath bool            // it changes the path
	addresses map[space.Link]string
	carrying  map[string]bool // the kinds of link that were seen to repeat the query
}

// NewLinks returns the links of a form that has had no answer yet.
func NewLinks(form *formmodel.Form) *Links {
	return &Links{form: form, paging: map[string]bool{}, addresses: map[space.Link]string{}, carrying: map[string]bool{}}
}

// Page is a page of an answer.
type Page struct {
	Search  formmodel.Request // that began the answer
	Request formmodel.Request // that brought this page
	URL     string            // where it came from
	Rows    int               // of the answer so far
	Number  int
	Next    *formmodel.Request
	Offers  []handoff.Offer
}

// Offer is a link that nothing explains.
type Offer struct {
	space.Link
	Label, URL string
	// Counts says that it has the number or the offset of the following page, and HasCursor that it is
	// the only one of its kind and has a value that no person would have chosen. Either may lead on.
	Counts, HasCursor bool
	// Pages says that it changes only what the site's pager does, and so is no variant.
	Pages bool
	// IsTrusted says that something speaks for its only showing records. Any other link may act on the
	// site in words that we do not know, so it is not followed.
	IsTrusted bool
}

const (
	// pathKind stands for the path among the parameters that a link changes.
	pathKind = "path"
	// unfollowedKind is that of the controls that have no address.
	unfollowedKind = "control"
)

// Read returns the links of a page that are not explained.
func (l *Links) Read(p Page) (offers []Offer) {
	if len(p.Offers) == 0 {
		return nil
	}
	here := l.addressOf(p)
	if p.Next != nil && p.Next.Method == http.MethodGet && p.Next.URL != "" {
		next := here.changesTo(p.Next.URL)
		for name := range next.values {
			l.paging[name] = true
		}
		l.pagesPath = l.pagesPath || next.path != ""
	}
	ofKind := map[string]int{}
	for _, offered := range p.Offers {
		o, ok := l.unexplained(here, offered, p)
		if ok && !slices.ContainsFunc(offers, func(other Offer) bool { return other.Link == o.Link }) {
			offers = append(offers, o)
			ofKind[o.Kind]++
		}
	}
	for i, o := range offers {
		// After the first page, a cursor may have a twin that leads back.
		offers[i].HasCursor = !o.StandsAlone() && isOpaque(o.Target) && ofKind[o.Kind] <= min(p.Number, 2)
		offers[i].IsTrusted = o.IsTrusted || isAmongChoices(o, ofKind[o.Kind])
	}
	return offers
}

// isAmongChoices reports whether a link is one of so many of its kind that they are a menu of letters,
// years or facets. A bar of tools has only a few, and words for each.
func isAmongChoices(o Offer, ofKind int) bool {
	const many, several, shortLabel = 6, 3, 4
	length := utf8.RuneCountInString(o.Label)
	isShort := length <= shortLabel && strings.ContainsFunc(o.Label, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	isMenu := ofKind >= many || ofKind >= several && isShort
	return isMenu && !o.StandsAlone()
}

// unexplained returns what a link changes, unless that explains it.
func (l *Links) unexplained(here address, offered handoff.Offer, p Page) (o Offer, ok bool) {
	o = Offer{Label: offered.Label, URL: offered.URL, IsTrusted: offered.Shows}
	if offered.URL == "" {
		o.Link, o.IsTrusted = space.Link{Kind: unfollowedKind, Target: "?" + url.QueryEscape(words.WithoutDigits(offered.Label))}, false
		return o, true
	}
	if offered.InRecord {
		o.Link = space.Link{Kind: shapeOf(offered.URL), Target: offered.URL}
		return o, true
	}
	change := here.changesTo(offered.URL)
	switch {
	case change.setsField:
		return o, false // it is another query, which the form can send too
	case change.namesOtherTask() && !offered.Shows:
		return o, false // it may act on the site, and its words do not say that it only shows records
	case !change.isAboutSearch(p.Search.Method == http.MethodGet, offered.IsBeside):
		return o, false
	}
	maps.DeleteFunc(change.values, func(name string, _ []string) bool { return l.arranges(name) })
	all := change.clone()
	o.Counts = slices.ContainsFunc(all.numbers(), func(n int) bool { return isPlaceAfter(p, n) })

	// A link to another tab also goes back to the first page, which is no part of what it is for.
	maps.DeleteFunc(change.values, func(name string, values []string) bool {
		isStart := values[0] == "0" || values[0] == "1"
		return l.paging[name] || isStart && weburl.MentionsPosition(name)
	})
	if l.pagesPath && words.WithoutDigits(change.path) == words.WithoutDigits(weburl.Split(nextOr(p)).Path) {
		change.path = ""
	}
	if change.isEmpty() {
		o.Link, o.Pages = all.link(), true
		return o, (o.Counts || isOpaque(o.Target)) && p.Next == nil
	}
	o.Link, o.Counts = change.link(), o.Counts && len(change.numbers()) > 0
	o.IsTrusted = o.IsTrusted || o.Counts || here.hasAll(change)
	if len(l.addresses) < maxAddresses || l.addresses[o.Link] != "" {
		l.addresses[o.Link] = o.URL
	}
	l.carrying[o.Kind] = l.carrying[o.Kind] || change.namesField
	return o, true
}

// maxAddresses bounds the links that are remembered for a form whose searches are posted.
const maxAddresses = 10_000

func nextOr(p Page) string {
	if p.Next != nil {
		return p.Next.URL
	}
	return p.URL
}

// isPlaceAfter reports whether a number could name the page after p: by its number, or by the offset
// of its first row, counted from 0 or from 1.
func isPlaceAfter(p Page, n int) bool {
	return n == p.Number+1 || n == p.Rows || n == p.Rows+1
}

// isOpaque reports whether a link's target has a value that no person would have chosen.
func isOpaque(target string) bool {
	const shortest = 6
	value := target[strings.LastIndexAny(target, "=/")+1:]
	return len(value) >= shortest && strings.ContainsFunc(value[1:], func(r rune) bool { return !unicode.IsLower(r) && r != '-' && r != '_' })
}

// arranges reports whether a parameter only sorts or dresses an answer, or is a token.
func (l *Links) arranges(name string) bool {
	if field := l.form.Field(name); field != nil && (field.Role == formmodel.RoleSort || field.Role == formmodel.RolePageSize) {
		return true
	}
	isButton := slices.ContainsFunc(l.form.Buttons, func(b formmodel.Button) bool { return b.Name == name })
	parts := words.Split(strings.ReplaceAll(name, "_", " "))
	isSecret := weburl.IsSessionID(name) || weburl.MentionsToken(name) && !weburl.MentionsPosition(name)
	// All of a name has to say so: "order_status" and "company_size" choose records.
	said := slices.DeleteFunc(slices.Clone(parts), lang.ArrangingFiller.Has)
	isArranging := len(said) > 0 && !slices.ContainsFunc(said, func(word string) bool { return !arrangingNames[word] })
	// The name may also be a known one with its words apart, or have a word for sorting among others.
	isNamedSo := isArranging || arrangingNames[strings.Join(parts, "")] || slices.ContainsFunc(parts, lang.Sort.Has)
	return isButton || isSecret || isNamedSo
}

// shapeOf is the same for links in records that differ only in which record they are about.
func shapeOf(link string) string {
	path := weburl.Split(link).Path
	if names := slices.Sorted(maps.Keys(weburl.Parameters(link))); len(names) > 0 {
		return words.WithoutDigits(path) + "?" + strings.Join(names, "&")
	}
	return words.WithoutDigits(path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1])
}

// Direct is the request for some links' variant of a search, if it can be made without sending the search first.
func (l *Links) Direct(search formmodel.Request, links []space.Link) (_ formmodel.Request, ok bool) {
	address, values := search.URL, sent(search)
	for _, link := range links {
		switch {
		case link.StandsAlone():
			return formmodel.Request{Method: http.MethodGet, URL: link.Target}, true
		case search.Method == http.MethodGet:
		case l.carrying[link.Kind] && l.addresses[link] != "":
			address = l.addresses[link]
		default:
			return formmodel.Request{}, false
		}
		path, query, _ := strings.Cut(link.Target, "?")
		if path != "" {
			address = weburl.Split(address).Origin() + path
		}
		maps.Copy(values, weburl.Parameters("?"+query))
	}
	return formmodel.Request{Method: http.MethodGet, URL: weburl.WithParameters(address, values)}, true
}

// Address is where a link led when it was last seen, or empty.
func (l *Links) Address(link space.Link) string { return l.addresses[link] }

// sent are the parameters of a request, in its address and in a plain body.
func sent(r formmodel.Request) url.Values {
	values := weburl.Parameters(r.URL)
	if values == nil {
		values = url.Values{}
	}
	if strings.HasPrefix(r.ContentType, "application/x-www-form-urlencoded") {
		maps.Copy(values, weburl.Parameters("?"+string(r.Body)))
	}
	return values
}
