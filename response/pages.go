package response

import (
	"cmp"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// readPaging sets the total, the cap and the way on, each checked against the others.
func readPaging(a *answer, out *Judgement) {
	rows := len(a.list.Items)
	controls := a.controls()
	scripted, unusable := chooseNext(a, out, controls)

	totals := newTotalReader(a)
	count := totals.statedCount(listing{rows: rows, lastPage: controls.LastPage(), goesOn: out.Next != nil || scripted})
	reached := count.Total > 0 && !count.Approximate && max(count.Last, rows) >= count.Total
	out.Stuck = scripted && out.Next == nil && !reached
	// A figure that only counts what has been shown, while there is more, is a running count.
	running := reached && (out.Next != nil && isFullPage(rows) || a.Page > 1 && count.Last == 0 && count.Total <= rows)
	if count.Total > 0 && !running {
		out.Total, out.Approximate = count.Total, count.Approximate
	}
	if out.Total == 0 {
		out.Total = cmp.Or(controls.Total(), totals.countedThings(rows, controls.LastPage(), out.Next != nil || out.Stuck))
	}
	if out.Next != nil || out.Stuck {
		out.Larger = controls.Larger(rows, out.Total)
		if a.Memory != nil {
			a.Memory.size.learn(rows)
		}
	}

	switch {
	case out.Next != nil && count.Cap <= rows: // "the first 20" are only the first page
	case count.Cap > 0:
		out.Cap = count.Cap
	case a.Page <= 1 && !reached && !out.Stuck && a.states(lang.CutShort) != nil:
		out.Cap = rows
	}

	// An exact total or a cap says by itself whether records are left.
	isAccountedFor := out.Total > 0 && !out.Approximate || out.Cap > 0
	if hasUnexplainedButton(a, controls, out.Next != nil) && out.Next == nil && !isAccountedFor {
		out.Stuck = true
	}
	// A last page often has the bare word where the others have the link.
	isShort := a.Page <= 1 && out.Total > rows && out.Cap == 0
	if unusable.Fault != "" && !reached && (!unusable.IsBare || isShort) {
		out.Stuck, out.Reason = true, unusable.Fault
	}
}

// chooseNext sets the request for the following page. scripted says that a control leads on by a script, and
// unusable is the control that the caller has named, if it gives no request.
func chooseNext(a *answer, out *Judgement, controls *paging.Pager) (scripted bool, unusable paging.Candidate) {
	for _, c := range nextCandidates(a, controls) {
		chosen := out.Next == nil && c.Request != nil
		if chosen {
			out.Next = c.Request
		}
		scripted = scripted || c.Scripted
		if c.Fault != "" {
			unusable = c
		}
		explain(a.Exchange, handoff.Finding{Subject: "next", Candidate: c.Label, Score: c.Score, Chosen: chosen, Signals: c.Signals})
	}
	if out.Next == nil && a.rules.next == nil {
		out.Next = paging.NextInHeader(a.URL, a.Header)
	}
	return scripted, unusable
}

// isFullPage reports whether a site might have chosen so many rows as the size of its pages.
func isFullPage(rows int) bool { return rows%5 == 0 || rows >= 12 && (rows%4 == 0 || rows%6 == 0) }

// nextCandidates are the controls that may lead on: the one that the caller's selector picks, if there is one.
func nextCandidates(a *answer, controls *paging.Pager) []paging.Candidate {
	if a.rules.next == nil {
		return controls.Candidates()
	}
	if n := firstMatch(a.rules.next, a.page.Nodes); n != nil {
		return []paging.Candidate{controls.Named(n)}
	}
	return nil
}
