package incremental

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Form is what a night needs of the crawl.
type Form struct {
	ID      string
	Model   *formmodel.Form
	Site    store.DurableSite
	Journal *replay.Journal
	Live    replay.Live
	replay.Refresher
	// IsWithdrawn reports whether a record's own page says that it is no more.
	IsWithdrawn func(ctx context.Context, id string) (bool, error)

	Now     time.Time
	Recheck time.Duration
	// ReadsMore says that a record is more than its row: it has its own page read, or documents.
	ReadsMore bool
	// Varies says that the job itself chooses other queries from night to night, so that no tree stands for them.
	Varies bool
}

// Night is one incremental run on one form. It is not safe for concurrent use.
type Night struct {
	form     Form
	past     *Past
	schedule schedule
	roots    []*node // nil if the stored tree does not list every record
	walk     *walk   // nil unless the counts are being compared
}

// Begin returns a night that has chosen the records which are due.
func Begin(ctx context.Context, form Form, past *Past) (*Night, error) {
	begun, err := form.Site.Recall(ctx, form.ID, begunKey)
	if err == nil {
		err = form.Journal.BeginWalk(ctx, form.Refresher)
	}
	if err != nil {
		return nil, err
	}
	if begun == nil {
		begun = &store.Entry{Form: form.ID, Key: begunKey, At: form.Now}
		form.Live.Write(*begun)
	}
	n := &Night{form: form, past: past, schedule: newSchedule(begun.At, form.Recheck)}
	n.keepStanding(standing{Word: probe.Incomplete}) // until it has ended
	listed := make([]number, len(past.records.all))
	for i := range listed {
		listed[i] = number(i) //nolint:gosec // it is one already
	}
	if roots, ok := past.roots(); ok {
		n.roots = roots
		listed, _ = recordsIn(roots...) // so that those which are due together share their pages
	}
	n.schedule.markDue(&past.records, listed)
	return n, nil
}

// Wants reports whether a listed record is to be read in full: it is new, its row has changed, or it is due.
func (n *Night) Wants(row response.Record) bool {
	number, ok := n.past.records.find(row.ID)
	return !ok || n.wants(&n.past.records.all[number], replay.RowHash(row))
}

func (n *Night) wants(r *record, row uint32) bool {
	return !n.form.ReadsMore || r.isDue || r.row != row
}

// Watch returns a target whose answers the night sees.
func (n *Night) Watch(target probe.Target) probe.Target {
	live := target.Ask
	ask := func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		a, err := live(ctx, q)
		for _, row := range a.Records {
			number := n.past.records.add(row.ID)
			if r := &n.past.records.all[number]; !r.isSeen() { // the first reading of a run is the one that is stored
				r.seenRow = replay.RowHash(row)
			}
		}
		return a, err
	}
	target.Ask = ask
	if w := n.walk; w != nil {
		w.live = ask
		target.Ask = func(ctx context.Context, q probe.Question) (probe.Answer, error) { return w.send(ctx, q, true) }
	}
	return target
}

// Run finds the form's changes, and leaves in its journal what the next night needs.
func (n *Night) Run(ctx context.Context) (probe.Report, error) {
	report, err := n.compare(ctx)
	why, isUnexplained := errors.AsType[unexplained](err)
	if !isUnexplained {
		return report, err
	}
	n.walk = nil
	n.form.Journal.LeaveWalk()
	spent := report
	if report, err = n.form.Journal.Refresh(ctx, n.form.Refresher); err != nil {
		return report, err
	}
	report.Queries, report.Requests = report.Queries+spent.Queries, report.Requests+spent.Requests
	report.Notes = append(report.Notes, "every answer was read again, since "+string(why))
	var listed []number
	for i := range n.past.records.all {
		// After a failure, the records that did not come keep their readings for the night that finds them.
		if n.past.records.all[i].isSeen() || store.WorthRetrying(report) {
			listed = append(listed, number(i)) //nolint:gosec // it is one already
		}
	}
	oldest, err := n.keepReadings(ctx, listed, standingOf(report, report.Records, n.schedule.now))
	return n.assuming(report, oldest), err
}

// compare walks the stored tree. It returns an [unexplained] if that cannot be done, or has not been enough.
func (n *Night) compare(ctx context.Context) (probe.Report, error) {
	roots, err := n.usableRoots(ctx)
	if err != nil {
		return probe.Report{}, err
	}
	before, _ := recordsIn(roots...)
	const day = 24 * 60
	w := &walk{
		records: &n.past.records, schedule: n.schedule, roots: roots, cap: n.past.tree.Cap, readsMore: n.form.ReadsMore,
		today: certificate.DayOf(n.form.Now), lastDay: certificate.DayOf(n.past.At.In(n.form.Now.Location())),
		shift: math.Mod(float64(n.schedule.now/day)*math.Phi, 1),
	}
	eachLeaf(roots, func(leaf *node) { w.longest = max(w.longest, len(leaf.listed)) })
	n.walk = w
	var report probe.Report
	if err := n.runSession(ctx, w, &report); err != nil {
		return report, err
	}
	gone, err := n.gone(ctx, before, &report)
	if err != nil {
		return report, err
	}
	return n.conclude(ctx, report, gone)
}

