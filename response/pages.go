package response

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// readPaging sets the total, the cap and the way on, each checked against the others.
func (a *answer) readPaging(out *Judgement) {
	rows := len(a.list.Items)
	controls := a.controls()
	scripted, unusable := a.chooseNext(out, controls)

	count := a.statedCount(listing{rows: rows, lastPage: controls.LastPage(), goesOn: out.Next != nil || scripted})
	reached := count.Total > 0 && !count.Approximate && max(count.Last, rows) >= count.Total
	out.Stuck = scripted && out.Next == nil && !reached
	// A figure that only counts what has been shown, while there is more, is a running count.
	running := reached && (out.Next != nil && isFullPage(rows) || a.Page > 1 && count.Last == 0 && count.Total <= rows)
	if count.Total > 0 && !running {
		out.Total, out.Approximate = count.Total, count.Approximate
	}
	if out.Total == 0 {
		out.Total = cmp.Or(controls.Total(), a.countedThings(rows, controls.LastPage(), out.Next != nil || out.Stuck))
	}
	if out.Next != nil || out.Stuck {
		out.Larger = controls.Larger(rows, out.Total)
		a.Memory.learnPageSize(rows)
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
	if a.hasUnexplainedButton(controls, out.Next != nil) && out.Next == nil && !isAccountedFor {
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
func (a *answer) chooseNext(out *Judgement, controls *paging.Pager) (scripted bool, unusable paging.Candidate) {
	for _, c := range a.nextCandidates(controls) {
		chosen := out.Next == nil && c.Request != nil
		if chosen {
			out.Next = c.Request
		}
		scripted = scripted || c.Scripted
		if c.Fault != "" {
			unusable = c
		}
		a.explain(handoff.Finding{Subject: "next", Candidate: c.Label, Score: c.Score, Chosen: chosen, Signals: c.Signals})
	}
	if out.Next == nil && a.rules.next == nil {
		out.Next = paging.NextInHeader(a.URL, a.Header)
	}
	return scripted, unusable
}

func (a *answer) controls() *paging.Pager {
	return paging.Read(a.page, paging.Answer{
		Form: a.Form, Query: a.Query, Request: a.Request, Page: a.Page,
		First: a.list.Items[0].First, Last: a.list.Items[len(a.list.Items)-1].Last, InRecord: a.inRecord,
		RecordLink: a.list.Items[0].Link,
	})
}

// isFullPage reports whether a site might have chosen so many rows as the size of its pages.
func isFullPage(rows int) bool { return rows%5 == 0 || rows >= 12 && (rows%4 == 0 || rows%6 == 0) }

// statedCount is the page's count, or else a number that the rows bear out: that of a bare "20 of 331", the one
// beside a range, or the one that has been the total of other answers.
func (a *answer) statedCount(l listing) paging.Count {
	count, rows := a.count, l.rows
	i := slices.IndexFunc(a.notices, func(n notice) bool { return n.count.Bare && n.count.Shown == rows && rows > max(a.Page, 2) })
	if i >= 0 && count.Total == 0 {
		count.Total, count.Shown = a.notices[i].count.Total, rows
	}
	if count.Total > 0 {
		return count
	}
	found := a.rangeCount(l)
	if learned := a.learnedTotal(l); learned.Value > 0 {
		found.Total, found.Approximate = learned.Value, learned.IsBound
	}
	found.Cap = count.Cap
	return found
}

// countedThings is a total by any name, such as "502 Opinions", or 0. It stands before the records.
// It must agree with the number of pages, or else be their heading or a line with nothing else.
func (a *answer) countedThings(rows, pages int, goesOn bool) int {
	const gap = 80 // bytes between a heading and its list
	start := a.list.Items[0].First.From
	for _, n := range a.notices {
		if !goesOn || n.end > start+1 || start-n.end > 4*gap || n.node.Zone&outline.Chrome != 0 || n.count.Weight > 0 || n.count.Cap > 0 {
			continue
		}
		for _, total := range paging.Things(n.words) {
			fitsPages := listing{rows: rows, lastPage: pages}.fitsPager(total)
			isYear := 1900 <= total && total <= 2100 && strings.Contains(n.text, strconv.Itoa(total))
			standsAlone := n.node.Zone&outline.Title != 0 || len(n.words.Words) == 2
			heads := standsAlone && start-n.end <= gap && n.text[0] >= '1' && n.text[0] <= '9' && total > max(pages-1, 1)*rows
			if !isYear && (fitsPages || heads) {
				return total
			}
		}
	}
	return 0
}
