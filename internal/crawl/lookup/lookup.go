// Package lookup asks a form for one query at a time, and says how far each answer can be trusted.
//
// "Not found" is a claim, so it is made only if the site says so: in words that the judge knows, or by a page
// that has been shown to mean that (silence.go). "Found" is said only of an answer that was read whole,
// and whose records depend on what was asked (matches.go).
package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Status is how a look-up has ended.
type Status string

// The statuses.
const (
	Found    Status = "found"
	NotFound Status = "not-found"
	Partial  Status = "partial"
	Failed   Status = "failed"
)

// The ways in which a look-up fails.
var (
	ErrQuery    = errors.New("the search cannot take this query")
	ErrNoAnswer = errors.New("the site gave no answer that was understood")
	ErrBlocked  = errors.New("the site has turned the search away")
)

// Form is what a look-up needs of the crawl.
type Form struct {
	// Target returns the form as it was last loaded. Its records are kept only if they are wanted.
	Target func(wantsRecords bool) probe.Target
	// Renew begins a fresh HTTP session, and loads the form in that.
	Renew func(context.Context) error
	Now   func() time.Time
}

// Asker looks things up in one form. It is not safe for concurrent use.
type Asker struct {
	form   Form
	habits habit.Known

	longest      int  // the most records of one answer; a shorter one was not cut off by a cap
	keepsPresets bool // the site refuses queries that lift what its page has narrowed
	silence      silence
	heeded       map[string]bool // sets of fields in which a value that no record has gets no records
}

// New returns an asker that knows nothing of its site yet.
func New(form Form) *Asker { return &Asker{form: form, heeded: map[string]bool{}} }

// Ask returns a status, and its cause if that is [Partial]. The error is not nil just if it is [Failed].
func (a *Asker) Ask(ctx context.Context, query formmodel.Query) (_ Status, cause string, _ error) {
	r, err := a.read(ctx, query, true)
	if err == nil && r.mayRefuseOpening() {
		a.keepsPresets = true
		r, err = a.read(ctx, query, true)
		a.keepsPresets = err == nil && r.Verdict != response.Error
	}
	if err == nil && r.isSilent() {
		r, err = a.explainSilence(ctx, query, r)
	}
	if err == nil && r.records > 0 {
		err = a.checkMatches(ctx, query, r.first.Records)
	}
	switch {
	case err != nil:
		return Failed, "", err
	case r.records > 0:
		a.silence.noteWorking(query, a.form.Now())
		if cause := r.shortfall(); cause != "" {
			return Partial, cause, nil
		}
		return Found, "", nil
	case r.TooMany:
		return Partial, "the site shows nothing, because too much matches", nil
	case r.saysNoMatch():
		return NotFound, "", nil
	}
	return Failed, "", fmt.Errorf("%w: %s", ErrNoAnswer, cmp.Or(r.withheld, r.Reason, "it lists no records"))
}

// Rehearse sends a query with a made-up text in place of the caller's, and keeps nothing of the answer.
func (a *Asker) Rehearse(ctx context.Context, query formmodel.Query) error {
	odd := oddVariant(a.form.Target(false).Form, query)
	if odd == nil {
		return nil
	}
	_, err := a.read(ctx, odd, false)
	return err
}

// reading is what has come of one query.
type reading struct {
	probe.Outcome              // without its records
	records       int          // that it had
	first         probe.Answer // its latest first page
	withheld      string       // a choice on the way that may have left records out
	isOpened      bool         // the page's own filters were lifted for it
	mayBeCut      bool         // it ended where a cap might, and no narrower query could check that
	meansNoMatch  bool         // its page does not say so, but has been shown to
}

func (r reading) mayRefuseOpening() bool {
	return r.isOpened && r.Gap == probe.GapRefused && !r.TooMany
}

// isSilent reports whether the site has served a page that lists nothing, and does not say why.
func (r reading) isSilent() bool {
	return r.records == 0 && r.Verdict == response.Empty && r.first.Cause == response.Unrecognised
}

func (r reading) saysNoMatch() bool {
	// Choices that the form does not offer together are not sent, so their answer comes from no page. The count
	// of requests cannot tell, since a script may answer without any.
	wasAsked := r.Verdict == response.Empty && r.first.URL != "" && r.withheld == ""
	return wasAsked && (r.meansNoMatch || r.first.Cause == "" && r.Gap == "")
}

