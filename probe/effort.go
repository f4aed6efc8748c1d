package probe

// recordsPerRequest is how many listed records cost a site as much as one more request.
const recordsPerRequest = 50

// effort is what reading costs a site, in requests.
func effort(requests, records float64) float64 { return requests + records/recordsPerRequest }

// ledger keeps what each of a tactic's moves cost and brought, to tell when its gains have dried up.
// The rule is one of shares, so it holds for any size of collection and of page.
type ledger struct {
	totals []tally // after each move
	from   int     // the last move before the recent ones
}

type tally struct{ effort, gain float64 }

const (
	recentShare = 0.2   // the part of all effort that counts as recent
	recentMoves = 3     // but no fewer moves than this,
	recentLeast = 20    // and no less effort
	trickle     = 0.004 // the share of all gains under which recent ones are not worth going on for
)

func (l *ledger) add(r reading) {
	if len(l.totals) == 0 {
		l.totals = []tally{{}}
	}
	now := l.totals[len(l.totals)-1]
	now.effort += effort(float64(r.requests), float64(r.records))
	now.gain += float64(r.gain)
	l.totals = append(l.totals, now)
	for l.from+recentMoves+1 < len(l.totals) && now.effort-l.totals[l.from+1].effort >= max(recentLeast, recentShare*now.effort) {
		l.from++
	}
}

// dry reports whether the recent moves added next to nothing to the records found.
func (l *ledger) dry(found int) bool {
	return l.from > 0 && l.totals[len(l.totals)-1].gain-l.totals[l.from].gain < trickle*float64(found)
}
