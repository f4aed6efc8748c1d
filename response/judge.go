package response

import (
	"context"
	"fmt"
	"net/url"
	"sort"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/pager"
	"github.com/hiddenweb-go/hiddenweb/internal/region"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// Judge is the default judge. Its zero value needs no configuration, and is safe for concurrent use.
type Judge struct {
	// CSS selectors that override the guesses on HTML pages. Link and Title are matched inside each
	// record, and need Records.
	Records, Link, Title string

	Filters []Filter // further fields to pull out of each record
}

// answer is an HTML page while it is being read.
type answer struct {
	*Exchange
	page    *outline.Page
	rules   rules
	terms   []string // the words searched for
	list    region.List
	notices []notice
	count   pager.Count
}

// Judge reads an answer. A page that reports a failure is a verdict, not an error: the error is
// for a page that cannot be read at all.
func (j Judge) Judge(ctx context.Context, x *Exchange) (Judgement, error) {
	if err := ctx.Err(); err != nil {
		return Judgement{}, err
	}
	rules, err := j.compile()
	if err != nil {
		return Judgement{}, err
	}
	if out, ok := x.readJSON(rules); ok {
		return out, nil
	}
	page, err := x.outline()
	if err != nil {
		return Judgement{}, err
	}
	a := &answer{Exchange: x, page: page, rules: rules, terms: searchTerms(x)}
	a.findList()
	out := a.verdict()
	switch {
	case out.Verdict == Empty:
		x.Memory.learnTemplate(a.page, a.list)
	case out.Verdict == Results && out.Records == nil:
		x.Memory.learnList(a.list)
		out.Records = a.records()
		a.readPaging(&out)
	}
	return out, nil
}

func (x *Exchange) outline() (*outline.Page, error) {
	doc, err := dom.Parse(x.URL, x.Header.Get("Content-Type"), x.Body)
	if err != nil {
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	return outline.New(doc), nil
}

// findList finds the records and what the page says around them. Each helps to find the other: a
// stated count picks the list, and a count inside a record is not the page's.
func (a *answer) findList() {
	a.notices = readNotices(a.page)
	count := bestCount(a.notices)
	prior := region.Prior{Terms: a.terms, Count: count.Shown}
	if prior.Count == 0 {
		prior.Count = count.Total
	}
	a.Memory.advise(&prior)
	if a.rules.records != nil {
		a.list = a.rules.list(a.page)
	} else {
		a.list = region.Find(a.page, prior)
	}
	if len(a.list.Items) > 1 && a.list.Score >= region.Plausible || a.Memory.knows(a.list) || prior.Count == 1 {
		a.dropNoticesInRecords()
	}
	a.count = bestCount(a.notices)
}

// inRecord reports whether an element is part of a record.
func (a *answer) inRecord(n *outline.Node) bool {
	items := a.list.Items
	i := sort.Search(len(items), func(i int) bool { return items[i].Last.End > n.Index })
	return i < len(items) && items[i].First.Index <= n.Index
}

func (a *answer) readPaging(out *Judgement) {
	out.Cap = a.count.Cap
	if a.count.Total > 0 {
		out.Total, out.Approximate = a.count.Total, a.count.Approximate
	}
	controls := pager.Read(a.page, a.Page, a.inRecord)
	if out.Next = controls.Next(); out.Next != nil {
		out.Larger = controls.Larger(len(out.Records))
	}
}

// keywordNames are the usual parameters for the words of a search.
var keywordNames = words.Set(`q query search s p k kw keyword keywords term terms text searchterm wd`)

// searchTerms are the words that were typed, or for a saved page those that its address suggests.
func searchTerms(x *Exchange) []string {
	var terms []string
	query := x.Query
	if query == nil {
		values, _ := url.ParseQuery(weburl.Split(x.URL).Query) // what could be read is enough
		query = formmodel.Query(values)
	}
	for name, values := range query {
		typed := keywordNames[strings.ToLower(strings.Trim(name, "_"))]
		if x.Form != nil {
			field := x.Form.Field(name)
			typed = field != nil && (field.Type == "text" || field.Type == "search")
		}
		for _, word := range words.Split(strings.Join(values, " ")) {
			if typed && len(word) > 2 && len(terms) < 8 {
				terms = append(terms, word)
			}
		}
	}
	return terms
}
