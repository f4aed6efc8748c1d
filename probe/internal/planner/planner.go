// Package planner chooses the queries of package probe's own strategies.
//
// It has several tactics, each in a file of its name. Before each step it asks them all how many new
// records their next request should bring, and the best one goes. All of them read answers through
// read.go, which learns the site's cap (cap.go) and the records' words as it goes, and split a capped
// answer through split.go.
package planner

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// Everything asks until little is left to find.
func Everything(ctx context.Context, s Session) error {
	p, err := newPlanner(ctx, s)
	if err != nil {
		return err
	}
	if err := p.lookForOwnValues(ctx); err != nil {
		return err
	}
	p.matchAll = newMatchAll(p)
	p.follow()
	tactics := []tactic{&namedPrefixes{prefixWalk{p: p}}, &dateWalk{p: p}, p.matchAll, &prefixWalk{p: p}, newTemplates(p), &p.variations, &verifier{p: p}}
	if p.box != nil {
		tactics = append(tactics, &anyOf{p: p}, newAllOf(p))
	}
	for _, queries := range p.tableQueries(ctx, p.openFields()) {
		t := newListed(p, queries)
		defer t.stop()
		p.sources = append(p.sources, t)
		tactics = append(tactics, t)
	}
	for _, k := range p.keywords {
		tactics = append(tactics, k)
	}
	return p.run(ctx, append(tactics, &prefixWalk{p: p, lastResort: true}, &recount{p: p}))
}

// A tactic is one way to find records.
type tactic interface {
	name() string
	// expectedGain is how many new records a request of its next step should bring.
	expectedGain() float64
	// step takes that step.
	step(context.Context) error
}

// Expected gains that are not measured.
const (
	mandatory  = math.MaxFloat64 // a cheap win, or a step of a complete reading
	untried    = mandatory / 2
	negligible = 0.05 // not worth a request
)

const (
	staticToStop   = 5    // answers with the same records, after which the form is taken to ignore its query
	staticToName   = 3    // enough to say so of one that has ended anyway
	minRepeats     = 30   // records, before a form is taken to repeat another
	repeatRequests = 6    // or requests, if it has few records
	ownShare       = 0.02 // of them, that may be its own all the same
	repeatsToStop  = 4    // queries that it gets to show that it has more
	gainFade       = 0.93 // for each request, so that a rate is that of about the last fifteen
	firstGain      = 2    // records that a tactic starts with, so that one poor step does not end it
)

// mandatoryIf is the gain of a tactic that either must go next or has nothing to do.
func mandatoryIf(ready bool) float64 {
	if ready {
		return mandatory
	}
	return 0
}

// planner holds what the tactics know in common about one form.
type planner struct {
	session Session
	controls
	base    formmodel.Query // the required fields, which every query has
	guessed []string        // required fields that have no value, and are filled with words
	// openBase is base as it was before it stated a field only because the form wants some field, or nil.
	openBase formmodel.Query
	reliedOn []string // fields in which a record needs a value to have been found
	forTask  bool     // answers are read to the end even if other forms have given their records

	sampling        bool   // the query being split is not one that the job needs whole
	tactic          string // that is at work
	size            int    // of the collection, while it is thought to be known
	lexicon         lexicon.Lexicon
	cap             capModel
	history         history
	keywords        []*keywords // the main box's come first
	variations      variations
	matchAll        *matchAll
	negation        negation
	opening         reading  // the answer to the first trial, which sets no field
	atLongest       []part   // needed readings that were not split, and are as long as any
	ordersInVain    int      // other sort orders that showed nothing new
	templatesFailed bool     // no choice of options has made the form answer
	ownValues       bool     // the caller has given values for some box
	splitBy         []string // the fields whose splits have worked
	sources         []*listed
	listing         *listing // the reading that is thought to hold everything, until it is checked

	wholeSpans []statedSpan // of a recipe's dates, which seemed not to be capped
}

func blankPlanner(s Session) *planner {
	p := &planner{session: s, controls: readControls(s.Form()), history: newHistory()}
	p.variations.p = p
	p.cap.told = s.Known().Cap
	return p
}

func newPlanner(ctx context.Context, s Session) (*planner, error) {
	p := blankPlanner(s)
	p.base = query.Merged(p.widest)
	if err := p.fillRequired(ctx); err != nil {
		return nil, err
	}
	for _, field := range p.texts {
		p.keywords = append(p.keywords, newKeywords(p, field))
	}
	return p, nil
}

// run steps the tactic with the best expected gain, the earlier on a tie, until none is worth a request.
func (p *planner) run(ctx context.Context, tactics []tactic) error {
	for {
		if err := ctx.Err(); err != nil { // a step may send no request, and so never notice
			return err
		}
		var best tactic
		most := negligible
		for _, t := range tactics {
			if gain := t.expectedGain(); gain > most {
				best, most = t, gain
			}
		}
		found := p.session.Found()
		switch {
		case best == nil:
			return p.conclude(Exhausted)
		case most == mandatory:
		case found > 0 && found == p.size:
			return p.conclude(Complete)
		case p.history.static(staticToStop), p.repeatsOtherForms() && (p.history.fruitful >= repeatsToStop || found < minRepeats):
			return p.conclude(Exhausted)
		}
		p.tactic = best.name()
		if err := best.step(ctx); err != nil {
			return err
		}
	}
}

// conclude ends the session for the given reason, unless the answers tell of a more exact one.
func (p *planner) conclude(stop Stop) error {
	found := p.session.Found()
	p.confirm()
	if stop != Complete && slices.ContainsFunc(p.sources, (*listed).hasMore) {
		p.session.Note("some of the value source's values were not asked, since those before them had stopped paying")
	}
	switch {
	case found == 0 && len(p.guessed) > 0:
		return p.lacks(p.guessed...)
	case found == 0:
		p.listing = nil // it has been checked, and run would have it checked again for ever
		return nil
	case p.history.static(staticToName):
		stop = Static
	case p.session.Status().Fresh == 0 || p.repeatsOtherForms():
		stop = Duplicate
	case p.limitedByValues(), p.variations.leftSome():
		stop = Exhausted
	case stop == Complete:
		p.session.Cover()
	}
	return stop
}

func (p *planner) setSize(records int) {
	p.size = records
	p.session.SetSize(records)
}

// repeatsOtherForms reports whether nearly all the records so far had come from other forms already.
func (p *planner) repeatsOtherForms() bool {
	found, status := p.session.Found(), p.session.Status()
	return !p.forTask && (found >= minRepeats || status.Requests >= repeatRequests) && float64(status.Fresh) < ownShare*float64(found)
}

// gainRate measures a tactic's recent gain for a request.
type gainRate struct {
	gain, cost float64
	fruitless  int  // moves in a row that brought nothing
	paid       bool // some move brought something
}

func (g *gainRate) add(gain, requests int) {
	if requests == 0 {
		return
	}
	fade := math.Pow(gainFade, float64(requests))
	if g.cost == 0 {
		g.gain = firstGain
	}
	g.gain, g.cost = g.gain*fade+float64(gain), g.cost*fade+float64(requests)
	g.fruitless++
	if gain > 0 {
		g.fruitless, g.paid = 0, true
	}
}

// expectedGain gives up after so many fruitless moves, or after twice as many once a move has paid.
func (g *gainRate) expectedGain(patience int) float64 {
	switch {
	case g.cost == 0:
		return untried
	case g.fruitless >= 2*patience, g.fruitless >= patience && !g.paid:
		return 0
	}
	return g.gain / g.cost
}
