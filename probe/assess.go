package probe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
)

// A report's completeness is decided by the checker, package proof. This file only puts its verdict into the
// report's terms, and lowers it if the session was cut short.

const maxGaps = 100 // in a report

var words = map[proof.Word]Completeness{proof.Incomplete: Incomplete, proof.Unknown: Unknown, proof.Estimated: Estimated, proof.Proven: Proven}

var lossCauses = map[proof.Reason]Cause{
	proof.NotAsked: GapNotAsked, proof.Failed: GapFailed, proof.Refused: GapRefused, proof.Forbidden: GapForbidden, proof.Blocked: GapBlocked,
	proof.Stuck: GapPager, proof.Capped: GapCapped, proof.Short: GapCount, proof.NotUnderstood: GapFailed, proof.UnreadList: GapCount,
}

var stopCauses = map[Stop]Cause{
	"": GapNotAsked, BudgetSpent: GapNotAsked, Covered: GapNotAsked, NoValue: GapNotAsked,
	Blocked: GapBlocked, Forbidden: GapForbidden, Failing: GapRefused,
}

// Report tells how the session stands so far. Its Completeness is empty until the session has ended.
func (s *Session) Report() Report {
	r := s.progress()
	if s.sender.end != nil {
		s.assess(&r)
	}
	return r
}

// progress is the report without a verdict.
func (s *Session) progress() Report {
	stop, _ := errors.AsType[stopped](s.sender.end)
	return Report{
		Queries:  s.reader.queries,
		Requests: s.sender.requests,
		Records:  s.site.Found(),
		Estimate: Estimate(s.site.Estimate()),
		Stop:     Stop(stop),
		Notes:    slices.Clone(s.notes),
		Curve:    slices.Clone(s.reader.curve.points),
		Best:     withGain(s.reader.best, s.reader.latest),
		Recipe:   s.learned,
	}
}

// assess settles the completeness of a session that has ended.
func (s *Session) assess(r *Report) {
	wasLeftEarly := s.wasLeft() && r.Stop == s.left.stop
	if r.Stop == Duplicate || r.Stop == Static || wasLeftEarly {
		r.Completeness, r.Estimate = Unknown, Estimate{} // it was left, so its own gaps say nothing of the site
		return
	}
	verdict := proof.Check(s.site.Space, s.site.Ledger, &s.tree)
	r.Completeness, r.Evidence, r.Gaps = words[verdict.Word], verdict.Evidence, s.gapsOf(verdict.Objections)
	if ending, isCutShort := s.endingGap(r); isCutShort {
		r.Completeness, r.Evidence, r.Gaps = Incomplete, nil, slices.Insert(r.Gaps, 0, ending)
	}
	if len(r.Gaps) > maxGaps {
		r.Notes = append(r.Notes, fmt.Sprintf("only %d of its %s gaps are listed", maxGaps, english.Number(len(r.Gaps))))
		r.Gaps = r.Gaps[:maxGaps]
	}
	s.explain(r, verdict.Objections)
	r.Estimate = s.estimateOf(r, verdict)
	if r.Completeness == Proven {
		r.Stop = Complete
	}
}

// explain adds the assumptions of an estimate, and the doubts that stand in the way of one.
func (s *Session) explain(r *Report, objections []proof.Objection) {
	const maxTold = 10
	l := s.site.Ledger
	if l.Cap() > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the site shows at most %d matches of a query", l.Cap()))
	}
	if l.RefusesTooMany() {
		r.Notes = append(r.Notes, "the site shows nothing for a query with too many matches")
	}
	var doubts []string
	for _, o := range objections {
		told := &doubts
		switch word := o.Reason.Allows(); {
		case word == proof.Estimated && r.Completeness == Estimated:
			told = &r.Assumptions
		case word != proof.Unknown || r.Stop != Exhausted || r.Records == 0:
			continue
		}
		if text := o.Explain(s.site.Space); len(*told) < maxTold && !slices.Contains(*told, text) {
			*told = append(*told, text)
		}
	}
	r.Notes = append(r.Notes, doubts...)
}

func (s *Session) estimateOf(r *Report, verdict proof.Verdict) Estimate {
	found, running := r.Records, r.Estimate
	isSampled := slices.ContainsFunc(verdict.Objections, func(o proof.Objection) bool { return o.Reason == proof.Sampled })
	switch {
	case r.Completeness == Unknown:
		return Estimate{}
	case r.Completeness == Incomplete && s.site.Size >= max(found, 1):
		return running
	case isSampled: // the running estimate allows for words that lean to known records
		total := max(found, running.Total)
		return Estimate{Total: total, Low: found, High: max(total, running.High, verdict.Most)}
	case r.Completeness == Incomplete:
		return Estimate{}
	}
	return Estimate{Total: found, Low: found, High: verdict.Most}
}

// gapsOf are the objections that show a loss.
func (s *Session) gapsOf(objections []proof.Objection) (gaps []Gap) {
	for _, o := range objections {
		cause, isLoss := lossCauses[o.Reason]
		if !isLoss {
			continue
		}
		gap := Gap{Query: formmodel.Query(s.site.Space.Query(o.Region)), Page: 1, Cause: cause, Read: o.Found}
		if a := o.Answer; a != nil {
			gap.Page, gap.Stated, gap.Detail = max(a.Pages, 1), a.Total, a.Detail
			switch {
			case o.Reason == proof.UnreadList:
				gap.Page, gap.Stated, gap.Detail = 1, o.Found+a.Unread, "the answer has a further list, which was not read whole"
			case o.Reason == proof.Short && a.Expected() > max(o.Found, a.Total):
				gap.Stated, gap.Detail = a.Expected(), "its records move between its pages"
			}
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// endingGap is what the way in which a session ended leaves missing.
func (s *Session) endingGap(r *Report) (_ Gap, ok bool) {
	cause, ok := stopCauses[r.Stop]
	if r.Stop == Failing && s.sender.dead > 0 {
		cause = GapOutage
	}
	return Gap{Cause: cause, Stated: s.site.Ledger.LeastTotal(), Read: r.Records, Detail: cmp.Or(s.sender.lastFailure, probenotes.Explain(r.Stop))}, ok
}
