package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// fixedChoice is a field that narrows every answer, because it has no option for "any" or must be filled.
// Or it only seems to, and changes the order or the look.
type fixedChoice struct {
	name     string
	box      bool            // it takes any text, so there may be more values than the source has
	settings [][]string      // other than the one that queries have
	unless   *fixedChoice    // it is tried only if the site refused that one
	others   formmodel.Query // asks for all its settings at once; nil if the form cannot

	unanswered []reading // settings that the site refused while none had paid

	paid    bool // some setting brought new records
	refused bool // some setting was refused
	alike   int  // settings whose answer was the same as without them
	idle    int  // settings in a row that brought only known records, or were refused
	retold  int  // and the records that they had
	empty   int  // settings in a row that had no records
}

// spent reports whether the field has shown that it is not worth varying. A listing, which is to be
// proven, takes more showing than a sample does.
func (a *fixedChoice) spent(listing bool) bool {
	const (
		idleOncePaid               = 25 // its settings may overlap for a long stretch, as postal codes do
		idleAtFirst                = 2  // then it only sorts, or changes the look
		emptyAtFirst               = 30 // many settings of a true filter have nothing
		idleToProve, retoldToProve = 6, 50
	)
	switch {
	case a.unless != nil && !a.unless.refused:
		return true
	case a.paid:
		return a.idle >= idleOncePaid && (a.box || !listing)
	case listing && !a.box:
		return (a.idle >= min(len(a.settings), idleToProve) || a.alike >= idleAtFirst && a.alike == a.idle && len(a.settings) > idleToProve) && (a.retold >= retoldToProve || a.refused || a.idle >= retoldToProve)
	}
	return a.idle >= idleAtFirst || a.empty >= emptyAtFirst
}

// variations asks a good query again at the other settings of each fixed choice, and goes on to combine
// only those that bring new records.
type variations struct {
	p     *planner
	queue []variation
	rate  gainRate
}

// variation is a query that is yet to be varied along the fixed choices from one on.
type variation struct {
	reading
	choice int
}

func (v *variations) offer(r reading) { v.push(r, 0) }

func (v *variations) push(r reading, choice int) {
	if choice < len(v.p.fixed) {
		r.sample = nil
		v.queue = append(v.queue, variation{r, choice})
	}
}

func (*variations) name() string { return "other settings" }

func (v *variations) expectedGain() float64 {
	if s := v.p.listing; s != nil && s.capped && !s.split && !s.checked {
		return 0 // or each setting would be split before the listing itself is
	}
	if len(v.queue) == 0 || v.p.listing != nil || v.p.box == nil {
		return mandatoryIf(len(v.queue) > 0)
	}
	const patience = 10
	return v.rate.expectedGain(patience)
}

// leftSome reports whether settings that bring records of their own were left untried, and says so.
func (v *variations) leftSome() bool {
	i := slices.IndexFunc(v.p.fixed, func(a *fixedChoice) bool {
		return a.paid && !a.box && (len(v.queue) > 0 || a.spent(v.p.listing != nil))
	})
	if i >= 0 {
		v.p.session.Doubt("not every query was asked at every setting of %q", fieldName(v.p.session.Form().Field(v.p.fixed[i].name)))
	}
	return i >= 0
}

func (v *variations) step(ctx context.Context) error {
	at := max(0, slices.IndexFunc(v.queue, func(from variation) bool { return from.hasMatches() })) // they tell more
	from := v.queue[at]
	v.queue = slices.Delete(v.queue, at, at+1)
	v.push(from.reading, from.choice+1)
	a := v.p.fixed[from.choice]
	for i, setting := range a.settings {
		if a.spent(v.mustBeWhole()) || len(from.query[a.name]) > 0 {
			break
		}
		if i == 1 { // the first setting has shown whether the site heeds the field at all
			if done, err := v.askOthers(ctx, from, a); done || err != nil {
				return err
			}
		}
		r, err := v.try(ctx, from.reading, a, setting)
		if err != nil {
			return err
		}
		if v.learn(from.reading, a, r) {
			v.push(r, from.choice+1)
		}
	}
	return nil
}

// learn notes what a setting brought, and reports whether it is worth combining with further choices.
func (v *variations) learn(from reading, a *fixedChoice, r reading) bool {
	v.rate.add(r.gain, r.requests)
	a.refused = a.refused || r.rejected() && !from.rejected()
	if r.refused && !a.paid && !a.box {
		a.unanswered = append(a.unanswered, r)
	}
	switch {
	case r.failed && v.mustBeWhole():
		v.p.mark(r, IsNeeded)
		v.p.setSize(0)
	case r.gain > 0:
		a.paid, a.idle, a.empty, a.retold = true, 0, 0, 0
		v.p.setSize(0)
		for _, earlier := range a.unanswered {
			v.p.mark(earlier, IsNeeded) // the field narrows, so they had records of their own
		}
		a.unanswered = nil
	case r.hasMatches() || r.refused:
		a.idle, a.retold = a.idle+1, a.retold+r.matches()
		if r.fingerprint == from.fingerprint || r.exact && r.total == from.total {
			a.alike++
		}
		return false
	default:
		a.empty++
	}
	return true
}

