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

// Form is what a run needs of the crawl.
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
	// Varies says that the job itself chooses other queries from run to run, so that no tree stands for them.
	Varies bool
}

// Update is one incremental run on one form. It is not safe for concurrent use.
type Update struct {
	form     Form
	past     *Past
	schedule schedule
	roots    []*node // nil if the stored tree does not list every record
	walk     *walk   // nil unless the counts are being compared
}

// Begin returns an update that has chosen the records which are due.
func Begin(ctx context.Context, form Form, past *Past) (*Update, error) {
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
	u := &Update{form: form, past: past, schedule: newSchedule(begun.At, form.Recheck)}
	u.keepStanding(standing{Word: probe.Incomplete}) // until it has ended
	listed := make([]number, len(past.records.all))
	for i := range listed {
		listed[i] = number(i) //nolint:gosec // it is one already
	}
	if roots, ok := past.roots(); ok {
		u.roots = roots
		listed, _ = recordsIn(roots...) // so that those which are due together share their pages
	}
	u.schedule.markDue(&past.records, listed)
	return u, nil
}

// Wants reports whether a listed record is to be read in full: it is new, its row has changed, or it is due.
func (u *Update) Wants(row response.Record) bool {
	number, ok := u.past.records.find(row.ID)
	return !ok || u.wants(&u.past.records.all[number], replay.RowHash(row))
}

func (u *Update) wants(r *record, row uint32) bool {
	return !u.form.ReadsMore || r.isDue || r.row != row
}

// Watch returns a target whose answers the update sees.
func (u *Update) Watch(target probe.Target) probe.Target {
	live := target.Ask
	ask := func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		a, err := live(ctx, q)
		for _, row := range a.Records {
			number := u.past.records.add(row.ID)
			if r := &u.past.records.all[number]; !r.isSeen() { // the first reading of a run is the one that is stored
				r.seenRow = replay.RowHash(row)
			}
		}
		return a, err
	}
	target.Ask = ask
	if w := u.walk; w != nil {
		w.live = ask
		target.Ask = func(ctx context.Context, q probe.Question) (probe.Answer, error) { return w.send(ctx, q, true) }
	}
	return target
}

// Run finds the form's changes, and leaves in its journal what the next run needs.
func (u *Update) Run(ctx context.Context) (probe.Report, error) {
	report, err := u.compare(ctx)
	why, isUnexplained := errors.AsType[unexplained](err)
	if !isUnexplained {
		return report, err
	}
	u.walk = nil
	u.form.Journal.LeaveWalk()
	spent := report
	if report, err = u.form.Journal.Refresh(ctx, u.form.Refresher); err != nil {
		return report, err
	}
	report.Queries, report.Requests = report.Queries+spent.Queries, report.Requests+spent.Requests
	report.Notes = append(report.Notes, "every answer was read again, since "+string(why))
	var listed []number
	for i := range u.past.records.all {
		// After a failure, the records that did not come keep their readings for the run that finds them.
		if u.past.records.all[i].isSeen() || store.WorthRetrying(report) {
			listed = append(listed, number(i)) //nolint:gosec // it is one already
		}
	}
	oldest, err := u.keepReadings(ctx, listed, standingOf(report, report.Records, u.schedule.now))
	return u.assuming(report, oldest), err
}

// compare walks the stored tree. It returns an [unexplained] if that cannot be done, or has not been enough.
func (u *Update) compare(ctx context.Context) (probe.Report, error) {
	roots, err := u.usableRoots(ctx)
	if err != nil {
		return probe.Report{}, err
	}
	before, _ := recordsIn(roots...)
	w := &walk{
		records: &u.past.records, schedule: u.schedule, roots: roots, cap: u.past.tree.Cap, readsMore: u.form.ReadsMore,
		today: certificate.DayOf(u.form.Now), lastDay: certificate.DayOf(u.past.At.In(u.form.Now.Location())),
		// Multiples of the golden ratio spread evenly between 0 and 1, however many days are taken.
		shift: math.Mod(float64(u.schedule.now/minutesADay)*math.Phi, 1),
	}
	eachLeaf(roots, func(leaf *node) { w.longest = max(w.longest, len(leaf.listed)) })
	u.walk = w
	var report probe.Report
	if err := u.runSession(ctx, w, &report); err != nil {
		return report, err
	}
	gone, err := u.gone(ctx, before, &report)
	if err != nil {
		return report, err
	}
	return u.conclude(ctx, report, gone)
}

// runSession runs a strategy that works through the walk. Its report takes the place of the last, with the costs of both.
func (u *Update) runSession(ctx context.Context, strategy probe.Strategy, report *probe.Report) error {
	w := u.walk
	next, err := u.form.Run(certificate.WithRanges(ctx, &w.ranges), strategy)
	next.Queries, next.Requests = next.Queries+report.Queries, next.Requests+report.Requests+w.jumps
	*report, w.jumps = next, 0
	return err
}

// usableRoots returns the stored tree, or why it cannot be gone by.
func (u *Update) usableRoots(ctx context.Context) ([]*node, error) {
	p := u.past
	switch {
	case u.form.Varies:
		return nil, unexplained("the job's own queries change from run to run")
	case p.isDoubted:
		return nil, unexplained("the last run's changes were not kept")
	case p.hasAdded:
		return nil, errAddedRecords
	case p.standing.Word == probe.Incomplete:
		return nil, unexplained("the last such reading had gaps")
	case p.tree != nil && p.tree.Choices != 0 && p.tree.Choices != ChoicesOf(u.form.Model, p.tree):
		return nil, unexplained("the form offers other choices")
	}
	const lookupSize = 500
	for ids := range slices.Chunk(p.missing, lookupSize) {
		stored, err := u.form.Changes.Stored(ctx, ids)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(ids, func(id string) bool { return stored[id] != nil }) {
			return nil, unexplained("the last run could not tell whether some records are gone")
		}
	}
	if u.roots == nil {
		return nil, unexplained("no set of whole answers lists all the records")
	}
	if u.schedule.isOverdue(p.standing.Listed) && slices.ContainsFunc(u.roots, (*node).mayHideGrowth) {
		return nil, unexplained("no total shows whether the site has grown beyond what its queries cover")
	}
	return u.roots, nil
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

// conclude reports a run in which the counts have explained everything.
func (u *Update) conclude(ctx context.Context, session probe.Report, gone []string) (probe.Report, error) {
	w, next := u.walk, u.past.standing
	listed, have := recordsIn(w.roots...)
	if err := u.keepListings(ctx, have, gone); err != nil {
		return session, err
	}
	oldest, err := u.keepReadings(ctx, listed, next)
	if err != nil {
		return session, err
	}
	u.form.Journal.FinishWalk()
	u.form.Changes.NoteLoss(gone, gone)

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
	return u.assuming(report, oldest), nil
}

// assuming lowers a report to what an incremental run can claim, and says how old its oldest reading is.
func (u *Update) assuming(report probe.Report, oldest minute) probe.Report {
	if report.Completeness != probe.Proven && report.Completeness != probe.Estimated {
		return report
	}
	age := "less than a day"
	if days := int(u.schedule.age(oldest) / minutesADay); days > 0 {
		age = english.Count(days, "day")
	}
	report.Completeness, report.Evidence, report.Stop = probe.Estimated, nil, probe.Exhausted
	report.Assumptions = append(slices.Clip(report.Assumptions),
		fmt.Sprintf("%s The oldest reading of a record is %s old.", replay.UnreadAssumption, age))
	return report
}
