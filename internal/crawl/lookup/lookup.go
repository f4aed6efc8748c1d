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
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/oddquery"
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
	// Forget has the judge read the next answer as if it were the first.
	Forget func()
	// LookOfPage is that of the form's own page, or 0 if no answer can be that page.
	LookOfPage func(context.Context) (uint64, error)
	Now        func() time.Time
}

// Asker looks things up in one form. It is not safe for concurrent use.
type Asker struct {
	form    Form
	learned habit.Known // what one query's session hands on to the next

	longest      int  // the most records of one answer; a shorter one was not cut off by a cap
	keepsPresets bool // for this query, since the site has refused it without them
	hasRenewed   bool // since the last look-up that did not fail
	silence      silence
	filtersAt    map[string]time.Time // by field, when it was last shown to filter: a value that no record has got none
}

// New returns an asker that knows nothing of its site yet.
func New(form Form) *Asker {
	return &Asker{form: form, filtersAt: map[string]time.Time{}, silence: silence{doubtful: map[uint64]bool{}}}
}

// Outcome is a look-up that has not failed.
type Outcome struct {
	Status  Status
	Cause   string
	Matches map[string]bool // by ID. Other records may have come on the way, from links and queries that were only tried.
}

// Ask looks up a query. What fails may be due to a session that has lapsed, or to something that the judge has
// wrongly learned, such as that a record is part of the template. So it gets a second try without either.
func (a *Asker) Ask(ctx context.Context, query formmodel.Query) (Outcome, error) {
	r, out, err := a.try(ctx, query)
	if errors.Is(err, ErrNoAnswer) && r.Verdict != response.Error && a.silence.working != nil {
		if !a.hasRenewed {
			a.hasRenewed, a.silence.outage, a.learned.Tokens.Uses = true, 0, 0
			if err := a.form.Renew(ctx); err != nil {
				return Outcome{}, err
			}
		}
		if !a.isOutage(r) {
			a.form.Forget()
			_, out, err = a.try(ctx, query)
		}
	}
	a.hasRenewed = a.hasRenewed && err != nil
	return out, err
}

func (a *Asker) try(ctx context.Context, query formmodel.Query) (r reading, _ Outcome, err error) {
	a.keepsPresets = false
	if r, err = a.readPastLapse(ctx, query, true); err == nil && r.mayRefuseOpening() {
		a.keepsPresets = true
		r, err = a.read(ctx, query, true)
		r.withheld = "the site refuses the search without the filters that its page has preset, so give values for those too"
	}
	switch {
	case err != nil || a.isOutage(r):
	case r.isSilent():
		r.meansNoMatch, err = a.meansNoMatch(ctx, query, r.look())
	case r.count() > 0 && !r.first.TooMany:
		err = a.checkMatches(ctx, query, r.first.Records)
	}
	if err != nil {
		return r, Outcome{}, err
	}
	out, err := a.outcomeOf(query, r)
	return r, out, err
}

func (a *Asker) outcomeOf(query formmodel.Query, r reading) (Outcome, error) {
	why := cmp.Or(r.withheld, r.Reason, "it lists no records")
	switch {
	case r.count() > 0:
		a.silence.noteWorking(query, a.form.Now())
		if cause := r.shortfall(); cause != "" {
			return Outcome{Partial, cause, r.matches}, nil
		}
		return Outcome{Status: Found, Matches: r.matches}, nil
	case r.TooMany:
		return Outcome{Status: Partial, Cause: "the site shows nothing, because too much matches"}, nil
	case r.saysNoMatch():
		return Outcome{Status: NotFound, Cause: a.settingsOfPage(query)}, nil
	case r.isSilent() && a.silence.working == nil:
		why = "its page lists no records and does not say that nothing matches, and no search has yet had a match to compare with"
	case r.isSilent():
		why = "its page lists no records, and does not say that nothing matches"
	}
	return Outcome{}, fmt.Errorf("%w: %s", ErrNoAnswer, why)
}

// settingsOfPage names the controls that have no setting for "all", and that a query leaves as the page has them.
// Only the caller can say whether such a one chooses a part of the register, or a way to match.
func (a *Asker) settingsOfPage(query formmodel.Query) string {
	var labels []string
	for _, field := range a.form.Target(false).Form.Fields {
		if _, isGiven := query[field.Name]; !isGiven && slices.Contains(a.learned.Presets, field.Name) {
			labels = append(labels, fmt.Sprintf("%q", cmp.Or(field.Label, field.Name)))
		}
	}
	if labels == nil {
		return ""
	}
	return "it was asked with the page's own setting of " + strings.Join(labels, ", ")
}

// Rehearse sends a query with a made-up text in place of the caller's, and keeps nothing of the answer.
func (a *Asker) Rehearse(ctx context.Context, query formmodel.Query) error {
	odd := oddquery.Unmatched(a.form.Target(false).Form, query, "")
	if odd == nil {
		return nil
	}
	_, err := a.read(ctx, odd, false)
	return err
}
