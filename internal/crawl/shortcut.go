package crawl

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// shortcuts are the plain requests that a form's scripts were seen to make. One is believed only if
// its answer, judged alone, has the very records that the page then showed.
type shortcuts struct {
	byFields map[string]shortcut // by the fields that a query sets
	paging   *paging             // nil until a second page has been seen
	whole    int                 // the most records of a first page that had no second
	cutAt    int                 // how often a page of that size had none, though it did not say that it was all

	// The request behind the first page that the tab shows, if it is known:
	first     *call
	firstNext *formmodel.Request // as the judge reads it
	firstSize int
}

// shortcut is a GET request, and where in it the fields' values go.
type shortcut struct {
	url        string
	header     http.Header
	parameters map[string]string // by field
}

// paging is how a shortcut's next page is asked for.
type paging struct {
	counter      string // the parameter that counts pages or records; empty if the judge finds the way
	second, step int
	url          string     // of a second page: later pages may have a path of their own
	added        url.Values // its parameters that the first page lacked
	size         int        // of a full page
}

func fieldSet(settings formmodel.Query) string {
	return strings.Join(slices.Sorted(maps.Keys(settings)), "\x00")
}

func parametersOf(address string) url.Values {
	parameters, _ := url.ParseQuery(weburl.Split(address).Query) // what does parse is enough
	return parameters
}

func withParameters(address string, parameters url.Values) string {
	address, _, _ = strings.Cut(address, "?")
	return strings.TrimSuffix(address+"?"+parameters.Encode(), "?")
}

// newShortcut finds each field's values in a call: under its own name, or else under one name only.
func newShortcut(c *call, settings formmodel.Query) (_ shortcut, ok bool) {
	if c == nil {
		return shortcut{}, false
	}
	sent := parametersOf(c.URL)
	cut := shortcut{url: c.URL, header: c.Header, parameters: map[string]string{}}
	for _, field := range slices.Sorted(maps.Keys(settings)) {
		names := slices.DeleteFunc(slices.Collect(maps.Keys(sent)), func(name string) bool { return !slices.Equal(sent[name], settings[field]) })
		if slices.Contains(names, field) {
			names = []string{field}
		}
		if len(names) != 1 {
			return cut, false
		}
		cut.parameters[field] = names[0]
		delete(sent, names[0])
	}
	return cut, true
}

func (c shortcut) address(settings formmodel.Query) string {
	parameters := parametersOf(c.url)
	for field, name := range c.parameters {
		parameters[name] = settings[field]
	}
	return withParameters(c.url, parameters)
}

// newPaging compares the requests for a first and a second page. judged is the judge's guess at the second.
func newPaging(first, second string, judged *formmodel.Request, size int) *paging {
	before, after := parametersOf(first), parametersOf(second)
	if judged != nil && withParameters(judged.URL, parametersOf(judged.URL)) == withParameters(second, after) {
		return &paging{size: size}
	}
	added := maps.Clone(after)
	maps.DeleteFunc(added, func(name string, _ []string) bool { return before.Has(name) })
	for _, name := range slices.Sorted(maps.Keys(after)) {
		to, err := strconv.Atoi(after.Get(name))
		if err != nil {
			continue
		}
		for _, step := range []int{1, size} {
			p := &paging{counter: name, second: to, step: step, size: size, url: second, added: added}
			from, err := strconv.Atoi(before.Get(name))
			if err != nil { // the first page leaves it out
				from = min(1, to-step)
			}
			if to-from == step && from >= 0 && p.address(first, 2) == withParameters(second, after) {
				return p
			}
		}
	}
	return nil
}

// address is that of a later page, given any other's.
func (p *paging) address(other string, page int) string {
	parameters := parametersOf(other)
	for name, values := range p.added {
		if !parameters.Has(name) {
			parameters[name] = values
		}
	}
	parameters.Set(p.counter, strconv.Itoa(p.second+(page-2)*p.step))
	return withParameters(p.url, parameters)
}

// next is the page after an answer.
func (p *paging) next(answer probe.Answer, page int) *formmodel.Request {
	switch {
	case holdsAll(answer, (page-1)*p.size+len(answer.Records)):
		return nil
	case p.counter == "":
		return answer.Next
	case len(answer.Records) < p.size && answer.Total == 0, len(answer.Records) == 0:
		return nil
	}
	return new(get(p.address(answer.URL, page+1)))
}

