package probe

import (
	"context"
	"math"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/lexicon"
)

// Adaptive is the default strategy. It tries to get every record for the fewest requests.
//
// It looks first for a query that matches everything, splits it if the site caps its answers, and
// checks that nothing was missed. Failing that, it asks for the value source's values and for words
// from the records so far, whichever brings more for a request, until little is left.
type Adaptive struct{}

// Probe asks until little is left to find.
func (Adaptive) Probe(ctx context.Context, s *Session) error {
	p, err := newPlanner(ctx, s)
	if err != nil {
		return err
	}
	tactics := []tactic{newMatchAll(p), newTemplates(p), &p.variations, &verifier{planner: p}}
	if p.box != nil {
		tactics = append(tactics, &anyOf{planner: p}, newAllOf(p))
	}
	for _, queries := range p.tableQueries(ctx, p.openFields()) {
		t := newListed(p, queries)
		defer t.stop()
		tactics = append(tactics, t)
	}
	for _, k := range p.keywords {
		tactics = append(tactics, k)
	}
	return p.run(ctx, tactics)
}

// A tactic is one way to find records.
type tactic interface {
	// promise is how many new records a request of its next move should bring.
	promise() float64
	// play makes that move.
	play(context.Context) error
}

// Promises that are not measured.
const (
	due     = math.MaxFloat64 // a cheap win, or a step of a complete reading
	untried = due / 2
	futile  = 0.05 // not worth a request
)

// dueIf is the promise of a tactic that either must be played or has nothing to do.
func dueIf(ready bool) float64 {
	if ready {
		return due
	}
	return 0
}

// planner holds what the tactics know in common about one form.
type planner struct {
	*Session
	controls
	base     formmodel.Query // the required fields, which every query has
	guessed  []string        // required fields that have no value, and are filled with words
	thorough bool            // answers are read to the end even if other forms have given their records

	lexicon    lexicon.Lexicon
	limit      limit
	history    history
	keywords   []*keywords // the main box's come first
	variations variations
	sweep      *sweep // the reading that is thought to hold everything, until it is checked
}

func newPlanner(ctx context.Context, s *Session) (*planner, error) {
	p := &planner{Session: s, controls: readControls(s.Form()), history: newHistory()}
	p.base = merged(p.widest)
	p.variations.planner = p
	if err := p.fillRequired(ctx); err != nil {
		return nil, err
	}
	for _, field := range p.texts {
		p.keywords = append(p.keywords, newKeywords(p, field))
	}
	return p, nil
}

// run plays the most promising tactic, the earlier on a tie, until none is worth a request.
func (p *planner) run(ctx context.Context, tactics []tactic) error {
	for {
		var best tactic
		most := futile
		for _, t := range tactics {
			if promise := t.promise(); promise > most {
				best, most = t, promise
			}
		}
		found := p.census.found()
		switch {
		case best == nil:
			return p.conclude(Exhausted)
		case most == due:
		case found > 0 && found == p.census.whole:
			return p.conclude(Complete)
		case p.history.static(5), p.echoing() && p.history.fruitful >= 4:
			return p.conclude(Exhausted)
		}
		if err := best.play(ctx); err != nil {
			return err
		}
	}
}

// conclude ends the session for the given reason, unless the answers tell of a more exact one.
func (p *planner) conclude(stop Stop) error {
	found := p.census.found()
	switch {
	case found == 0 && len(p.guessed) > 0:
		return p.lacks(p.guessed...)
	case found == 0:
		return nil
	case p.history.static(3):
		stop = Static
	case p.fresh == 0 || p.echoing():
		stop = Duplicate
	case p.limitedByValues():
		stop = Exhausted
	case stop == Complete || found == p.census.whole:
		stop, p.census.whole = Complete, found
	}
	return stopped(stop)
}

// echoing reports whether nearly all the records so far had come from other forms already.
func (p *planner) echoing() bool {
	found := p.census.found()
	return !p.thorough && found >= 30 && p.fresh*50 < found
}

// gauge measures a tactic's recent gain for a request.
type gauge struct {
	gain, cost float64
	barren     int  // moves in a row that brought nothing
	proven     bool // some move brought something
}

func (g *gauge) add(gain, requests int) {
	if requests == 0 {
		return
	}
	fade := math.Pow(0.93, float64(requests))
	if g.cost == 0 {
		g.gain = 2 // the benefit of the doubt
	}
	g.gain, g.cost = g.gain*fade+float64(gain), g.cost*fade+float64(requests)
	if g.barren++; gain > 0 {
		g.barren, g.proven = 0, true
	}
}

// promise gives up after so many barren moves, or after twice as many once a move has paid.
func (g *gauge) promise(patience int) float64 {
	switch {
	case g.cost == 0:
		return untried
	case g.barren >= 2*patience, g.barren >= patience && !g.proven:
		return 0
	}
	return g.gain / g.cost
}
