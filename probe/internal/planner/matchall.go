package planner

import (
	"context"
	"slices"
	"strings"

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
	walked     bool      // by windows of dates, which every query must have
	needsValue bool      // it lacks any record with no value in some field, which other fields could reach
	presumed   bool      // some split of it was by a field that a record may leave empty
	prefixes   *prefixes // that it was walked by, if any
	checked    bool      // narrow queries have found nothing that it lacks
	split      bool      // it was read in parts
	partial    bool      // and some part could not be read to its end
}

// matchAll tries the queries that may match everything. One that does reads each record once, which
// no choice of words can beat.
type matchAll struct {
	p      *planner
	trials []formmodel.Query
	begun  bool
	tabled bool // the value source has been tried on the blank fields
}

func newMatchAll(p *planner) *matchAll {
	m := &matchAll{p: p}
	if p.box == nil || strings.ContainsAny(preset(p.box), wildcards) {
		m.trials = append(m.trials, formmodel.Query{})
	} else if !p.box.Required {
		m.trials = append(m.trials, p.cleared())
	}
	m.trials = append(m.trials, p.alwaysTrue...)
	said := p.said()
	if p.box != nil {
		texts := slices.Clone(everything)
		if lowerCaseOperators.MatchString(said) {
			texts[len(texts)-1] = strings.ToLower(texts[len(texts)-1])
		}
		if i := slices.IndexFunc(texts, func(text string) bool { return text == namedWildcard(said) }); i > 0 {
			texts[0], texts[i] = texts[i], texts[0]
		}
		for _, text := range texts {
			m.trials = append(m.trials, query.With(nil, p.box.Name, text))
		}
		return m
	}
	const maxBoxes = 2
	for _, x := range p.prefixes[:min(len(p.prefixes), maxBoxes)] {
		for _, wildcard := range wildcardsFor(said) {
			m.trials = append(m.trials, query.With(nil, x.field.Name, wildcard))
		}
	}
	return m
}

// cleared is the query with an empty main box, whatever the page had put there.
func (c *controls) cleared() formmodel.Query {
	if preset(c.box) == "" {
		return formmodel.Query{}
	}
	return query.With(nil, c.box.Name, "")
}

func (*matchAll) name() string { return "match everything" }

func (m *matchAll) expectedGain() float64 {
	return mandatoryIf(len(m.trials) > 0 && m.p.listing == nil && !m.p.opening.tooMany && !m.p.repeatsOtherForms() && !m.waiting())
}

// waiting reports whether the less likely trials should give way to ordinary words: oddities may be
// all that the site refuses, and to match everything is no use if it shows one page that cannot be split.
func (m *matchAll) waiting() bool {
	if m.p.box == nil || len(m.trials) >= len(everything) {
		return false
	}
	k := m.p.keywords[0]
	return !m.p.session.Status().Answered && m.p.session.Status().Errors >= refusedTrials || len(m.p.facets)+len(m.p.spans) == 0 && (k.expectedGain() == untried || k.unpaged)
}

func (m *matchAll) step(ctx context.Context) error {
	p, trial := m.p, m.trials[0]
	if p.session.Status().Coverage > 0 && len(p.fixed) > 0 {
		if err := p.addUpSettings(ctx, trial); err != nil {
			return err
		}
	}
	r, err := p.read(ctx, Trial, trial, func(r reading) bool {
		if r.literal {
			return true
		}
		p.takeTotalAsSize(r)
		return p.willSplit(r, p.dimensions())
	})
	if err != nil {
		return err
	}
	if r.unfinished && p.repeatsOtherForms() {
		return nil // it is tried again if this form turns out to have records of its own
	}
	if r.refused && len(trial) == 0 && !m.tabled {
		m.tabled = true
		if again, err := m.fillCodes(ctx); again || err != nil {
			return err
		}
	}
	m.trials = m.trials[1:]
	if !m.begun {
		if r, err = m.begin(ctx, r); err != nil {
			return err
		}
	}
	if r.records == 0 && p.box == nil && len(trial) == 0 {
		p.variations.offer(r)
	}
	if !r.tooMany && (r.literal || r.gain == 0 && (r.records == 0 || r.pages < 2 && !r.capped)) {
		return nil
	}
	if p.box != nil && r.hasMatches() {
		p.negation.learn(p.box, trial[p.box.Name])
	}
	return p.takeAsListing(ctx, r)
}

