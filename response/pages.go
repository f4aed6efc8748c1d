package response

import (
	"cmp"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// This file settles how an answer goes on: its next page, its total and any cap. Package paging finds the candidates.
// Here they are checked against each other, since a crawl's claim to be complete rests on them.

// readPaging sets the total, the cap and the way on, each checked against the others.
func readPaging(a *answer, out *Judgement) {
	rows := len(a.list.Items)
	controls := a.controls()
	scripted, unusable := chooseNext(a, out, controls)

	totals := newTotalReader(a)
	count := totals.statedCount(listing{rows: rows, lastPage: controls.LastPage(), goesOn: out.Next != nil || scripted})
	reached := count.Total > 0 && !count.Approximate && max(count.Last, rows) >= count.Total
	out.Stuck = scripted && out.Next == nil && !reached
	isRunning := reached && isRunningCount(a, count, out.Next != nil)
	if count.Total > 0 && !isRunning {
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

	endsEarly := !reached && !out.Stuck
	switch {
	case out.Next != nil && count.Cap <= rows: // With a next page, "the first 20" are only the first page.
	case count.Cap > 0:
		out.Cap = count.Cap
	case a.Page <= 1 && endsEarly && a.states(lang.CutShort) != nil:
		out.Cap = rows
	}

	// An exact total or a cap says by itself whether records are left.
	isAccountedFor := out.Total > 0 && !out.Approximate || out.Cap > 0
	if hasUnexplainedButton(a, controls, out.Next != nil) && out.Next == nil && !isAccountedFor {
		out.Stuck = true
	}
	// Where the other pages have the link "Next", a last page often has the bare word. That is a fault only on a
	// first page that has fewer rows than its total.
	isShort := a.Page <= 1 && out.Total > rows && out.Cap == 0
	isPlainEnd := unusable.IsBare && !isShort
	if unusable.Fault != "" && !reached && !isPlainEnd {
		out.Stuck, out.Reason = true, unusable.Fault
	}
}

// isRunningCount reports whether a total that the rows have reached only counts what is shown, as "20 results"
// does above each page of 20.
func isRunningCount(a *answer, count paging.Count, hasNext bool) bool {
	rows := len(a.list.Items)
	if hasNext && isFullPage(rows) {
		return true
	}
	// On a later page, a true total would include the earlier pages' rows.
	return a.Page > 1 && count.Last == 0 && count.Total <= rows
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
func isFullPage(rows int) bool {
	fillsGrid := rows >= 12 && (rows%4 == 0 || rows%6 == 0) // as 12, 16, 18 and 24 do
	return rows%5 == 0 || fillsGrid
}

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
