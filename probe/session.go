package probe

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/cover"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// ErrImpossible is wrapped by the error for a query that the form cannot send, such as one with an
// unknown field or option. Unlike other errors, it does not end the session.
var ErrImpossible = errors.New("the form cannot send this query")

// Session is what a [Strategy] asks one form through. It sends each query, reads the pages of its answer, hands
// on the records and keeps to the budget. It is not safe for concurrent use.
type Session struct {
	target    Target
	guide     guide
	today     time.Time
	sender    *sender
	submitter *submitter
	reader    *reader

	site    *survey.Site
	tree    proof.Tree
	cover   *cover.Cover            // made when it is first needed
	onPage  func(question, Outcome) // is shown the pages that the cover reads; may be nil
	learned *recipe.Recipe          // nil unless the default strategy has ended
	notes   []string
	left    leaving
}

func newSession(target Target, guide guide) *Session {
	notes := private.Of(&target)
	today := notes.Today
	if today.IsZero() {
		today = time.Now()
	}
	s := &Session{target: target, guide: guide, today: today}
	s.site = &survey.Site{
		Session: surveyed{s}, Space: source.Read(guide.form, target.Text), Ledger: &ledger.Ledger{}, Text: target.Text, Today: space.DayOf(today),
	}
	s.sender = &sender{target: target, site: s.site, fixed: guide.fixed}
	s.submitter = &submitter{
		sender: s.sender, form: target.Form, links: source.NewLinks(target.Form),
		size: pageSize{choice: paging.LargestChoice(target.Form)}, buttons: newButtons(target.Form, guide.hasButton),
	}
	source.AddButtons(s.site.Space, s.submitter.buttons.otherSearches(target.Form))
	s.reader = &reader{
		sender: s.sender, submitter: s.submitter, ledger: s.site.Ledger, onPage: s.tellProgress,
		recovery: &recovery{sender: s.sender, submitter: s.submitter, patience: notes.Patience},
		ways:     waysOn{Refuted: map[string]bool{}}, shifts: shifts{pinned: map[space.Number]bool{}},
	}
	return s
}

func (s *Session) tellProgress() {
	if s.target.Progress != nil {
		s.target.Progress(s.progress())
	}
}

// Form is the form being asked. The fields that a recipe fixes are hidden ones in it.
func (s *Session) Form() *formmodel.Form { return s.guide.form }

// Text is the text of the site's pages that the crawl saw before it came to the form. It has words to search for.
func (s *Session) Text() string { return s.target.Text }

// Values yields the values that the crawl has for a field, best first, such as those of the caller's [matcher.Table].
func (s *Session) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	if s.target.Values == nil {
		return func(func(matcher.Value, error) bool) {}
	}
	return s.target.Values(ctx, field)
}

// Assignments yields the ways in which the crawl's value source fills the whole form, best first.
func (s *Session) Assignments(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
	if s.target.Assignments == nil {
		return func(func(matcher.Assignment, error) bool) {}
	}
	return s.target.Assignments(ctx)
}

// Pages sends a query as [Session.Submit] does, and yields its answer a page at a time. Leaving the loop stops the paging.
//
// Paging ends at a page that the query has had before, so it ends on sites whose last page links to
// itself, repeats or leads back to the first.
func (s *Session) Pages(ctx context.Context, q formmodel.Query) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		if err := ctx.Err(); err != nil { // even for a query that needs no request
			yield(Outcome{}, s.sender.stop(err))
			return
		}
		key := space.Query(q).Key(s.site.Space.Defaults)
		if known := s.site.Ledger.Of(key); isFinished(known) && s.sender.end == nil {
			yield(summaryOf(known), nil)
			return
		}
		asked := question{region: s.site.Space.RegionOf(space.Query(q)), query: q, key: key, purpose: ledger.Needed, needsRecords: true}
		isEntered := false
		for page, err := range s.reader.read(ctx, asked) {
			// An answer that the strategy chooses to leave is not wanted whole.
			if hasEnded := !page.More || page.Gap != ""; err == nil && hasEnded && !isEntered {
				s.tree.Wanted, isEntered = append(s.tree.Wanted, &proof.Node{Region: asked.region}), true
			}
			if !yield(page.Outcome, err) {
				return
			}
		}
	}
}

