package probe

import (
	"context"
	"errors"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Run has a strategy ask the target's form, and reports how that went. A nil strategy means [Adaptive].
// An error is the strategy's own, or comes from one of the target's functions. The report is valid even then.
func Run(ctx context.Context, strategy Strategy, target Target) (Report, error) {
	switch {
	case target.Form == nil || target.Ask == nil:
		return Report{}, errors.New("probe: a Target needs Form and Ask")
	case target.MaxRequests < 0:
		return Report{}, errors.New("probe: Target.MaxRequests is negative")
	case !(target.Coverage >= 0 && target.Coverage <= 1):
		return Report{}, errors.New("probe: Target.Coverage is not a share from 0 to 1")
	case strategy == nil:
		strategy = Adaptive{}
	}
	guide, err := newGuide(target.Recipe, target.Form)
	if err != nil {
		return Report{}, err
	}
	s := newSession(target, guide)
	s.left.judge = trial.JudgeOf(ctx)
	certifier := certifier{site: s.site, tree: &s.tree, guide: guide, today: s.today}
	certificate.OfferRanges(ctx, certifier.rangeOf)
	if known := habit.Of(ctx); known != nil {
		s.reader.resumeFrom(known)
		defer s.reader.saveTo(known)
	}
	err = strategy.Probe(ctx, s)
	if err == nil && s.wasLeft() {
		err = s.sender.stop(stopped(s.left.stop))
	}
	if err == nil && s.sender.end == nil {
		err = s.mend(ctx)
	}
	err = s.sender.finish(err)
	report := s.Report()
	certificate.Keep(ctx, certifier.certificate)
	return report, err
}

// Target is a form, the means to ask it, and how far to go. Only Form and Ask are required.
type Target struct {
	Form *formmodel.Form
	// Ask sends one request, judges the answer and keeps its records. If the request fails, it should
	// return an Answer with the verdict Error, and the session may ask again at once. An error ends the session.
	Ask func(context.Context, Question) (Answer, error)
	// Reload fetches the form afresh, when the site no longer takes its hidden tokens. An error ends the session.
	Reload func(context.Context) (*formmodel.Form, error)
	// Values yields the caller's values for a field, best first.
	Values func(context.Context, *formmodel.Field) iter.Seq2[matcher.Value, error]
	// Assignments yields the caller's ways to fill the whole form, best first.
	Assignments func(context.Context) iter.Seq2[matcher.Assignment, error]
	// Progress is told how the session stands, after every answer.
	Progress func(Report)

	// Recipe is what is known about asking the form, or nil. Every query has the fixed values that it states,
	// and [Adaptive] follows the rest. An entry that does not fit the form is an error before anything is asked.
	Recipe *recipe.Recipe

	Text        string  // the text of the site's pages, in which a strategy finds words to search for
	MaxRequests int     // the most requests to make; 0 means no limit
	Coverage    float64 // the estimated share of the records to stop at, from 0 to 1; 0 means all

	targetNotes //nolint:unused // private.Of reaches it
}

type targetNotes = private.Part[probenotes.Target] //nolint:unused // private.Of reaches it

// Question is a request for one page of the answer to a query.
type Question struct {
	Query   formmodel.Query   // the values that were filled in
	Page    int               // counted from 1
	Request formmodel.Request // what to send
	// Tactic tells a person why the query was chosen, such as "the given words". Only this package's strategies set it.
	Tactic string

	questionNotes //nolint:unused // private.Of reaches it
}

type questionNotes = private.Part[probenotes.Question] //nolint:unused // private.Of reaches it

// Answer is the page that a [Question] brought, as a judge has read it.
type Answer struct {
	response.Judgement
	URL       string // where the page came from, after redirects
	Fresh     int    // how many of its records no form of the crawl had given before
	Requests  int    // the requests that it took, with redirects and retries
	Failed    bool   // there was no page to judge: the connection broke, or the status was 404, 405, 410 or 5xx
	Forbidden bool   // robots.txt or the crawl's scope does not allow this request

	added []response.Record // by a caller's judge; a session takes them out of Records, so that its ledger never counts them
}
