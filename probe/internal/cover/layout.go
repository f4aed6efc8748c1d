package cover

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A form seldom says how it wants its dates written, and a site may read 04/03 as either day. So the likely
// layouts are tried until one brings matches.

// settleLayout asks the site which layout its dates have, unless that is known. Its trials are of days
// past the twelfth, which no other layout can read. If none is taken, the range counts as having no effect.
func (r *rangeCutter) settleLayout(ctx context.Context, whole *task) error {
	const maxTried = 5
	if !r.HasDates() || r.Layout.Confirmed() || r.hasNoEffect {
		return nil
	}
	said := r.site.Text
	if whole.answer.Observation != nil {
		said = whole.answer.Detail + " " + said
	}
	if r.useSpeltLayout(said) {
		return nil
	}
	r.rankLayouts(whole.answer.Sample)
	left := r.Layout.Candidates()
	left = left[:min(len(left), maxTried)]

	year, month, _ := space.Date(r.site.Today).AddDate(0, 0, -28).Date()
	from := space.DayOf(time.Date(year, month, 13, 0, 0, 0, 0, time.UTC))
	week := space.Window{Range: r.Range, From: from, To: from + 6, Closed: true}
	decades := space.Window{Range: r.Range, From: space.NewYearsDay(1990) + 12, To: from + 6, Closed: true}
	var taken []string // layouts that were not refused, though they matched nothing
	for _, window := range []space.Window{week, decades} {
		for _, layout := range left {
			r.Layout.Prefer(layout)
			// The site may read these dates as any others, so they do not stand in the ledger as a window.
			r.site.Tactic = "the layout of dates"
			a, err := r.site.Read(ctx, ledger.Trial, whole.region().WithValues(window.Values()), survey.AfterOnePage)
			if err != nil || r.useSpeltLayout(a.Detail) {
				return err
			}
			isWhole := whole.answer.Observation != nil && a.Rows > 0 && a.Fingerprint == whole.answer.Fingerprint
			isIgnored := isWhole || a.End == ledger.TooMany && window == week
			if a.HasMatches() && !isIgnored {
				r.Layout.Confirm()
				return nil
			}
			if !a.Rejected() && !isIgnored {
				taken = appendNew(taken, layout)
			}
		}
		if len(taken) > 0 {
			left = slices.Clone(taken)
		}
	}
	r.Layout.Prefer(left[0])
	r.Layout.Confirm()
	r.hasNoEffect = len(taken) == 0
	return nil
}

// useSpeltLayout takes the layout that a text spells out, and reports whether there is one.
func (r *rangeCutter) useSpeltLayout(text string) bool {
	layout := space.SpeltLayout(text)
	if layout != "" {
		r.Layout.Prefer(layout)
		r.Layout.Confirm()
	}
	return layout != ""
}

// rankLayouts puts first those that can read the dates in some records, and then in the site's text.
func (r *rangeCutter) rankLayouts(records []space.Record) {
	const maxRecords = 20
	var shown strings.Builder
	for _, record := range records[:min(len(records), maxRecords)] {
		shown.WriteString(record.Text + " ")
	}
	for _, layout := range slices.Backward(slices.Concat(space.FittingLayouts(shown.String()), space.FittingLayouts(r.site.Text))) {
		r.Layout.Prefer(layout)
	}
}
