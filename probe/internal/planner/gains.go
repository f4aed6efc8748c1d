package planner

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

func (l *gainHistory) add(r reading) {
	if len(l.totals) == 0 {
		l.totals = []tally{{}}
	}
	last := l.totals[len(l.totals)-1]
	l.totals = append(l.totals, tally{last.requests + r.requests, last.records + r.records, last.gain + r.gain})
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