// begin keeps the first trial's reading, and returns it, or that with the presets if it was refused without them.
func (m *matchAll) begin(ctx context.Context, r reading) (reading, error) {
	p := m.p
	m.begun, p.opening = true, r
	if r.rejected() && len(p.widest) > 0 && !slices.ContainsFunc(p.spans, func(s *span) bool { return s.dates != nil && s.preset }) {
		return m.keepPresets(ctx, r)
	}
	return r, nil
}

// keepPresets sends a query that was refused with the form's presets as they stand. If that is taken,
// they stay, and are varied as fixed choices.
func (m *matchAll) keepPresets(ctx context.Context, refused reading) (reading, error) {
	p, widened := m.p, m.p.base
	p.base = query.Merged(widened)
	var narrowing []*formmodel.Field
	for _, field := range p.session.Form().Fields {
		if p.widest[field.Name] != nil && slices.Contains(choices(field), preset(field)) {
			delete(p.base, field.Name)
			narrowing = append(narrowing, field)
		}
	}
	if len(narrowing) == 0 {
		return refused, nil
	}
	r, err := p.read(ctx, Trial, refused.query, func(r reading) bool { return p.willSplit(r, p.dimensions()) })
	if err != nil || !r.hasMatches() {
		p.base = widened
		return refused, err
	}
	for _, field := range narrowing {
		if len(p.facets)+len(p.spans)+len(p.texts) > len(narrowing) {
			p.narrowBase(widened, field.Name)
		}
		p.facets = slices.DeleteFunc(p.facets, func(f *facet) bool { return f.name == field.Name })
		p.enumerate(field, choices(field))
	}
	return r, nil
}

// takeAsListing takes r for a listing.
func (p *planner) takeAsListing(ctx context.Context, r reading) error {
	p.takeTotalAsSize(r)
	p.listing = &listing{reading: r}
	p.mark(r, IsNeeded)
	p.variations.offer(r)
	if r.capped && p.cap.size > 0 || r.tooMany || r.broken {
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
	mayBeCap := r.total <= smallTotal || r.total <= largeCap && IsRound(r.total)
	if r.exact && (!mayBeCap || p.cap.overflows(r)) && (len(p.fixed) == 0 || p.session.Status().Coverage == 0) {
		p.setSize(r.total)
	}
}

// addUpSettings takes the size of the collection from a trial's totals at each setting of the fixed
// choices, so that a target coverage can be met before any of them has been read.
func (p *planner) addUpSettings(ctx context.Context, trial formmodel.Query) error {
	const maxSettings = 30
	first, err := p.read(ctx, Trial, trial, afterOnePage)
	if err != nil || !first.exact || !first.unfinished || first.literal {
		return err
	}
	size := first.total
	for _, choice := range p.fixed {
		sum := first.total
		for i, setting := range choice.settings {
			r, err := p.read(ctx, Trial, query.With(trial, choice.name, setting...), afterOnePage)
			if err != nil || i == maxSettings {
				return err
			}
			if r.total == first.total && r.gain == 0 {
				break
			}
			sum += r.matches()
		}
		size = size * sum / first.total
	}
	p.setSize(size)
	return nil
}

// splitListing reads the capped listing in parts.
func (p *planner) splitListing(ctx context.Context) error {
	p.listing.split = true
	return p.split(ctx, p.listing.reading, p.dimensions())
}