// runSession runs a strategy that works through the walk. Its report takes the place of the last, with the costs of both.
func (n *Night) runSession(ctx context.Context, strategy probe.Strategy, report *probe.Report) error {
	w := n.walk
	next, err := n.form.Run(certificate.WithRanges(ctx, &w.ranges), strategy)
	next.Queries, next.Requests = next.Queries+report.Queries, next.Requests+report.Requests+w.jumps
	*report, w.jumps = next, 0
	return err
}

// usableRoots returns the stored tree, or why it cannot be gone by.
func (n *Night) usableRoots(ctx context.Context) ([]*node, error) {
	p := n.past
	switch {
	case n.form.Varies:
		return nil, unexplained("the job's own queries change from night to night")
	case p.isDoubted:
		return nil, unexplained("the last run's changes were not kept")
	case p.standing.Word == probe.Incomplete:
		return nil, unexplained("the last such reading had gaps")
	case p.tree != nil && p.tree.Choices != 0 && p.tree.Choices != ChoicesOf(n.form.Model, p.tree):
		return nil, unexplained("the form offers other choices")
	}
	const lookupSize = 500
	for ids := range slices.Chunk(p.missing, lookupSize) {
		stored, err := n.form.Changes.Stored(ctx, ids)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(ids, func(id string) bool { return stored[id] != nil }) {
			return nil, unexplained("the last run could not tell whether some records are gone")
		}
	}
	if n.roots == nil {
		return nil, unexplained("no set of whole answers lists all the records")
	}
	if n.schedule.isOverdue(p.standing.Listed) && slices.ContainsFunc(n.roots, (*node).mayHideGrowth) {
		return nil, unexplained("no total shows whether the site has grown beyond what its queries cover")
	}
	return n.roots, nil
}

// ChoicesOf is a hash of a form's fields, and of those of their options on which a tree depends.
func ChoicesOf(form *formmodel.Form, tree *certificate.Tree) uint64 {
	var text strings.Builder
	for _, field := range form.Fields {
		if field.Type == "hidden" {
			continue
		}
		text.WriteString("\n" + field.Name)
		if hasAll := slices.ContainsFunc(field.Options, func(o formmodel.Option) bool { return o.Any }); hasAll && !isSetIn(tree.Roots, field.Name) {
			continue // every query leaves it open, so a new option's records come anyway
		}
		for _, option := range field.Options {
			text.WriteString("\x00" + option.Value)
		}
	}
	hash := fnv.New64a()
	hash.Write([]byte(text.String()))
	return hash.Sum64()
}

func isSetIn(regions []certificate.Region, name string) bool {
	return slices.ContainsFunc(regions, func(r certificate.Region) bool {
		return len(r.Query[name]) > 0 || slices.ContainsFunc(r.Cuts, func(c certificate.Cut) bool { return isSetIn(c.Parts, name) })
	})
}

// conclude reports a night on which the counts have explained everything.
func (n *Night) conclude(ctx context.Context, session probe.Report, gone []string) (probe.Report, error) {
	w, next := n.walk, n.past.standing
	listed, have := recordsIn(w.roots...)
	if err := n.keepListings(ctx, have, gone); err != nil {
		return session, err
	}
	oldest, err := n.keepReadings(ctx, listed, next)
	if err != nil {
		return session, err
	}
	n.form.Journal.FinishWalk()
	n.form.Changes.NoteLoss(gone, gone)

	records := len(listed)
	report := probe.Report{
		Queries: session.Queries, Requests: session.Requests, Records: records, Curve: session.Curve, Stop: probe.Exhausted,
		Completeness: next.Word, Assumptions: next.Assumptions, Estimate: probe.Estimate{Total: records, Low: records, High: records + next.Surplus},
	}
	if next.Word == probe.Unknown {
		report.Estimate = probe.Estimate{}
	}
	if w.lacksCounts {
		report.Notes = append(report.Notes, "some answers were read whole, since they have neither a count nor an order to go by")
	}
	gaps := w.gaps
	if session.Stop != probe.Exhausted && session.Stop != probe.Complete { // the site has ended the session
		report.Stop = session.Stop
		gaps = append(gaps, session.Gaps[:min(1, len(session.Gaps))]...)
	}
	if len(gaps) > 0 || report.Stop != probe.Exhausted {
		const maxGaps = 100
		return store.Lowered(report, gaps[:min(len(gaps), maxGaps)]...), nil
	}
	return n.assuming(report, oldest), nil
}

// assuming lowers a report to what a night can claim, and says how old its oldest reading is.
func (n *Night) assuming(report probe.Report, oldest minute) probe.Report {
	if report.Completeness != probe.Proven && report.Completeness != probe.Estimated {
		return report
	}
	age := "less than a day"
	if days := int(n.schedule.age(oldest) / (24 * 60)); days > 0 {
		age = english.Count(days, "day")
	}
	report.Completeness, report.Evidence, report.Stop = probe.Estimated, nil, probe.Exhausted
	report.Assumptions = append(slices.Clip(report.Assumptions),
		fmt.Sprintf("%s The oldest reading of a record is %s old.", replay.UnreadAssumption, age))
	return report
}
