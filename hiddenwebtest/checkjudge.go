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
	"github.com/hiddenweb-go/hiddenweb/response"
)

var verdicts = []response.Verdict{response.Results, response.Empty, response.Error, response.Blocked}

// sampleAnswer is a page to try a judge on.
type sampleAnswer struct {
	name   string
	site   *Site
	target string
	wrong  response.Verdict    // what it must not be called
	spoil  func([]byte) []byte // if set, it damages the body
}

func sampleAnswers() []sampleAnswer {
	cars := func(layout Layout) *Site {
		site := Cars(60, 1)
		site.Layout = layout
		return site
	}
	list := cars(List)
	down := &Site{Fault: func(int) int { return http.StatusInternalServerError }}
	return []sampleAnswer{
		{"a list of records", list, "search?make=", response.Empty, nil},
		{"its second page", list, "search?make=&page=2", response.Empty, nil},
		{"some of the same records", list, "search?make=Toyota", response.Empty, nil},
		{"a table of records", cars(Table), "search?make=", response.Empty, nil},
		{"a grid of records", cars(Cards), "search?make=", response.Empty, nil},
		{"an answer with no matches", list, "search?price_max=0", response.Results, nil},
		{"a refused search", &Site{}, "search?q=", response.Results, nil},
		{"a server error", down, "search?q=oak", response.Results, nil},
		{"an empty body", list, "search?make=", response.Results, func([]byte) []byte { return nil }},
		{"a binary body", list, "search?make=", response.Results, func([]byte) []byte { return bytes.Repeat([]byte{0, 0xFF, '<'}, 100) }},
		{"a page cut short", list, "search?make=", "", func(body []byte) []byte { return body[:len(body)/2] }},
	}
}

// CheckJudge tries a judge on good, empty, failed and damaged answers, and returns an error that
// lists the rules it broke. It must return no error; give records just when its verdict is Results;
// make URLs absolute; give a record the same ID in every answer and no two the same; judge alike each
// time; and leave the body as it is. It must neither call a page of records Empty nor find records
// where there are none. It may call any page an Error, as one that is made for a single site does.
// Run the check with the race detector on.
func CheckJudge(judge hiddenweb.ResponseJudge) error {
	var errs []error
	seen := map[*Site]identities{}
	for _, sample := range sampleAnswers() {
		judgement, err := repeatable(func(ctx context.Context) (response.Judgement, error) { return sample.try(ctx, judge) })
		if seen[sample.site] == nil {
			seen[sample.site] = identities{}
		}
		if err == nil && sample.spoil == nil {
			err = seen[sample.site].add(judgement.Records)
		}
		errs = append(errs, about(sample.name, err))
	}
	return errors.Join(errs...)
}

func (a sampleAnswer) try(ctx context.Context, judge hiddenweb.ResponseJudge) (j response.Judgement, _ error) {
	x, err := a.site.get(ctx, a.target)
	if err != nil {
		return j, err
	}
	if a.spoil != nil {
		x.Body = a.spoil(x.Body)
	}
	body := bytes.Clone(x.Body)
	switch j, err = judge.Judge(ctx, x); {
	case err != nil:
		return j, fmt.Errorf("it returned an error, which would end a crawl; return the verdict Error: %w", err)
	case !bytes.Equal(body, x.Body):
		return j, errors.New("it changed the body")
	case !slices.Contains(verdicts, j.Verdict):
		return j, fmt.Errorf("the verdict %q is not one of %q", j.Verdict, verdicts)
	case j.Verdict == a.wrong:
		return j, fmt.Errorf("the verdict %q is wrong", j.Verdict)
	case (j.Verdict == response.Results) != (len(j.Records) > 0):
		return j, fmt.Errorf("the verdict %q came with %d records", j.Verdict, len(j.Records))
	case j.Total < 0 || j.Cap < 0:
		return j, fmt.Errorf("the total is %d and the cap is %d; use 0 for unknown", j.Total, j.Cap)
	case j.Next != nil && j.Next.Method == http.MethodGet && j.Next.URL == x.URL:
		return j, errors.New("the next page is this page")
	}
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

// identities are the IDs that a judge has given one site's records, by their URL or else their text.
type identities map[string]string

func (known identities) add(records []response.Record) error {
	for _, record := range records {
		key, id := cmp.Or(record.URL, record.Text, record.Title), cmp.Or(record.ID, response.Identify(record))
		for otherKey, otherID := range known {
			if key == otherKey && id != otherID {
				return fmt.Errorf("%q has the ID %q, but had %q in another answer", key, id, otherID)
			}
			if key != otherKey && id == otherID {
				return fmt.Errorf("two records have the ID %q", id)
			}
		}
		known[key] = id
	}
	return nil
}
