package simsite

// One page of the matches of a search: its records, the total that it states, and its pager.

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"
	"strconv"
)

// The parameters that a site adds to those of its fields.
const (
	pageParam   = "page"
	cursorParam = "after"
	sizeParam   = "limit"
	savedParam  = "sid"
	tokenParam  = "csrf_token"
)

// answer is one page of a search's matches, as it is shown.
type answer struct {
	Layout  string
	Columns []string
	Records []record
	First   int    // the first one's place in the whole answer, from 1
	Count   string // "Showing 1–10 of 57 results"
	Notice  string // of a cap
	Sizes   []link
	Pager   []link
	Buttons bool       // the pager is a form
	Repeat  url.Values // its hidden fields
}

// link is a link or a button. Without a Target it marks where the visitor is.
type link struct{ Text, Target string }

// record is a record as it is shown.
type record struct {
	URL, Title string
	Values     []value
}

type value struct {
	Label, Text string
	Prose       bool // it has a paragraph of its own
}

func (s htmlServer) record(id int32) record {
	values := s.Records[id]
	shown := record{URL: recordURL(id), Title: values[0]}
	for i, text := range values[1:] {
		v := value{Text: text, Prose: s.catalog.prose[i+1]}
		if len(s.Columns) > 0 {
			v.Label = s.Columns[i+1]
		}
		shown.Values = append(shown.Values, v)
	}
	return shown
}

// answer returns the page of a query's matches that the parameters sent ask for.
func (s htmlServer) answer(query, sent url.Values, matches []int32) *answer {
	a := &answer{Layout: s.layout(query), Columns: s.Columns}
	total := len(matches)
	if s.Cap > 0 && s.OverCap != FailPastCap {
		matches = matches[:min(total, s.Cap)]
	}
	p := s.pager(query, sent, len(matches))
	if p.page > p.pages {
		return a
	}
	first := (p.page - 1) * p.size
	a.First = first + 1
	for _, id := range matches[first:min(first+p.size, len(matches))] {
		a.Records = append(a.Records, s.record(id))
	}
	if stated := s.statedTotal(query, total); stated != "" {
		a.Count = fmt.Sprintf("Showing %s–%s of %s", commas(a.First), commas(first+len(a.Records)), stated)
		if len(matches) < total && s.Total != CappedTotal {
			a.Notice = fmt.Sprintf("Only the first %s matches can be shown. Please narrow your search.", commas(s.Cap))
		}
	}
	a.Sizes, a.Pager = p.sizeLinks(), p.links()
	if s.Paging == PageButtons {
		if s.InSession {
			query = url.Values{}
		}
		a.Buttons, a.Repeat = true, p.withSize(query, p.size)
	}
	return a
}

func (s htmlServer) layout(query url.Values) string {
	if f := s.catalog.control(ViewAs); f != nil {
		if chosen := query.Get(f.Name); slices.ContainsFunc(f.options, func(o option) bool { return o.Value == chosen }) {
			return chosen
		}
	}
	return layoutOptions[s.Layout].Value
}

// statedTotal is what the site says when a query has n matches.
func (s *Site) statedTotal(query url.Values, n int) string {
	switch {
	case s.Total == NoTotal:
		return ""
	case s.Total == RoundedTotal && n > 100:
		unit := 10 // Two significant digits are kept.
		for n/unit >= 100 {
			unit *= 10
		}
		return "about " + commas((n+unit/2)/unit*unit) + " results"
	case s.Total == WrongTotal:
		// The excess is from 10 to 100 per cent, and always the same for one query.
		excess := int(10 + crc32.ChecksumIEEE([]byte(query.Encode()))%91)
		n += n * excess / 100
	case s.Total == CappedTotal && s.Cap > 0:
		n = min(n, s.Cap)
	}
	if n == 1 {
		return "1 result"
	}
	return commas(n) + " results"
}

func commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", commas(n/1000), n%1000)
}

