package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// nonsense is a word that no record has.
const nonsense = "zqxjkv"

// everything is what people type to see all that a search box has.
var everything = []string{"*", "-" + nonsense, "%", "NOT " + nonsense}

// sweep is a reading that is thought to hold every record.
type sweep struct {
	reading
	split   bool // it was read in parts
	partial bool // and some part could not be read to its end
}

// matchAll tries the queries that may match everything. One that does reads each record once, which
// no choice of words can beat.
type matchAll struct {
	*planner
	trials []formmodel.Query
	tabled bool // the value source has been tried on the blank fields
}

func newMatchAll(p *planner) *matchAll {
	m := &matchAll{planner: p}
	switch {
	case p.box == nil:
		m.trials = append(m.trials, formmodel.Query{})
	case !p.box.Required:
		m.trials = append(m.trials, p.cleared())
	}
	m.trials = append(m.trials, p.tautologic...)
	for _, text := range everything {
		if p.box != nil {
			m.trials = append(m.trials, with(nil, p.box.Name, text))
		}
	}
	return m
}

// cleared is the query with an empty main box, whatever the page had put there.
func (c *controls) cleared() formmodel.Query {
	if len(c.box.Default) == 0 || c.box.Default[0] == "" {
		return formmodel.Query{}
	}
	return with(nil, c.box.Name, "")
}

func (m *matchAll) promise() float64 {
	return dueIf(len(m.trials) > 0 && m.sweep == nil && !m.echoing() && !m.waiting())
}

// waiting reports whether the less likely trials should give way to ordinary words: oddities may be
// all that the site refuses, and to match everything is no use if it shows one page that cannot be split.
func (m *matchAll) waiting() bool {
	if m.box == nil || len(m.trials) >= len(everything) {
		return false
	}
	k := m.keywords[0]
	return !m.answered && m.errors >= 3 || len(m.dimensions()) == 0 && (k.promise() == untried || k.unpaged)
}

func (m *matchAll) play(ctx context.Context) error {
	trial := m.trials[0]
	r, err := m.read(ctx, trial, func(r reading) bool {
		if r.literal {
			return true
		}
		m.believe(r)
		return m.willSplit(r, m.dimensions())
	})
	if err != nil {
		return err
	}
	if r.unfinished && m.echoing() {
		return nil // it is due again if this form turns out to have records of its own
	}
	if r.refused && len(trial) == 0 && !m.tabled {
		m.tabled = true
		if again, err := m.fillCodes(ctx); again || err != nil {
			return err
		}
	}
	m.trials = m.trials[1:]
	if r.withheld && len(m.dimensions()) > 0 {
		return m.adopt(ctx, r)
	}
	if r.records == 0 && m.box == nil {
		m.variations.offer(r)
	}
	if r.literal || r.gain == 0 && (r.records == 0 || r.pages < 2 && !r.capped) {
		return nil
	}
	return m.adopt(ctx, r)
}

// adopt takes r for a sweep.
func (p *planner) adopt(ctx context.Context, r reading) error {
	p.believe(r)
	p.sweep = &sweep{reading: r}
	p.variations.offer(r)
	if r.capped && p.limit.size > 0 || r.withheld {
		return p.splitSweep(ctx)
	}
	return nil
}

// fillCodes takes fields such as a postal code to be required, when a form is refused without them.
func (m *matchAll) fillCodes(ctx context.Context) (filled bool, err error) {
	for _, field := range m.Form().Fields {
		if len(field.Options) == 0 && m.blank(field) && mentions(field, codeLabels) {
			if filled, err = m.require(ctx, field); filled || err != nil {
				break
			}
		}
	}
	return filled, err
}

// believe takes a trial's total for the size of the collection, unless it may be a cap, a few chance
// matches, or one category of several that a target coverage would stop at.
func (p *planner) believe(r reading) {
	mayBeCap := r.total <= 100 || r.total <= 1000 && round(r.total)
	if r.exact && (!mayBeCap || p.limit.overflows(r)) && (len(p.axes) == 0 || p.target.Coverage == 0) {
		p.census.whole = r.total
	}
}

// splitSweep reads the capped sweep in parts.
func (p *planner) splitSweep(ctx context.Context) error {
	p.sweep.split = true
	return p.split(ctx, p.sweep.reading, p.dimensions())
}
