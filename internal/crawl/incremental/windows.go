package incremental

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
)

// errRefused says that the site takes no such window, as many take none after today.
var errRefused = errors.New("the site has refused a window")

// windows is the work on a cut by a range. Neighbouring windows can be asked for as one, so the site's counts
// lead to a change by halving. Dates also grow: the latest window may end before today, or fill up.
type windows struct {
	*walk
	whole *node
	*cut
}

func (w windows) visit(ctx context.Context, whole *count, probes int) error {
	axis, ok := w.ranges(w.by, w.layout)
	if !ok {
		return unexplained("the form no longer has the range that it was cut by")
	}
	if w.isByDates() && !w.readsAll { // the walk before has done so
		w.extend(axis)
	}
	if whole == nil {
		var err error
		if whole, err = w.countAsOne(ctx, axis); err != nil {
			return err
		}
	}
	parts := slices.Clone(w.parts) // the list may grow or shrink as they are visited
	for i, part := range slices.Backward(parts) {
		// With no count of the whole, new records can only be looked for where they mostly come: among the latest
		// dates. Fewer of the others are probed, since each then costs several pages.
		isLikely := !w.isByDates() || part.span.To >= w.lastDay-1 || isProbed(i, len(parts), probes/2, w.shift)
		if whole == nil && isLikely || w.isDue(part) {
			if err := w.visitWindow(ctx, axis, part); err != nil {
				return err
			}
		}
	}
	if len(w.parts) == 0 {
		return unexplained("the site has refused every window")
	}
	if whole == nil || probes == 0 && whole.isMetBy(w.whole.surplus, w.whole) {
		return nil
	}
	if err := w.bisect(ctx, axis, slices.Clone(w.parts), max(probes, 2)); err != nil {
		return err
	}
	// A record that has moved between two windows of one group leaves that group's count as it was.
	for _, part := range slices.Backward(slices.Clone(w.parts)) {
		if part.isVisited {
			continue
		}
		if whole.isMetBy(w.whole.surplus, w.whole) {
			break
		}
		if err := w.visitWindow(ctx, axis, part); err != nil {
			return err
		}
	}
	return nil
}

// countAsOne asks for all the windows at once, where their whole was never asked for, as with a recipe's dates.
// It returns nil unless the site's total is near enough to the known records to be a count of them.
func (w windows) countAsOne(ctx context.Context, axis certificate.Range) (*count, error) {
	statesTotals := slices.ContainsFunc(w.parts, func(part *node) bool { return part.isCounted })
	addsUp := !slices.ContainsFunc(w.parts, func(part *node) bool { return part.surplus != 0 })
	if len(w.parts) < 2 || !statesTotals || !addsUp {
		return nil, nil //nolint:nilnil // a region need not have a count
	}
	gaps := len(w.gaps)
	counted, err := w.count(ctx, w.merged(axis, w.parts))
	w.gaps = w.gaps[:gaps] // a site need not take so wide a window
	if listed, _ := recordsIn(w.parts...); counted == nil || 10*counted.total < 9*len(listed) {
		return nil, err
	}
	return counted, err
}

// merged is one window for some neighbouring ones.
func (w windows) merged(axis certificate.Range, parts []*node) *node {
	first, last := parts[0].span, parts[len(parts)-1].span
	return w.window(axis, certificate.Span{From: first.From, To: last.To, FromIsOpen: first.FromIsOpen, ToIsOpen: last.ToIsOpen})
}