// pager is a visitor's place in an answer.
type pager struct {
	site              htmlServer
	query             url.Values
	size, page, pages int
}

func (s htmlServer) pager(query, sent url.Values, matches int) pager {
	p := pager{site: s, query: query, size: s.catalog.pageSize, page: 1}
	size := sent.Get(sizeParam)
	if f := s.catalog.control(PerPage); f != nil {
		size = query.Get(f.Name)
	}
	if n, err := strconv.Atoi(size); err == nil && slices.Contains(s.catalog.pageSizes, n) {
		p.size = n
	}
	p.pages = (matches + p.size - 1) / p.size

	page := sent.Get(pageParam)
	switch s.Paging {
	case NoPaging:
		page, p.pages = "", min(p.pages, 1)
	case Cursor:
		page = reveal(sent.Get(cursorParam))
	}
	if n, err := strconv.Atoi(page); err == nil && n > 0 {
		p.page = n
	}
	return p
}

// links returns the pager's links or buttons.
func (p pager) links() (links []link) {
	const around = 2 // numbered pages on each side of this one
	to := func(text string, page int) {
		switch {
		case page < 1 || page > p.pages:
		case page == p.page:
			links = append(links, link{Text: text})
		case p.site.Paging == PageButtons:
			links = append(links, link{text, strconv.Itoa(page)})
		default:
			links = append(links, link{text, p.url(page, p.size)})
		}
	}
	if p.site.Paging == Cursor {
		to("More results", p.page+1)
	} else if p.pages > 1 {
		to("‹ Previous", p.page-1)
		for page := p.page - around; page <= p.page+around; page++ {
			to(strconv.Itoa(page), page)
		}
		to("Next ›", p.page+1)
	}
	return links
}

func (p pager) sizeLinks() (links []link) {
	c := p.site.catalog
	if len(c.pageSizes) == 1 || c.control(PerPage) != nil {
		return nil
	}
	for _, size := range c.pageSizes {
		l := link{Text: strconv.Itoa(size)}
		if size != p.size {
			l.Target = p.url(1, size)
		}
		links = append(links, l)
	}
	return links
}

// url is the address of a page of this answer. A search that a link cannot repeat, because it needs
// a POST or a token, is referred to by a handle; so is the session's.
func (p pager) url(page, size int) string {
	params := p.query
	if p.site.InSession {
		params = url.Values{savedParam: {"latest"}}
	} else if p.site.POST || p.site.Tokens {
		params = url.Values{savedParam: {conceal(p.query.Encode())}}
	}
	params = p.withSize(params, size)
	if page > 1 && p.site.Paging == Cursor {
		params.Set(cursorParam, conceal(strconv.Itoa(page)))
	} else if p.site.Paging != Cursor {
		params.Set(pageParam, strconv.Itoa(page))
	}
	return searchPath + "?" + params.Encode()
}

// withSize returns a copy of params that asks for a page size, unless the form sees to that.
func (p pager) withSize(params url.Values, size int) url.Values {
	params = maps.Clone(params)
	if c := p.site.catalog; len(c.pageSizes) > 1 && c.control(PerPage) == nil {
		params.Set(sizeParam, strconv.Itoa(size))
	}
	return params
}

// savedSearch returns the search that sent has a handle for, or else sent itself.
func savedSearch(sent url.Values) (query url.Values, saved bool) {
	if !sent.Has(savedParam) {
		return sent, false
	}
	query, _ = url.ParseQuery(reveal(sent.Get(savedParam))) // a broken handle is an empty search
	return query, true
}

// conceal makes text an opaque handle, so that the site need keep nothing for it.
func conceal(text string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) + base64.RawURLEncoding.EncodeToString([]byte(text))
}

// reveal returns the text of a handle, or nothing if the site did not make it.
func reveal(handle string) string {
	text, err := base64.RawURLEncoding.DecodeString(handle[min(8, len(handle)):])
	if err != nil || conceal(string(text)) != handle {
		return ""
	}
	return string(text)
}