// shortfall says why an answer may lack some matches, or is empty.
func (r reading) shortfall() string {
	switch {
	case r.Gap != "" && r.Total > r.records:
		return fmt.Sprintf("%d of %d matches could be read: %s", r.records, r.Total, explain(r.Gap))
	case r.Gap != "":
		return explain(r.Gap)
	case r.mayBeCut:
		return fmt.Sprintf("the answer ends at %d matches, which may be all that the site shows, and no narrower search could check that", r.records)
	}
	return r.withheld
}

func explain(gap probe.Cause) string {
	switch gap {
	case probe.GapCapped:
		return "the site shows only so many, and the form has nothing more to narrow them by"
	case probe.GapCount:
		return "the site counts more than it lists"
	case probe.GapPager:
		return "the control for its next page could not be used"
	case probe.GapForbidden:
		return "robots.txt or the job's scope forbids its further pages"
	default:
		return "some of its pages failed"
	}
}

// errRead ends a session as soon as its query is read. It would otherwise go on to mend its tree.
var errRead = errors.New("the query has been read")

// strategyFunc is a function as a [probe.Strategy].
type strategyFunc func(context.Context, *probe.Session) error

func (f strategyFunc) Probe(ctx context.Context, s *probe.Session) error { return f(ctx, s) }

// read asks a query in a session of its own. Unless its records are wanted, it reads only the first page.
func (a *Asker) read(ctx context.Context, query formmodel.Query, wantsRecords bool) (r reading, _ error) {
	target := a.form.Target(wantsRecords)
	ask := target.Ask
	target.Ask = func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		answer, err := ask(ctx, q)
		if r.withheld = cmp.Or(r.withheld, answer.Withheld); q.Page == 1 {
			r.first = answer
		}
		return answer, err
	}
	report, err := probe.Run(habit.With(ctx, &a.habits), strategyFunc(func(ctx context.Context, s *probe.Session) error {
		sent := formmodel.Query{}
		if !a.keepsPresets {
			maps.Copy(sent, a.habits.Opening)
		}
		maps.Copy(sent, query)
		r.isOpened = len(sent) > len(query)
		if wantsRecords {
			return cmp.Or(a.readAll(ctx, s, sent, &r), errRead)
		}
		return cmp.Or(readFirst(ctx, s, sent, &r), errRead)
	}), target)
	r.Records, r.records = nil, report.Records
	switch {
	case errors.Is(err, probe.ErrImpossible):
		return r, fmt.Errorf("%w: %w", ErrQuery, err)
	case err != nil && !errors.Is(err, errRead):
		return r, err
	case report.Stop == probe.Blocked || r.Verdict == response.Blocked || r.Gap == probe.GapBlocked:
		return r, fmt.Errorf("%w: %s", ErrBlocked, cmp.Or(r.Reason, r.first.Reason, probe.Blocked.Explain()))
	case err == nil: // the session ended before the query did
		r.Gap, r.Reason = cmp.Or(r.Gap, probe.GapFailed), cmp.Or(r.Reason, report.Stop.Explain())
	}
	return r, nil
}

func readFirst(ctx context.Context, s *probe.Session, query formmodel.Query, r *reading) (err error) {
	for r.Outcome, err = range s.Pages(ctx, query) {
		break
	}
	return err
}

// readAll reads an answer to its end, and splits it if it has been cut off or may have been.
func (a *Asker) readAll(ctx context.Context, s *probe.Session, query formmodel.Query, r *reading) (err error) {
	if r.Outcome, err = s.Submit(ctx, query); err != nil {
		return err
	}
	isCut := r.TooMany || r.Gap == probe.GapCapped || r.Gap == probe.GapCount
	isSuspect := r.Gap == "" && a.endsLikeACap(r.Outcome)
	if a.longest = max(a.longest, len(r.Records)); !isCut && !isSuspect {
		return nil
	}
	parts, err := s.SubmitAll(ctx, query)
	if r.mayBeCut = isSuspect && parts.Requests == 0; parts.Requests > 0 {
		r.Gap, r.TooMany = parts.Gap, parts.TooMany || r.TooMany && len(parts.Records) == 0
	}
	return err
}

// endsLikeACap reports whether an answer is as long as any so far, and has a length that a person would choose
// for a limit. To check every answer would double the cost of most look-ups.
func (a *Asker) endsLikeACap(o probe.Outcome) bool {
	n := len(o.Records)
	if o.Total == n && !o.Approximate { // a total may itself stop at the cap, but only at a large one
		return n >= a.longest && n >= 100 && n%50 == 0
	}
	return n >= a.longest && n >= 10 && (n%10 == 0 || n%25 == 0)
}