// bisect compares some groups of windows with the site's counts, and goes into those that differ.
func (w windows) bisect(ctx context.Context, axis certificate.Range, parts []*node, groups int) error {
	for group := range slices.Chunk(parts, (len(parts)+groups-1)/groups) {
		open := slices.DeleteFunc(slices.Clone(group), func(part *node) bool { return part.isVisited })
		if len(open) > 1 {
			merged := w.merged(axis, group)
			counted, err := w.count(ctx, merged)
			switch {
			case err != nil:
				return err
			case merged.hasFailed:
				w.whole.hasFailed = true
			case counted == nil || !counted.isMetBy(0, w.within(merged.span)...):
				err = w.bisect(ctx, axis, group, 2)
			}
			if err != nil {
				return err
			}
		} else if len(open) == 1 {
			if err := w.visitWindow(ctx, axis, open[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// within are the parts that lie in a span.
func (w windows) within(span *certificate.Span) []*node {
	return slices.DeleteFunc(slices.Clone(w.parts), func(part *node) bool { return part.span.From < span.From || part.span.To > span.To })
}

// window is a new leaf for a span of the whole.
func (w windows) window(axis certificate.Range, span certificate.Span) *node {
	query := formmodel.Query{}
	maps.Copy(query, w.whole.query)
	// An end that is left open is the whole's own, if that has one.
	maps.Copy(query, axis.Write(span))
	return &node{query: query, span: &span, by: w.by}
}

// visitWindow visits a part. One that has grown too full makes way for its halves.
func (w windows) visitWindow(ctx context.Context, axis certificate.Range, part *node) error {
	err := w.walk.visit(ctx, part, 0)
	at := slices.Index(w.parts, part)
	if errors.Is(err, errRefused) && part.span.To >= w.today {
		return w.upToToday(ctx, axis, at)
	}
	if errors.Is(err, errRefused) {
		return unexplained(err.Error())
	}
	if !errors.Is(err, errOverflows) {
		return err
	}
	halves := w.halves(axis, *part.span)
	if halves == nil {
		return unexplained(err.Error())
	}
	w.parts = slices.Replace(w.parts, at, at+1, halves...)
	for _, half := range halves {
		half.isApproximate, half.hasShrunk = true, true // it lists nothing yet, but is not known to be empty
		if err := w.visitWindow(ctx, axis, half); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(w.within(part.span), func(half *node) bool { return half.hasFailed }) {
		return unexplained("a window failed while it was being cut") // its old records are in neither half
	}
	if listed, _ := recordsIn(w.within(part.span)...); len(listed) < w.cap {
		return unexplained("the halves of a full window have too few records")
	}
	return nil
}

// upToToday takes the future out of an empty window that the site has refused.
func (w windows) upToToday(ctx context.Context, axis certificate.Range, at int) error {
	span := *w.parts[at].span
	if span.From > w.today || span.To == w.today {
		w.parts = slices.Delete(w.parts, at, at+1)
		return nil
	}
	span.To, span.ToIsOpen = w.today, false
	w.parts[at] = w.window(axis, span)
	return w.visitWindow(ctx, axis, w.parts[at])
}

// halves share their middle, since a site may leave a window's end out. They are nil if the span cannot be cut.
func (w windows) halves(axis certificate.Range, span certificate.Span) []*node {
	end := span.To
	if w.isByDates() && span.From <= w.today && w.today+1 < end {
		end = w.today + 2 // few records are dated later, however far the window reaches
	}
	middle := span.From + (end-span.From)/2/axis.Step*axis.Step
	low, high := span, span
	low.To, low.ToIsOpen = middle, false
	high.From, high.FromIsOpen = middle, false
	// Two days have no middle. A site that leaves an end out shows nothing for one day, which a known cap gives away.
	if isTwoDays := w.isByDates() && span.To == span.From+1; isTwoDays && w.cap > 0 {
		high.From = span.To
	} else if middle <= span.From {
		return nil
	}
	return []*node{w.window(axis, low), w.window(axis, high)}
}

// extend has closed windows of dates reach as far past today as they reached past the day of the last run, or to a recipe's last day.
func (w windows) extend(axis certificate.Range) {
	latest, stride := w.parts[len(w.parts)-1], int64(0)
	// Windows that cut a wider window of the same dates must end where that does.
	fillsWhole := w.whole.span != nil && w.whole.by == w.by && latest.span.To >= w.whole.span.To
	if latest.span.ToIsOpen || fillsWhole {
		return
	}
	for _, part := range w.parts {
		stride = max(stride, part.span.To-part.span.From)
	}
	goal := min(axis.Last, max(latest.span.To+w.today-w.lastDay, w.today))
	if axis.IsStated {
		goal, stride = axis.Last, axis.Stride
	}
	span := *latest.span
	hasRoom := latest.isLeaf() && span.To-span.From < stride
	// A window that reaches past today and has records is left, since to widen it would mean reading it in every run.
	isCheapToWiden := span.To <= w.today || len(latest.listed) == 0
	if hasRoom && span.To < goal && isCheapToWiden {
		span.To = min(span.From+stride, goal)
		latest.query, latest.span, latest.checked = w.window(axis, span).query, &span, 0
	}
	for to := latest.span.To; to < goal; {
		from := to
		if stride == 0 || axis.IsStated { // each window holds both of its ends
			from++
		}
		to = min(from+stride, goal)
		w.parts = append(w.parts, w.window(axis, certificate.Span{From: from, To: to}))
	}
}