// isFinished reports whether asking for an answer again would show no more.
func isFinished(o *ledger.Observation) bool {
	return o != nil && slices.Contains([]ledger.End{ledger.LastPage, ledger.Capped, ledger.TooMany, ledger.Stuck, ledger.Forbidden}, o.End)
}

// summaryOf is the outcome of an answer that was read before, without its records or costs.
func summaryOf(o *ledger.Observation) Outcome {
	out := Outcome{
		Verdict: response.Results, Reason: o.Detail, Forbidden: o.End == ledger.Forbidden, TooMany: o.End == ledger.TooMany,
		Total: o.Total, Approximate: o.Total > 0 && !o.Exact, Cap: o.StatedCap, Gap: gapOf(o),
	}
	switch {
	case o.Rows > 0:
	case o.End == ledger.LastPage:
		out.Verdict = response.Empty
	default:
		out.Verdict = response.Error
	}
	return out
}

// Submit sends a query and reads every page of its answer. A query that was read to its end before
// is not sent again: its outcome has the same verdict and total, but no records.
//
// An error, other than [ErrImpossible], means that the session is over: return it.
func (s *Session) Submit(ctx context.Context, q formmodel.Query) (Outcome, error) {
	var all Outcome
	for page, err := range s.Pages(ctx, q) {
		if err != nil {
			return all, err
		}
		all.add(page)
	}
	return all, nil
}

// SubmitAll is [Session.Submit] for a query with many matches. A site may show only the first few hundred, or
// refuse to show any. The query is then split by the form's other fields, as [Adaptive] would do it, and the
// outcome has the records of all the parts.
func (s *Session) SubmitAll(ctx context.Context, q formmodel.Query) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, s.sender.stop(err)
	}
	if _, err := s.submitter.request(q); err != nil {
		return Outcome{}, err
	}
	var all Outcome
	seen := map[uint64]bool{}
	whole := s.site.Space.WithWindows(s.site.Space.RegionOf(space.Query(q)))
	s.onPage = func(asked question, page Outcome) {
		if asked.purpose == ledger.Trial && !whole.Contains(asked.region) {
			page.Records = nil // they need not match q
		}
		page.Records = slices.DeleteFunc(slices.Clone(page.Records), func(r response.Record) bool {
			key := recordKey(r)
			had := seen[key]
			seen[key] = true
			return had
		})
		if all.Verdict != "" {
			page.Total = 0 // it is a part's
		}
		all.add(page)
	}
	defer func() { s.onPage = nil }()
	objections, err := s.covering().ReadChecked(ctx, whole)
	all.More, all.Gap = false, ""
	if gaps := s.gapsOf(objections); len(gaps) > 0 {
		all.Gap = gaps[len(gaps)-1].Cause
	}
	if len(all.Records) > 0 {
		all.Verdict, all.Reason, all.TooMany = response.Results, "", false
	}
	return all, err
}

func (s *Session) covering() *cover.Cover {
	if s.cover == nil {
		s.cover = cover.New(s.site, &s.tree, s.guide.known)
	}
	return s.cover
}

// mend gives the queries that failed one more try, when the strategy has ended.
func (s *Session) mend(ctx context.Context) error {
	if len(s.tree.Roots) > 0 {
		return nil // the cover has seen to that
	}
	s.tree.Roots = cover.Infer(s.site, s.tree.Wanted)
	return s.covering().Mend(ctx)
}

// Note adds a line to [Report.Notes], formatted as by [fmt.Sprintf]. A report keeps
// the first twenty different notes.
func (s *Session) Note(format string, args ...any) {
	const maxNotes = 20
	if text := fmt.Sprintf(format, args...); len(s.notes) < maxNotes && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}
