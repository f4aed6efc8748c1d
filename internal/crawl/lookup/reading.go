package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/internal/roundcap"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// reading is what has come of one query.
type reading struct {
	probe.Outcome                 // without its records
	matches       map[string]bool // their IDs
	added         map[string]bool // the IDs of the records that the judge added to the rows, on any page that came
	first         probe.Answer    // the first page of the query itself
	withheld      string          // a choice on the way that may have left records out
	isSplit       bool            // the pages from now on are those of its parts
	isOpened      bool            // the page's own filters were lifted for it
	mayBeCut      bool            // it ended where a cap might, and no narrower query could check that
	meansNoMatch  bool            // its page does not say so, but has been shown to
}

// count is how many of the matches the site has listed.
func (r reading) count() (rows int) {
	for id := range r.matches {
		if !r.added[id] {
			rows++
		}
	}
	return rows
}

// take moves an outcome's records to the matches.
func (r *reading) take(o *probe.Outcome) {
	for _, record := range o.Records {
		r.matches[record.ID] = true
	}
	o.Records = nil
}

// mayRefuseOpening reports whether the site may have refused the query only because its preset filters were lifted.
func (r reading) mayRefuseOpening() bool {
	return r.isOpened && r.Gap == probe.GapRefused && !r.TooMany
}

// isSilent reports whether the site has served a page that lists nothing, and does not say why.
func (r reading) isSilent() bool {
	return r.count() == 0 && r.Verdict == response.Empty && r.first.Cause == response.Unrecognised
}

func (r reading) saysNoMatch() bool {
	// Choices that the form does not offer together are not sent, so their answer comes from no page. The count
	// of requests cannot tell, since a script may answer without any.
	wasAsked := r.Verdict == response.Empty && r.first.URL != "" && r.withheld == ""
	saysSoInWords := r.first.Cause == "" && r.Gap == ""
	return wasAsked && (saysSoInWords || r.meansNoMatch)
}

// shortfall says why an answer may lack some matches, or is empty.
func (r reading) shortfall() string {
	switch {
	case r.Gap != "" && r.Total > r.count():
		return fmt.Sprintf("%d of %d matches could be read: %s", r.count(), r.Total, explain(r.Gap))
	case r.Gap != "":
		return explain(r.Gap)
	case r.mayBeCut:
		return fmt.Sprintf("the answer ends at %d matches, which may be all that the site shows, and no narrower search could check that", r.count())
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
	r.matches, r.added = map[string]bool{}, map[string]bool{}
	ask := target.Ask
	target.Ask = func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		answer, err := ask(ctx, q)
		if r.withheld = cmp.Or(r.withheld, private.Of(&answer).Withheld); q.Page == 1 && !r.isSplit {
			r.first = answer
		}
		for _, id := range private.Of(&answer).Added {
			r.added[id] = true
		}
		return answer, err
	}
	report, err := probe.Run(habit.With(ctx, &a.learned), strategyFunc(func(ctx context.Context, s *probe.Session) error {
		sent := formmodel.Query{}
		if !a.keepsPresets {
			maps.Copy(sent, a.learned.Opening)
		}
		maps.Copy(sent, query)
		r.isOpened = len(sent) > len(query)
		if wantsRecords {
			return cmp.Or(a.readAll(ctx, s, sent, &r), errRead)
		}
		return cmp.Or(readFirst(ctx, s, sent, &r), errRead)
	}), target)
	switch {
	case errors.Is(err, probe.ErrImpossible):
		return r, fmt.Errorf("%w: %w", ErrQuery, err)
	case err != nil && !errors.Is(err, errRead):
		return r, err
	case report.Stop == probe.Blocked || r.Verdict == response.Blocked || r.Gap == probe.GapBlocked:
		return r, fmt.Errorf("%w: %s", ErrBlocked, cmp.Or(r.Reason, r.first.Reason, probenotes.Explain(probe.Blocked)))
	case err == nil: // the session ended before the query did
		r.Gap, r.Reason = cmp.Or(r.Gap, probe.GapFailed), cmp.Or(r.Reason, probenotes.Explain(report.Stop))
	}
	return r, nil
}

func readFirst(ctx context.Context, s *probe.Session, query formmodel.Query, r *reading) (err error) {
	for r.Outcome, err = range s.Pages(ctx, query) {
		break
	}
	r.take(&r.Outcome)
	return err
}

// readAll reads an answer to its end, and splits it if it has been cut off or may have been.
func (a *Asker) readAll(ctx context.Context, s *probe.Session, query formmodel.Query, r *reading) (err error) {
	r.Outcome, err = s.Submit(ctx, query)
	isCut := r.TooMany || r.Gap == probe.GapCapped || r.Gap == probe.GapCount
	r.take(&r.Outcome)
	isSuspect := r.Gap == "" && a.endsLikeACap(*r)
	if a.longest = max(a.longest, r.count()); err != nil || !isCut && !isSuspect {
		return err
	}
	r.isSplit = true
	parts, err := s.SubmitAll(ctx, query)
	r.take(&parts)
	if r.mayBeCut = isSuspect && parts.Requests == 0; parts.Requests > 0 {
		r.Gap, r.TooMany = parts.Gap, r.TooMany && r.count() == 0
	}
	if err != nil {
		r.Gap = cmp.Or(r.Gap, probe.GapFailed)
	}
	return err
}

// endsLikeACap reports whether an answer is as long as any so far, and has a length that a person would choose
// for a limit. To check every answer would double the cost of most look-ups.
func (a *Asker) endsLikeACap(r reading) bool {
	n := r.count()
	if n < a.longest {
		return false // a longer answer has come, so no cap lies here
	}
	isCounted := r.Total == n && !r.Approximate
	return roundcap.MayEndLookup(n, isCounted)
}