// learn looks for the request behind a page that the tab has shown.
func (s *scripted) learn(ctx context.Context, q probe.Question, settings formmodel.Query, answer probe.Answer) {
	known := &s.shortcuts
	switch {
	case q.Page == 1 && len(answer.Records) > 0:
		c, judgement := s.source(ctx, q, answer.Records)
		known.first, known.firstNext, known.firstSize = c, judgement.Next, len(answer.Records)
		if cut, ok := newShortcut(c, settings); ok {
			known.byFields[fieldSet(settings)] = cut
		}
		if answer.Next == nil {
			known.noteWhole(holdsAll(answer, known.firstSize))
		}
	case q.Page != 2, answer.Verdict == response.Error:
	case len(answer.Records) == 0:
		known.noteWhole(false)
	case known.first != nil:
		if c, _ := s.source(ctx, q, answer.Records); c != nil {
			known.paging = cmp.Or(newPaging(known.first.URL, c.URL, known.firstNext, known.firstSize), known.paging)
		}
	}
}

// noteWhole notes that the first page in the tab has no second. stated says that it told so.
func (all *shortcuts) noteWhole(stated bool) {
	if all.firstSize > all.whole {
		all.whole, all.cutAt = all.firstSize, 0
	}
	if all.firstSize == all.whole && !stated {
		all.cutAt++
	}
}

// endsAt reports whether a first page of so many records can be taken to have no second. One as
// long as any so far may be full, unless it has become plain that the site shows no more.
func (all *shortcuts) endsAt(records int) bool {
	const proof = 3
	return records == 0 || records < all.whole || records == all.whole && all.cutAt >= proof
}

// source is the call whose answer has these records and no others, if there is one.
func (s *scripted) source(ctx context.Context, q probe.Question, records []response.Record) (*call, response.Judgement) {
	for _, c := range s.browse().calls {
		if c.err != nil || c.Method != http.MethodGet || !successful(c.resp.Status) {
			continue
		}
		exchange := s.exchange(q, c.resp)
		exchange.Request, exchange.Memory = c.Request.Request, nil
		judgement, err := s.Judge(ctx, exchange)
		if identify(judgement.Records); err == nil && slices.Equal(sortedIDs(judgement.Records), sortedIDs(records)) {
			return &c, judgement
		}
	}
	return nil, response.Judgement{}
}

func sortedIDs(records []response.Record) []string {
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	slices.Sort(ids)
	return ids
}

// sendPlainly asks without the browser. ok is false if no shortcut is known, if it has failed, or
// if its answer may go on in a way that has not been seen yet.
func (s *scripted) sendPlainly(ctx context.Context, q probe.Question, settings formmodel.Query) (_ probe.Answer, ok bool, err error) {
	known := &s.shortcuts
	cut, ok := known.byFields[fieldSet(settings)]
	switch {
	case !ok:
		return probe.Answer{}, false, nil
	case q.Page == 1:
		q.Request = get(cut.address(settings))
	case known.paging == nil, q.Request.URL == "" && known.paging.counter == "":
		return probe.Answer{}, false, nil
	case q.Request.URL == "":
		q.Request = get(known.paging.address(cut.address(settings), q.Page))
	}
	s.showing = showing{}
	request := s.request(q.Request, s.form.Model.Page, refuseActs)
	if weburl.Split(request.URL).Origin() == weburl.Split(cut.url).Origin() {
		request.Header = s.ownHeaders(cut.url, cut.header)
	}
	resp, err := s.Client.Do(ctx, request)
	if err != nil {
		answer, err := s.failure(ctx, q.Request.URL, err)
		return answer, true, err
	}
	answer, err := s.judge(ctx, q, resp)
	answer.Larger = nil
	switch {
	case answer.Verdict == response.Error, resp.Status == http.StatusUnauthorized, resp.Status == http.StatusForbidden:
		return answer, false, err // the page may know how to renew a key
	case known.paging != nil:
		answer.Next = known.paging.next(answer, q.Page)
	case known.endsAt(len(answer.Records)) || holdsAll(answer, len(answer.Records)):
		answer.Next = nil
	default:
		return answer, false, err
	}
	return answer, true, err
}
