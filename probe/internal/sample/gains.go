package sample

import (
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A search by words has no natural end. This file measures what recent queries have brought for their cost, so
// that the best tactic goes next, and asking stops when little is left.

// recordsPerRequest is how many listed records cost a site as much as one more request.
const recordsPerRequest = 50

// effort is what reading costs a site, in requests.
func effort(requests, records float64) float64 { return requests + records/recordsPerRequest }

// gainHistory keeps what each of a tactic's moves cost and brought, to tell when its gains have dried up.
// The rule is one of shares, so it holds for any size of collection and of page.
type gainHistory struct {
	totals []tally // before each move, and after the last
}

type tally struct{ requests, records, gain int }

func (t tally) effort() float64 { return effort(float64(t.requests), float64(t.records)) }

const (
	negligibleShare = 0.003 // recent gains under this share of the records are not worth going on for
	recentShare     = 0.2   // the part of all effort that counts as recent
	recentLeast     = 20    // but no less effort than this,
	recentMoves     = 8     // and no fewer moves,
	bulkyMoves      = 2     // unless they listed as many records as there are
)

func (l *gainHistory) add(a survey.Answer) {
	if len(l.totals) == 0 {
		l.totals = []tally{{}}
	}
	last := l.totals[len(l.totals)-1]
	l.totals = append(l.totals, tally{last.requests + a.Requests, last.records + a.Rows, last.gain + a.New})
}

// driedUp reports whether the recent moves added next to nothing to the records found.
func (l *gainHistory) driedUp(found int) bool {
	for moves := bulkyMoves; moves < len(l.totals); moves++ {
		now, then := l.totals[len(l.totals)-1], l.totals[len(l.totals)-1-moves]
		if float64(now.gain-then.gain) >= max(1, negligibleShare*float64(found)-1) { // one less, as small counts are chancy
			return false
		}
		enough := now.effort()-then.effort() >= max(recentLeast, recentShare*now.effort())
		if enough && (moves >= recentMoves || now.records-then.records >= found) {
			return true
		}
	}
	return false
}

// gainRate measures a tactic's recent gain for a request.
type gainRate struct {
	gain, cost float64
	fruitless  int  // moves in a row that brought nothing
	hasGained  bool // some move brought something
}

const (
	gainFade  = 0.93 // for each request, so that a rate is that of about the last fifteen
	firstGain = 2    // records that a tactic starts with, so that one poor step does not end it
)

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
		g.fruitless, g.hasGained = 0, true
	}
}

// expectedGain gives up after so many fruitless moves, or after twice as many once a move has gained.
func (g *gainRate) expectedGain(patience int) float64 {
	switch {
	case g.cost == 0:
		return untried
	case g.fruitless >= 2*patience, g.fruitless >= patience && !g.hasGained:
		return 0
	}
	return g.gain / g.cost
}
