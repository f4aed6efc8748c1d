package probe

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Report tells what was asked of one form, what that brought, and whether anything is missing.
type Report struct {
	Queries  int // the queries that were sent; one may take many requests
	Requests int
	Records  int // the different records that were found
	// Completeness says how sure it is that those are all. It is empty until the session has ended.
	Completeness Completeness
	Gaps         []Gap // what is known to be missing; at most 100 are listed
	Estimate     Estimate
	// Evidence says in a few sentences why the form is [Proven]. Assumptions say what a form that is
	// [Estimated] rests on.
	Evidence    []string `json:",omitempty"`
	Assumptions []string `json:",omitempty"`
	Stop        Stop     // why the session ended; empty while it runs, or if an error ended it
	Notes       []string // what a person should know, such as that a required field has no value
	Curve       []Point  // how the records grew with the requests, in at most 200 points
	Best        []Gain   // the ten queries that brought the most new records
	// Recipe is what was confirmed about the form, or nil. After a crawl it is whole, with any entries
	// that the job's own recipe stated. After [Run] alone it has only those about asking.
	Recipe *recipe.Recipe `json:",omitempty"`
}

// Estimate is how many records are behind a form. Its zero value means unknown.
type Estimate struct {
	Total     int // the likeliest number
	Low, High int // the least and the most that there may be
}

// Point is the number of records that were found after some requests.
type Point struct{ Requests, Records int }

// Gain is what one query cost, and what it brought.
type Gain struct {
	Query    formmodel.Query
	Requests int
	New      int // the records that no earlier query of the form had brought
}

// Stop is why a session ended.
type Stop string

// The reasons to stop.
const (
	Complete    Stop = "complete"  // every record was found, and that is proven
	Exhausted   Stop = "exhausted" // the strategy had no more queries that were worth their requests
	Covered     Stop = "covered"   // the target coverage was reached
	BudgetSpent Stop = "budget"    // the limit on requests was reached
	Blocked     Stop = "blocked"   // the site put up a login wall, a CAPTCHA or a ban
	Forbidden   Stop = "forbidden" // robots.txt or the crawl's scope does not allow the form's requests
	Failing     Stop = "failing"   // the site answers only with errors
	NoValue     Stop = "no-value"  // a required field has no value
	Static      Stop = "static"    // the answer is the same whatever is asked
	Duplicate   Stop = "duplicate" // another form has given these records
)

// stopped is the error that unwinds a strategy when its session is over.
type stopped = survey.Stop

const (
	maxPoints = 200
	maxBest   = 10
)

// curve keeps evenly spaced points, and halves their number whenever there are too many.
type curve struct {
	points []Point
	stride int // the least number of requests between two points
}

func (c *curve) add(p Point) {
	n := len(c.points)
	if n >= 2 && c.points[n-1].Requests-c.points[n-2].Requests <= c.stride {
		c.points[n-1] = p // the last point always follows the session
		return
	}
	if n == maxPoints {
		for i := range n / 2 {
			c.points[i] = c.points[2*i+1]
		}
		c.points, c.stride = c.points[:n/2], 2*c.stride+1
	}
	c.points = append(c.points, p)
}

// withGain returns the best of best and g, and leaves best as it is.
func withGain(best []Gain, g Gain) []Gain {
	if g.New == 0 {
		return slices.Clone(best)
	}
	best = append(slices.Clone(best), g)
	slices.SortStableFunc(best, func(a, b Gain) int { return cmp.Compare(b.New, a.New) })
	return best[:min(len(best), maxBest)]
}
