package hiddenwebtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var verdicts = []response.Verdict{response.Results, response.Empty, response.Error, response.Blocked}

// sampleAnswer is a page to try a judge on.
type sampleAnswer struct {
	name  string
	page  samplePage
	wrong response.Verdict // what it must not be called
	ids   *identities      // shared by the answers of one site; nil if its records are not to be compared
}

func sampleAnswers() []sampleAnswer {
	cars := func(layout simsite.Layout) *simsite.Site {
		site := simsite.Cars(60, 1)
		site.Layout = layout
		return site
	}
	list, listed := cars(simsite.List), newIdentities()
	down := &simsite.Site{Fault: func(int) int { return http.StatusInternalServerError }}
	return append([]sampleAnswer{
		{"a list of records", pageOf(list, "search?make="), response.Empty, listed},
		{"its second page", pageOf(list, "search?make=&page=2"), response.Empty, listed},
		{"some of the same records", pageOf(list, "search?make=Toyota"), response.Empty, listed},
		{"a table of records", pageOf(cars(simsite.Table), "search?make="), response.Empty, newIdentities()},
		{"a grid of records", pageOf(cars(simsite.Cards), "search?make="), response.Empty, newIdentities()},
		{"an answer with no matches", pageOf(list, "search?price_max=0"), response.Results, nil},
		{"a refused search", pageOf(new(simsite.Site), "search?q="), response.Results, nil},
		{"a server error", pageOf(down, "search?q=oak"), response.Results, nil},
	}, damaged("a list of records", pageOf(list, "search?make="))...)
}

// damaged are the ways in which a page may arrive broken.
func damaged(name string, page samplePage) []sampleAnswer {
	with := func(spoil func([]byte) []byte) samplePage {
		return func(ctx context.Context) (*response.Exchange, error) {
			x, err := page(ctx)
			if err == nil {
				x.Body = spoil(x.Body)
			}
			return x, err
		}
	}
	return []sampleAnswer{
		{name + " with an empty body", with(func([]byte) []byte { return nil }), response.Results, nil},
		{name + " with a binary body", with(func([]byte) []byte { return bytes.Repeat([]byte{0, 0xFF, '<'}, 100) }), response.Results, nil},
		{name + " cut short", with(func(body []byte) []byte { return body[:len(body)/2] }), "", nil},
	}
}

// CheckJudge tries a judge on good, empty, failed and damaged answers, and returns an error that
// lists the rules it broke. It must return no error; give records just when its verdict is Results;
// make URLs absolute; give a record the same ID in every answer and no two the same; judge alike each
// time; and leave the body as it is. It must neither call a page of records Empty nor find records
// where there are none. It may call any page an Error, or Empty with the cause Unrecognised, so a judge
// that is made for a single site passes nearly untried: give that to [CheckJudgeOn]. Run the check with
// the race detector on.
func CheckJudge(judge hiddenweb.ResponseJudge) error { return checkJudge(judge, sampleAnswers()) }

// CheckJudgeOn is [CheckJudge] on answers of your own site, whole and damaged. The judge must find
// records in at least one. An answer needs only its URL and Body; give some that share records, to have
// their IDs compared.
func CheckJudgeOn(judge hiddenweb.ResponseJudge, answers ...response.Exchange) error {
	var samples []sampleAnswer
	ids := newIdentities()
	for i, x := range answers {
		name := fmt.Sprintf("answer %d (%s)", i, x.URL)
		if u, err := url.Parse(x.URL); err != nil || !u.IsAbs() {
			return fmt.Errorf("%s needs the full URL that it came from", name)
		}
		samples = append(samples, sampleAnswer{name: name, page: ownPage(x), ids: ids})
		samples = append(samples, damaged(name, ownPage(x))...)
	}
	err := checkJudge(judge, samples)
	if err == nil && len(ids.records) == 0 {
		return fmt.Errorf("it found no record in %s", count(len(answers), "answer"))
	}
	return err
}

