package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

const (
	maxGaps = 100 // in a report
	// minWitnesses is how many records must bear out a split before it gives an estimate.
	minWitnesses = 20
)

// claims are what a strategy of this package has found out about its own work.
type claims struct {
	planned bool // the strategy is one that makes claims
	covered bool // its needed queries together match everything
	doubted bool // some setting may hide records from all of its queries
	// presumed says why the needed queries may leave records out all the same, or is empty. witnesses
	// is how many records of other queries were among theirs.
	presumed  string
	witnesses int
}

// assess settles the completeness of a session that has ended.
func (s *Session) assess(r *Report) {
	found, h := r.Records, s.ledger.habits()
	ranOut := r.Stop == Complete || r.Stop == Exhausted
	if !s.claims.planned {
		s.claimFromLedger(h)
	}
	if field := narrowedByCommands(s.Form()); field != nil {
		s.claims.doubted = true
		r.Notes = append(r.Notes, fmt.Sprintf("the option %q of %q may act on the site, so any records that only it lists were not asked for", field.Commands[0].Label, cmp.Or(field.Label, field.Name)))
	}
	counted := ranOut && found > 0 && found == s.census.Size && !s.claims.doubted && s.claims.presumed == ""
	switch {
	case r.Stop == Duplicate || r.Stop == Static || counted:
	case s.claims.covered:
		r.Gaps = s.ledger.gaps(planner.Needed)
	default:
		r.Gaps = s.ledger.gaps(planner.Sample)
	}
	if r.Stop != Duplicate && r.Stop != Static {
		r.Gaps = append(s.ledger.unreadList(), r.Gaps...)
	}
	r.Gaps = append(s.endingGaps(r, h), r.Gaps...)
	if len(r.Gaps) > maxGaps {
		r.Notes = append(r.Notes, fmt.Sprintf("only %d of its %s gaps are listed", maxGaps, english.Number(len(r.Gaps))))
		r.Gaps = r.Gaps[:maxGaps]
	}

	r.Completeness, r.Estimate = Unknown, s.soundEstimate(h)
	switch {
	case len(r.Gaps) > 0:
		r.Completeness = Incomplete
	case counted:
		r.Completeness = Proven
	case !ranOut || s.claims.doubted:
		r.Estimate = Estimate{}
	case s.claims.covered:
		s.assessCover(r, h)
	case r.Estimate.Total > 0:
		r.Completeness = Estimated
	}
	switch {
	case r.Completeness == Proven:
		r.Estimate = Estimate{found, found, found}
	case r.Stop == Complete:
		r.Stop = Exhausted
	}
	if counted {
		r.Stop = Complete
	}
}

// narrowedByCommands returns a filter that cannot be left open and has options that are never chosen, or nil.
func narrowedByCommands(form *formmodel.Form) *formmodel.Field {
	for _, f := range form.Fields {
		if len(f.Commands) > 0 && f.Role == formmodel.RoleFilter && len(f.Default) > 0 && !slices.ContainsFunc(f.Options, func(o formmodel.Option) bool { return o.Any }) {
			return f
		}
	}
	return nil
}

// assessCover is for a strategy that has read, with no gap, queries that should match everything.
func (s *Session) assessCover(r *Report, h habits) {
	found, most, uncertain := r.Records, r.Records, false
	for _, e := range s.ledger.entries {
		if e.purpose != planner.Needed || e.settled {
			continue
		}
		if h.mayBeCapped(e) {
			r.Notes = append(r.Notes, fmt.Sprintf("%s has exactly %d matches, which may be a cap that the site does not mention", query.Describe(e.query), e.read))
			r.Estimate = Estimate{}
			return
		}
		if e.isShort() || e.exact && e.stated < e.read && !h.guessesTotals {
			most, uncertain = most+max(e.stated-e.read, 0), true
		}
	}
	if uncertain {
		r.Notes = append(r.Notes, "the site's totals differ from the records that it lists")
	}
	if s.claims.presumed != "" {
		r.Notes = append(r.Notes, s.claims.presumed)
		if s.claims.witnesses < minWitnesses {
			r.Completeness, r.Estimate = Unknown, Estimate{}
			return
		}
		most, uncertain = most+max(1, 3*found/s.claims.witnesses), true // the rule of three, for 95%
	}
	r.Completeness = Proven
	if uncertain {
		r.Completeness, r.Estimate = Estimated, Estimate{found, found, most}
	}
}

// endingGaps are what the way in which a session ended leaves missing.
func (s *Session) endingGaps(r *Report, h habits) []Gap {
	causes := map[Stop]Cause{
		"": GapNotAsked, BudgetSpent: GapNotAsked, Covered: GapNotAsked, NoValue: GapNotAsked,
		Blocked: GapBlocked, Forbidden: GapForbidden, Failing: GapRefused,
	}
	gap := Gap{Cause: causes[r.Stop], Read: r.Records, Detail: cmp.Or(s.lastFailure, r.Stop.Explain())}
	if r.Stop == Failing && s.dead > 0 {
		gap.Cause = GapOutage
	}
	if !h.guessesTotals {
		gap.Stated = s.census.AtLeast
	}
	// Rows that the judge drops make up the total too. Queries may share them, so their sum must fit exactly.
	short := gap.Stated > max(gap.Read, h.longest) && gap.Stated != gap.Read+s.ledger.leftOut()
	if gap.Cause == "" && short && len(r.Gaps) == 0 && r.Stop != Duplicate && r.Stop != Static {
		gap.Cause, gap.Detail = GapCount, "one query alone has that many"
	}
	if gap.Cause == "" {
		return nil
	}
	return []Gap{gap}
}

// soundEstimate is the census's estimate if the ledger bears it out, or else unknown.
func (s *Session) soundEstimate(h habits) Estimate {
	found, e := s.census.Found(), Estimate(s.census.Estimate())
	if s.census.Size >= found && s.census.Size > 0 && !h.guessesTotals {
		return e
	}
	most := s.ledger.recapture()
	if most == 0 || s.claims.doubted {
		return Estimate{}
	}
	e.Low, e.Total = found, max(e.Total, found)
	if !h.guessesTotals {
		e.Low = max(found, min(s.census.AtLeast, e.Total))
	}
	e.High = max(e.High, e.Total, most)
	return e
}

// claimFromLedger reads off a caller's own strategy what its queries cover.
func (s *Session) claimFromLedger(h habits) {
	var whole []formmodel.Query
	for _, e := range s.ledger.entries {
		if e.left && e.end == "" {
			e.purpose = planner.Sample // the strategy chose to leave it
		}
		// An open query may list only the latest records, so it counts only if others have found no more.
		unchecked := len(e.query) == 0 && (len(s.ledger.entries) == 1 || e.read < s.census.Found())
		if h.cause(e) == "" && !unchecked {
			whole = append(whole, e.query)
		}
	}
	s.claims.covered = s.claims.covered || s.census.Found() > 0 && planner.Covers(s.Form(), whole)
	s.claims.doubted = s.claims.doubted || !s.claims.covered && slices.ContainsFunc(s.ledger.entries, func(e *entry) bool { return planner.Narrows(s.Form(), e.query) })
}
