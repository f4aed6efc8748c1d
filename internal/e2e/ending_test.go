package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// emptyRegister may be searched a month at a time, and has no record in any month.
func emptyRegister() *web {
	const form = `<form method="post" action="/filings">
		<label>Filed from <input name="from" placeholder="MM/DD/YYYY" required></label>
		<label>Filed to <input name="to" placeholder="MM/DD/YYYY" required></label><button>Search</button></form>`
	w := newWeb(map[string]string{"/{$}": `<p>Filings of the last twelve months. Search up to 31 days at a time.</p>` + form})
	w.HandleFunc("/filings", func(rw http.ResponseWriter, r *http.Request) {
		from, badFrom := time.Parse("01/02/2006", r.FormValue("from"))
		to, badTo := time.Parse("01/02/2006", r.FormValue("to"))
		answer := `<p>No records found.</p>`
		switch {
		case badFrom != nil, badTo != nil, to.Before(from):
			answer = `<p class="error">Please enter a valid date range.</p>`
		case to.After(from.AddDate(0, 0, 31)):
			answer = `<p class="error">The date range cannot exceed 31 days.</p>`
		}
		rw.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(rw, form+answer)
	})
	return w
}

func TestAWalkThroughDatesThatFindsNothingEnds(t *testing.T) {
	site := emptyRegister()
	results, summary := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{AllowPOST: true})
	if len(results) > 0 || summary.Completeness == probe.Proven {
		t.Errorf("%d records and %q, want none and no proof", len(results), summary.Completeness)
	}
	if searches, all := len(site.hits("/filings")), len(site.hits("")); searches < 10 || all > 150 {
		t.Errorf("%d searches in %d requests, want a walk that ends within 150", searches, all)
	}
}

// A query that was answered before, or that the form cannot send, costs no request. A strategy that
// asks only such queries must still learn that the crawl was called off.
func TestCancellingEndsAStrategyThatSendsNothing(t *testing.T) {
	type asker func(*probe.Session, context.Context, formmodel.Query) (probe.Outcome, error)
	for method, ask := range map[string]asker{"Submit": (*probe.Session).Submit, "SubmitAll": (*probe.Session).SubmitAll} {
		for kind, query := range map[string]formmodel.Query{"repeated": {"q": {"oak"}}, "impossible": {"nowhere": {"oak"}}} {
			t.Run(method+"/"+kind, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var told error
				strategy := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
					_, _ = ask(s, ctx, query)
					cancel()
					_, told = ask(s, ctx, query)
					return told
				})
				engine := newEngine(t, hiddenweb.Config{Fetcher: treeSite(searchBox), Strategy: strategy})
				_, err := engine.Crawl(ctx, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}, discard)
				if !errors.Is(told, context.Canceled) || !errors.Is(err, context.Canceled) {
					t.Errorf("the strategy was told %v, and the crawl ended with %v", told, err)
				}
			})
		}
	}
}

func TestCancellingAtTheLastAnswerEndsAWalkThroughDates(t *testing.T) {
	job, whole := hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true}, emptyRegister()
	crawl(t, hiddenweb.Config{Fetcher: whole}, job)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	site := emptyRegister()
	trace := hiddenweb.Trace{Answer: func(context.Context, string, probe.Question, probe.Answer) {
		if len(site.hits("/filings")) == len(whole.hits("/filings")) {
			cancel()
		}
	}}
	if _, err := newEngine(t, hiddenweb.Config{Fetcher: site, Trace: trace}).Crawl(ctx, job, discard); !errors.Is(err, context.Canceled) {
		t.Errorf("the crawl ended with %v", err)
	}
}
