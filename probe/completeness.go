package probe

import (
	"cmp"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Completeness is how sure it is that every record was found.
type Completeness string

// The degrees of completeness, best first.
const (
	// Proven is said only when queries that together cover everything were each read to their end, and
	// the site's own counts, where it gives any, agree.
	Proven Completeness = "proven"
	// Estimated says that nothing is known to be lost, and that the estimate rests on checked assumptions.
	Estimated Completeness = "estimated"
	// Unknown says that there is no basis for a figure.
	Unknown Completeness = "unknown"
	// Incomplete says that something is known to be missing, or that the work was cut short.
	Incomplete Completeness = "incomplete"
)

// Gap is something that is known to be missing.
type Gap struct {
	Query  formmodel.Query `json:"query"` // the query whose answer is short; nil if the gap is the whole form's
	Page   int             `json:"page"`  // the page at which reading ended
	Cause  Cause           `json:"cause"`
	Stated int             `json:"stated"`           // the matches that the site stated; 0 if it stated none
	Read   int             `json:"read"`             // the matches that were read
	Detail string          `json:"detail,omitempty"` // for a person, often in the site's words
}

// Cause is why there is a [Gap].
type Cause string

// The causes of gaps. The first three may pass, so a stored job that is run again tries those again.
const (
	GapFailed  Cause = "failed"  // a page failed, or was not understood
	GapOutage  Cause = "outage"  // the site stopped answering
	GapBlocked Cause = "blocked" // the site put up a login wall, a CAPTCHA or a ban

	GapCapped    Cause = "capped"    // the site shows only some matches, or none, and no narrower query reached the rest
	GapPager     Cause = "pager"     // there is a further page, but its control could not be used
	GapCount     Cause = "count"     // fewer records were read than the site stated
	GapRefused   Cause = "refused"   // the site did not take the query
	GapForbidden Cause = "forbidden" // robots.txt or the crawl's scope does not allow the request
	GapNotAsked  Cause = "not-asked" // a budget or a target ended the work, or a required field has no value
	GapDetails   Cause = "details"   // records lack their own pages
	GapFiles     Cause = "files"     // records lack documents

	GapExpectation Cause = "expectation" // the records are not what the job's recipe expects
)

var causeExplanations = map[Cause]string{
	GapFailed:      "a page failed",
	GapOutage:      "the site stopped answering",
	GapBlocked:     "the site blocked the crawl",
	GapCapped:      "the site shows only some of the matches",
	GapPager:       "the next page could not be reached",
	GapCount:       "fewer records were read than the site states",
	GapRefused:     "the site refused the query",
	GapForbidden:   "robots.txt or the scope forbids it",
	GapNotAsked:    "not everything was asked",
	GapDetails:     "records lack their own pages",
	GapFiles:       "records lack documents",
	GapExpectation: "an expectation is not met",
}

// String describes the gap for a person. The wording may change in any release.
func (g Gap) String() string {
	text := cmp.Or(causeExplanations[g.Cause], string(g.Cause))
	if g.Page > 0 {
		where := space.Query(g.Query).String()
		if g.Page > 1 {
			where += fmt.Sprint(", page ", g.Page)
		}
		text = where + ": " + text
	}
	if g.Stated > g.Read {
		text += fmt.Sprintf(" (%s of %s read)", english.Number(g.Read), english.Number(g.Stated))
	}
	if g.Detail != "" {
		text += ": " + g.Detail
	}
	return text
}