// mustBeWhole reports whether every setting is needed, and not just those that pay.
func (v *variations) mustBeWhole() bool { return v.p.listing != nil || v.p.forTask }

// askOthers asks for "not the preset", and reports whether that has done for all of a choice's settings.
// It may have their records, or none, or just what the preset has, which then stands for no choice.
func (v *variations) askOthers(ctx context.Context, from variation, a *fixedChoice) (done bool, err error) {
	if a.others == nil || a.paid || a.empty == 0 || !from.hasMatches() {
		return false, nil
	}
	q := query.Merged(from.query, a.others)
	r, err := v.p.read(ctx, Trial, q, afterOnePage)
	if err != nil || r.gain == 0 {
		return !r.refused && (!r.hasMatches() || r.exact && r.total == from.total && r.fingerprint == from.fingerprint), err
	}
	v.learn(from.reading, a, r)
	r, err = v.p.readAll(ctx, q, v.p.dimensions())
	v.push(r, from.choice+1)
	return true, err
}

// try reads one setting, but no further than its first pages if it looks like the same records again.
func (v *variations) try(ctx context.Context, from reading, a *fixedChoice, setting []string) (reading, error) {
	p := v.p
	same := func(r reading) bool {
		return r.gain == 0 && !r.tooMany && r.total <= from.total && (!a.paid || r.total == from.total && r.exact)
	}
	purpose := Trial
	if p.listing != nil {
		purpose = Check
	}
	r, err := p.read(ctx, purpose, query.With(from.query, a.name, setting...), func(r reading) bool {
		return p.willSplit(r, p.dimensions()) || same(r) && (r.pages >= 2 || r.exact && r.total == from.total)
	})
	if err != nil || r.refused && !r.broken && !a.paid || r.unrecognised && !a.paid {
		return r, err
	}
	// With no total, an answer that begins like the other may still go on further.
	if same(r) && (r.unfinished || r.capped || r.assumed) && !r.exact && p.listing != nil && r.fingerprint == from.fingerprint && a.alike == 0 {
		if wider, err := v.isWider(ctx, from, a.name, setting); err != nil || !wider {
			return r, err
		}
		delete(p.history.byFingerprint, r.fingerprint)
		delete(p.history.byQuery, query.Key(p.session.Form(), query.Merged(p.base, r.query)))
		r, err = p.readAll(ctx, r.query, p.dimensions())
		r.gain = max(r.gain, 1)
		return r, err
	}
	if same(r) && (r.records > 0 || !a.paid && r.unfinished) {
		return r, nil
	}
	p.sampling = p.listing == nil && !p.forTask && p.box != nil
	defer func() { p.sampling = false }()
	return p.readRest(ctx, r, p.dimensions())
}

// isWider reports whether a setting may bring new records, by narrow queries that can be read to their ends.
func (v *variations) isWider(ctx context.Context, from reading, name string, setting []string) (bool, error) {
	passed := 0
	for _, q := range append(v.p.narrowQueries(from), v.p.narrowWindows(from)...) {
		if q[name] != nil && from.query[name] == nil || passed == enough-1 {
			continue
		}
		r, err := v.p.read(ctx, Trial, query.With(q, name, setting...), func(r reading) bool { return r.gain > 0 || r.pages > 2 })
		if err != nil || r.gain > 0 {
			return true, err
		}
		if r.records > 0 && !r.unfinished {
			passed++
		}
	}
	return passed == 0, nil
}

// narrowWindows should each match about a page of a reading's records, by a range. They are placed by
// the values that the listing's records show.
func (p *planner) narrowWindows(within reading) (queries []formmodel.Query) {
	for _, s := range p.spans {
		positions := slices.Sorted(slices.Values(s.positions(p.listing.reading)))
		if len(positions) < minCap || !s.divides(within.query) || s.dates != nil && !s.dates.settled {
			continue
		}
		width := max(1, int(checkFill*float64(p.history.pageSize*len(positions))/float64(p.session.Found())))
		for _, at := range []int{len(positions) / 4, len(positions) * 2 / 3} {
			from, to := positions[at], positions[min(at+width, len(positions)-1)]+1
			queries = append(queries, s.window(within.query, max(from, s.first), min(to, s.last)))
		}
	}
	return queries
}
