package crawl

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// shortcuts are the plain requests that a form's scripts were seen to make. One is believed only if
// its answer, judged alone, has the very records that the page then showed.
type shortcuts struct {
	byFields map[string]shortcut // by the fields that a query sets
	blanks   map[string]blank    // likewise; nil once a query has had records
	paging   *paging             // nil until a second page has been seen
	whole    int                 // the most records of a first page that had no second
	cutAt    int                 // how often a page of that size had none, though it did not say that it was all
	opened   opened

	// The request behind the first page that the tab shows, if it is known:
	first     *call
	links     linker
	firstNext *formmodel.Request // as the judge reads it
	firstSize int
}

// opened is the latest first page that was had plainly, with no known way to a second.
type opened struct {
	query string
	ids   []string
}

// shortcut is a GET request, and where in it the fields' values go.
type shortcut struct {
	url        string
	header     http.Header
	parameters map[string]string // by field
	segments   map[string]int    // of the path, by field
	links      linker            // nil unless the script makes the records' links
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

// segmentsOf are those of an address's path, unescaped.
func segmentsOf(address string) []string {
	segments := strings.Split(weburl.Split(address).Path, "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // one that is ill-formed holds no value
	}
	return segments
}

// newShortcut finds each field's values in a call: under its own name, under one name only, or
// else as one segment of the path.
func newShortcut(c *call, settings formmodel.Query) (_ shortcut, ok bool) {
	if c == nil {
		return shortcut{}, false
	}
	sent, segments := parametersOf(c.URL), segmentsOf(c.URL)
	cut := shortcut{url: c.URL, header: c.Header, parameters: map[string]string{}, segments: map[string]int{}}
	for _, field := range slices.Sorted(maps.Keys(settings)) {
		names := slices.DeleteFunc(slices.Collect(maps.Keys(sent)), func(name string) bool { return !slices.Equal(sent[name], settings[field]) })
		if slices.Contains(names, field) {
			names = []string{field}
		}
		at := -1
		if fitsSegment(settings[field]) {
			at = slices.Index(segments, settings[field][0])
		}
		switch {
		case len(names) == 1:
			cut.parameters[field] = names[0]
			delete(sent, names[0])
		case len(names) == 0 && at >= 0 && !slices.Contains(segments[at+1:], segments[at]):
			cut.segments[field], segments[at] = at, ""
		default:
			return cut, false
		}
	}
	return cut, true
}

// fitsSegment reports whether values can stand in a path without changing where it leads.
func fitsSegment(values []string) bool {
	return len(values) == 1 && strings.Trim(values[0], ".") != "" && !strings.ContainsAny(values[0], `/\`)
}

// address is that of a query's first page. ok is false if a value does not fit its place.
func (c shortcut) address(settings formmodel.Query) (_ string, ok bool) {
	parameters, parts := parametersOf(c.url), weburl.Split(c.url)
	for field, name := range c.parameters {
		parameters[name] = settings[field]
	}
	segments := strings.Split(parts.Path, "/")
	for field, at := range c.segments {
		if !fitsSegment(settings[field]) {
			return "", false
		}
		segments[at] = url.PathEscape(settings[field][0])
	}
	return withParameters(parts.Origin()+strings.Join(segments, "/"), parameters), true
}

// learn looks for the request behind a page that the tab has shown.
func (s *scripted) learn(ctx context.Context, q probe.Question, settings formmodel.Query, answer probe.Answer) {
	known := &s.shortcuts
	switch {
	case q.Page == 1 && len(answer.Records) > 0:
		c, judgement := s.source(ctx, q, answer.Records)
		known.first, known.firstNext, known.firstSize = c, judgement.Next, len(answer.Records)
		known.blanks = nil
		if cut, ok := newShortcut(c, settings); ok {
			cut.links = known.links
			known.byFields[fieldSet(settings)] = cut
		}
		if answer.Next == nil {
			known.noteWhole(holdsAll(answer, known.firstSize))
		}
	case q.Page == 1 && answer.Verdict == response.Empty:
		s.learnBlank(ctx, q, settings, answer)
	case q.Page != 2, answer.Verdict == response.Error:
	case len(answer.Records) == 0:
		known.noteWhole(false)
	case known.first != nil:
		if c, _ := s.source(ctx, q, answer.Records); c != nil {
			known.paging = cmp.Or(newPaging(known.first.URL, c.URL, known.firstNext, known.firstSize), newCursor(known.first, c.URL, known.firstSize), known.paging)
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
		guesses := []linker{nil}
		if s.shortcuts.links != nil {
			guesses = append(guesses, s.shortcuts.links)
		}
		for i := 0; i < len(guesses); i++ {
			judgement := s.judgeAlone(ctx, q, c, guesses[i])
			if slices.Equal(sortedIDs(judgement.Records), sortedIDs(records)) {
				s.shortcuts.links = guesses[i]
				return &c, judgement
			}
			if i == 0 && len(judgement.Records) == len(records) && len(records) >= minToLink {
				guesses = append(guesses, guessLinkers(records[0].URL, judgement.Records[0].Fields)...)
			}
		}
	}
	return nil, response.Judgement{}
}

// judgeAlone judges a call's answer as if no browser had been there. It has no verdict if that fails.
func (s *scripted) judgeAlone(ctx context.Context, q probe.Question, c call, links linker) response.Judgement {
	resp, _ := links.apply(c.resp)
	exchange := s.exchange(q, resp)
	exchange.Request, exchange.Memory = c.Request.Request, nil
	judgement, err := s.Judge(ctx, exchange)
	if err != nil {
		return response.Judgement{}
	}
	identify(judgement.Records)
	return judgement
}

func sortedIDs(records []response.Record) []string {
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	slices.Sort(ids)
	return ids
}

// sendPlainly asks without the browser. ok is false if no shortcut is known, or if it has failed.
func (s *scripted) sendPlainly(ctx context.Context, q probe.Question, settings formmodel.Query) (_ probe.Answer, ok bool, err error) {
	known := &s.shortcuts
	cut, ok := known.byFields[fieldSet(settings)]
	first, fits := cut.address(settings)
	paging := known.paging
	if paging != nil && paging.url != "" && len(cut.segments) > 0 {
		paging = nil // that path holds another query's values
	}
	switch {
	case !ok, !fits:
		return probe.Answer{}, false, nil
	case q.Page == 1:
		q.Request = get(first)
	case paging == nil, q.Request.URL == "" && paging.step == 0:
		return probe.Answer{}, false, nil
	case q.Request.URL == "":
		q.Request = get(paging.address(first, q.Page))
	}
	resp, err := s.fetchLike(ctx, cut, q.Request)
	if err != nil {
		answer, err := s.failure(ctx, q.Request.URL, err)
		return answer, true, err
	}
	resp, sure := cut.links.apply(resp)
	if !sure {
		return probe.Answer{}, false, nil
	}
	answer, err := s.judge(ctx, q, resp)
	answer.Larger = nil
	switch {
	case answer.Verdict == response.Error, resp.Status == http.StatusUnauthorized, resp.Status == http.StatusForbidden:
		return answer, false, err // the page may know how to renew a key
	case paging != nil:
		answer.Next = paging.next(answer, q.Page, resp.Body)
	case known.endsAt(len(answer.Records)) || holdsAll(answer, len(answer.Records)):
		answer.Next = nil
	default: // only the browser can tell, if the strategy wants to know
		answer.Next, known.opened = unspokenNext(), opened{queryText(q.Query), sortedIDs(answer.Records)}
	}
	return answer, true, err
}

// fetchLike sends a request with the headers that the page gave a shortcut's.
func (s *scripted) fetchLike(ctx context.Context, cut shortcut, req formmodel.Request) (*fetch.Response, error) {
	s.showing = showing{}
	request := s.request(req, s.form.Model.Page, refuseActs)
	if weburl.Split(request.URL).Origin() == weburl.Split(cut.url).Origin() {
		request.Header = s.ownHeaders(cut.url, cut.header)
	}
	return s.Client.Do(ctx, request)
}
