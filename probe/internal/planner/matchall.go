package planner

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

const (
	smallTotal    = 100  // as many matches may come by chance
	largeCap      = 1000 // a round total over this is seldom a cap
	refusedTrials = 3    // after which ordinary words go first
)

// nonsense is a word that no record has.
const nonsense = "zqxjkv"

// everything is what people type to see all that a search box has.
var everything = []string{"*", "-" + nonsense, "%", "NOT " + nonsense}

// listing is a reading that is thought to hold every record.
type listing struct {
	reading
	split   bool // it was read in parts
	partial bool // and some part could not be read to its end
}

// matchAll tries the queries that may match everything. One that does reads each record once, which
// no choice of words can beat.
type matchAll struct {
	p      *planner
	trials []formmodel.Query
	tabled bool // the value source has been tried on the blank fields
}

func newMatchAll(p *planner) *matchAll {
	m := &matchAll{p: p}
	switch {
	case p.box == nil:
		m.trials = append(m.trials, formmodel.Query{})
	case !p.box.Required:
		m.trials = append(m.trials, p.cleared())
	}
	m.trials = append(m.trials, p.alwaysTrue...)
	for _, text := range everything {
		if p.box != nil {
			m.trials = append(m.trials, query.With(nil, p.box.Name, text))
		}
	}
	return m
}

// cleared is the query with an empty main box, whatever the page had put there.
func (c *controls) cleared() formmodel.Query {
	if len(c.box.Default) == 0 || c.box.Default[0] == "" {
		return formmodel.Query{}
	}
	return query.With(nil, c.box.Name, "")
}

func (*matchAll) name() string { return "match everything" }

func (m *matchAll) expectedGain() float64 {
	return mandatoryIf(len(m.trials) > 0 && m.p.listing == nil && !m.p.repeatsOtherForms() && !m.waiting())
}

// waiting reports whether the less likely trials should give way to ordinary words: oddities may be
// all that the site refuses, and to match everything is no use if it shows one page that cannot be split.
func (m *matchAll) waiting() bool {
	if m.p.box == nil || len(m.trials) >= len(everything) {
		return false
	}
	k := m.p.keywords[0]
	return !m.p.session.Status().Answered && m.p.session.Status().Errors >= refusedTrials || len(m.p.dimensions()) == 0 && (k.expectedGain() == untried || k.unpaged)
}

func (m *matchAll) step(ctx context.Context) error {
	trial := m.trials[0]
	r, err := m.p.read(ctx, trial, func(r reading) bool {
		if r.literal {
			return true
		}
		m.p.takeTotalAsSize(r)
		return m.p.willSplit(r, m.p.dimensions())
	})
	if err != nil {
		return err
	}
	if r.unfinished && m.p.repeatsOtherForms() {
		return nil // it is tried again if this form turns out to have records of its own
	}
	if r.refused && len(trial) == 0 && !m.tabled {
		m.tabled = true
		if again, err := m.fillCodes(ctx); again || err != nil {
			return err
		}
	}
	m.trials = m.trials[1:]
	if r.tooMany && len(m.p.dimensions()) > 0 {
		return m.p.takeAsListing(ctx, r)
	}
	if r.records == 0 && m.p.box == nil {
		m.p.variations.offer(r)
	}
	if r.literal || r.gain == 0 && (r.records == 0 || r.pages < 2 && !r.capped) {
		return nil
	}
	return m.p.takeAsListing(ctx, r)
}

// takeAsListing takes r for a listing.
func (p *planner) takeAsListing(ctx context.Context, r reading) error {
	p.takeTotalAsSize(r)
	p.listing = &listing{reading: r}
	p.variations.offer(r)
	if r.capped && p.cap.size > 0 || r.tooMany {
		return p.splitListing(ctx)
	}
	return nil
}

// fillCodes takes fields such as a postal code to be required, when a form is refused without them.
func (m *matchAll) fillCodes(ctx context.Context) (filled bool, err error) {
	for _, field := range m.p.session.Form().Fields {
		if len(field.Options) == 0 && m.p.blank(field) && mentions(field, codeLabels) {
			if filled, err = m.p.require(ctx, field); filled || err != nil {
				break
			}
		}
	}
	return filled, err
}

// takeTotalAsSize takes a trial's total for the size of the collection, unless it may be a cap, a few chance
// matches, or one category of several that a target coverage would stop at.
func (p *planner) takeTotalAsSize(r reading) {
	mayBeCap := r.total <= smallTotal || r.total <= largeCap && round(r.total)
	if r.exact && (!mayBeCap || p.cap.overflows(r)) && (len(p.fixed) == 0 || p.session.Status().Coverage == 0) {
		p.setSize(r.total)
	}
}

// splitListing reads the capped listing in parts.
func (p *planner) splitListing(ctx context.Context) error {
	p.listing.split = true
	return p.split(ctx, p.listing.reading, p.dimensions())
}
