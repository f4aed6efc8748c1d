// Package discovery decides where to look for forms: which page of a site is read next (site.go),
// which site goes next (leads.go, turns.go), and where more of both come from (sitemaps.go, reverse.go).
package discovery

import (
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// QueryMark is where the words go in Plan.SearchURL.
const QueryMark = "{query}"

// Plan is how far a job looks.
type Plan struct {
	SeedSites map[string]bool
	Roams     bool // the scope goes beyond the seeds' sites
	SearchURL string
	SitePages int // 0 stops early
}

// Web is what one process knows of a job's sites. It is safe for concurrent use.
type Web struct {
	plan   Plan
	within func(url string) bool
	ranker ranker
	leads  leads
	hubs   hubs

	// These count the sitemaps that were read on sites with a form, and the pages with new forms that any has led to.
	sitemapsTried, sitemapsUseful atomic.Int64
}

// NewWeb returns a web of which nothing is known. within is the job's scope.
func NewWeb(plan Plan, within func(url string) bool, r frontier.Ranker) *Web {
	return &Web{
		plan: plan, within: within, ranker: newRanker(r),
		leads: leads{known: map[string]*waitingLead{}},
		hubs:  hubs{good: map[string]bool{}, read: map[string]bool{}},
	}
}
