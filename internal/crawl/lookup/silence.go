package lookup

import (
	"context"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/oddquery"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A page with no records may say "no match" in words that we do not know. It may as well say "you have used
// up today's searches", or be the form again because the session has lapsed. It means "no match" if it comes from
// a fresh form too, and if a value that no record has gets the same page while a query that has worked still works.

// trustedFor is how long the result of such a control query is taken to hold.
const trustedFor = time.Minute

// silence is what is known of a site's pages without records. Each is known by its look, which is a hash of what it
// says apart from the query.
type silence struct {
	working  formmodel.Query // the latest query that had records
	workedAt time.Time
	noMatch  []uint64 // the looks that have been shown to mean "no match"
	// doubtful looks may also mean that the session has lapsed: the form's own page, and any that a working query has had.
	doubtful map[uint64]bool

	outage   uint64 // the look that the working query got in a fresh session, or 0
	outageAt time.Time
}

func (s *silence) noteWorking(query formmodel.Query, now time.Time) {
	s.working, s.workedAt, s.outage = query, now, 0
}

func (a *Asker) isRecent(t time.Time) bool { return a.form.Now().Sub(t) < trustedFor }

func (a *Asker) isKnownNoMatch(look uint64) bool {
	return slices.Contains(a.silence.noMatch, look) && a.isRecent(a.silence.workedAt)
}

// isOutage reports whether a page has just been shown to come for every query, so that it needs no further control.
func (a *Asker) isOutage(r reading) bool {
	return r.isSilent() && r.look() == a.silence.outage && a.isRecent(a.silence.outageAt)
}

// readPastLapse is read, with a second try from a fresh form if the answer says nothing.
func (a *Asker) readPastLapse(ctx context.Context, query formmodel.Query, wantsRecords bool) (reading, error) {
	r, err := a.read(ctx, query, wantsRecords)
	look := r.look()
	if err != nil || !r.isSilent() {
		return r, err
	}
	surelyMeansNoMatch := a.isKnownNoMatch(look) && !a.silence.doubtful[look]
	if surelyMeansNoMatch || a.isOutage(r) {
		return r, nil // the page is explained, and a fresh form would get the same
	}
	tokens := &a.learned.Tokens
	wasSecondUse := tokens.Uses == 2
	if err := a.reload(ctx); err != nil {
		return r, err
	}
	if r, err = a.read(ctx, query, wantsRecords); err == nil && (!r.isSilent() || r.look() != look) {
		if a.silence.doubtful[look] = true; wasSecondUse {
			tokens.Spent++
		}
	}
	return r, err
}

func (a *Asker) reload(ctx context.Context) error {
	_, err := a.form.Target(false).Reload(ctx)
	a.learned.Tokens.Uses = 0
	return err
}

// meansNoMatch reports whether a page without records says that.
func (a *Asker) meansNoMatch(ctx context.Context, query formmodel.Query, look uint64) (bool, error) {
	s := &a.silence
	switch {
	case s.working == nil || look == 0:
		return false, nil
	case a.isKnownNoMatch(look):
		return true, nil
	case slices.Contains(s.noMatch, look):
		return a.stillWorks(ctx)
	}
	odd := oddquery.Unmatched(a.form.Target(false).Form, query, "")
	if odd == nil {
		return false, nil
	}
	control, err := a.readPastLapse(ctx, odd, false)
	if err != nil || control.Verdict != response.Empty || control.look() != look {
		return false, err
	}
	// The searches may have run out just now, so the working query goes last.
	if works, err := a.stillWorks(ctx); !works {
		return false, err
	}
	const maxLooks = 8 // a page that quotes more of its query than the judge can take out has a new one each time
	s.noMatch = append(s.noMatch[max(0, len(s.noMatch)-maxLooks+1):], look)
	ofForm, err := a.form.LookOfPage(ctx)
	if s.doubtful[ofForm] = true; err == nil && ofForm != 0 {
		err = a.reload(ctx) // to load its page may have ended its token
	}
	return err == nil, err
}

func (a *Asker) stillWorks(ctx context.Context) (bool, error) {
	s := &a.silence
	control, err := a.readPastLapse(ctx, s.working, false)
	if err == nil && control.isSilent() {
		s.doubtful[control.look()], s.outage, s.outageAt = true, control.look(), a.form.Now()
	}
	works := err == nil && control.count() > 0
	if works {
		s.noteWorking(s.working, a.form.Now())
	}
	return works, err
}

// look is the same for first pages without records that say the same thing.
func (r *reading) look() uint64 { return private.Of(&r.first).Look }