func checkJudge(judge hiddenweb.ResponseJudge, samples []sampleAnswer) error {
	var errs []error
	for _, sample := range samples {
		judgement, err := repeatable(func(ctx context.Context) (response.Judgement, error) { return sample.try(ctx, judge) })
		if err == nil && sample.ids != nil {
			err = sample.ids.add(judgement.Records)
		}
		errs = append(errs, about(sample.name, err))
	}
	return errors.Join(errs...)
}

func (a sampleAnswer) try(ctx context.Context, judge hiddenweb.ResponseJudge) (j response.Judgement, _ error) {
	x, err := a.page(ctx)
	if err != nil {
		return j, err
	}
	body := bytes.Clone(x.Body)
	switch j, err = judge.Judge(ctx, x); {
	case err != nil:
		return j, fmt.Errorf("it returned an error, which would end a crawl; return the verdict Error: %w", err)
	case !bytes.Equal(body, x.Body):
		return j, errors.New("it changed the body")
	case !slices.Contains(verdicts, j.Verdict):
		return j, fmt.Errorf("the verdict %q is not one of %q", j.Verdict, verdicts)
	case j.Verdict == a.wrong && (j.Verdict != response.Empty || j.Cause != response.Unrecognised):
		return j, fmt.Errorf("the verdict %q is wrong", j.Verdict)
	case (j.Verdict == response.Results) != (len(j.Records) > 0):
		return j, fmt.Errorf("the verdict %q came with %d records", j.Verdict, len(j.Records))
	case j.Total < 0 || j.Cap < 0:
		return j, fmt.Errorf("the total is %d and the cap is %d; use 0 for unknown", j.Total, j.Cap)
	case j.Next != nil && j.Next.Method == http.MethodGet && j.Next.URL == x.URL:
		return j, errors.New("the next page is this page")
	}
	private.Of(&j).Open = nil // functions are never equal
	return j, checkURLs(j)
}

func checkURLs(j response.Judgement) error {
	var links []string
	for _, request := range []*formmodel.Request{j.Next, j.Larger} {
		if request != nil {
			links = append(links, request.URL)
		}
	}
	for _, record := range j.Records {
		if record.URL != "" {
			links = append(links, record.URL)
		}
	}
	for _, link := range links {
		if u, err := url.Parse(link); err != nil || !u.IsAbs() {
			return fmt.Errorf("the URL %q is not absolute", link)
		}
	}
	return nil
}

// identities are the IDs that a judge has given one site's records. A real site may put the query in a
// record's link or snippet, or give rows one link, so only what is plainly wrong is an error.
type identities struct {
	ids     map[[2]string]string       // by a record's link and title, or else its text
	records map[string]response.Record // by ID
}

func newIdentities() *identities {
	return &identities{ids: map[[2]string]string{}, records: map[string]response.Record{}}
}

// add takes the records of one answer.
func (known *identities) add(records []response.Record) error {
	keyOf := func(r response.Record) [2]string { return [2]string{cmp.Or(r.URL, r.Text), r.Title} }
	alike, inAnswer := map[[2]string]int{}, map[string]string{}
	for _, record := range records {
		alike[keyOf(record)]++
	}
	for _, record := range records {
		key, id := keyOf(record), cmp.Or(record.ID, response.Identify(record))
		content := record.URL + " " + record.Title + " " + record.Text
		// Within one answer, any difference makes two records. Between answers a link or a snippet may
		// change with the query, so there the title must differ too.
		other, seen := known.records[id]
		clashesInAnswer := cmp.Or(inAnswer[id], content) != content
		clashesWithEarlier := seen && other.Title != record.Title && response.Identify(other) != response.Identify(record)
		if clashesInAnswer || clashesWithEarlier {
			return fmt.Errorf("two records have the ID %q", id)
		}
		known.records[id], inAnswer[id] = record, content
		if alike[key] > 1 {
			continue
		}
		if before, ok := known.ids[key]; ok && before != id {
			return fmt.Errorf("%q has the ID %q, but had %q in another answer", key[0], id, before)
		}
		known.ids[key] = id
	}
	return nil
}
