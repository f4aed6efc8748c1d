package probe

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Records move between pages while an answer is read: one is added or deleted, or the site breaks the
// ties of its order anew for each page. A record that comes twice then stands for another that never
// came. So the answer is read again, and it keeps its count of rows, for the checker to hold the records against.

const (
	maxPasses         = 3 // over one answer
	maxFruitlessSteps = 2 // steps back that find nothing, before a site's totals are taken to drift
)

// shifts is what a site has shown of records that move.
type shifts struct {
	pinned         map[space.Number]bool // records that it lists twice every time, so that their return is no sign of a shift
	shuffles       bool                  // it has listed one answer in two orders
	fruitlessSteps int                   // steps back that found nothing
}

// pass is one reading of an answer from its first page.
type pass struct {
	number  int    // counted from 0
	earlier uint64 // the order that the pass before had

	records      ledger.Set
	pages, rows  int
	leftOut      int                  // rows for which the judge gave no record
	repeats      map[space.Number]int // how often each record came again
	contents     []uint64             // a hash of each page's records, whatever their order
	order        uint64               // a hash of all its rows, in their order
	stalled      int                  // pages in a row that had only repeats
	totalChanged bool
	combined     int // the matches of all the answer's lists, if it has several
}

// add takes in a page, and reports whether it is a further one. A page that has come before is not:
// many sites link their last page to itself, or back to the first.
func (s *pass) add(records []space.Number, rows int) (advanced bool) {
	const maxStalled = 2
	var content uint64
	for _, record := range records {
		content += (uint64(record) + 1) * (uint64(record) + 1) * 0x9e3779b97f4a7c15
	}
	if rows == 0 || len(records) > 0 && slices.Contains(s.contents, content) {
		return false
	}
	if s.stalled++; s.records.Lacks(records) > 0 || len(records) == 0 {
		s.stalled = 0
	}
	s.pages, s.rows, s.leftOut, s.contents = s.pages+1, s.rows+rows, s.leftOut+rows-len(records), append(s.contents, content)
	var onPage ledger.Set
	for _, record := range records {
		s.order = s.order*31 + uint64(record) + 1
		switch one := []space.Number{record}; {
		case onPage.Add(one) == 0:
			s.leftOut++ // no shift can bring a record twice on one page
		case s.records.Add(one) == 0:
			if s.repeats == nil {
				s.repeats = map[space.Number]int{}
			}
			s.repeats[record]++
		}
	}
	return s.stalled <= maxStalled
}

// startsAgain begins another pass if records may have slipped by, and reports whether it did.
func (p *pager) startsAgain() bool {
	o, last := p.observed, p.pass
	// If the order has changed though no record came or went, the site breaks its ties anew for each page.
	isReordered := last.number > 0 && last.order != last.earlier
	if isReordered && !last.totalChanged && len(last.repeats) > 0 {
		p.shifts.shuffles = true
	}
	o.Repeated = p.harmlessRepeats()
	o.Rows, o.Skipped = max(last.rows, len(o.Records)+last.leftOut), last.leftOut+o.Repeated
	// Where the same rows repeat on every pass, another would only hide the same records again.
	hidesTheSame := p.ledger.RepeatsHide() && !p.shifts.shuffles
	lostToRepeats := len(o.Records) < o.Expected() && !hidesTheSame
	lostToChange := last.totalChanged && !p.hasMetTotal()
	if !lostToRepeats && !lostToChange {
		return false
	}
	isWantedWhole := p.purpose >= ledger.Trial && p.purpose != ledger.Sample
	if !isWantedWhole || last.number+1 == maxPasses {
		return false
	}
	p.page, p.pass = 0, pass{number: last.number + 1, earlier: last.order}
	return true
}

// harmlessRepeats counts the rows that repeat a record for another reason than a shift: the site pins
// it to every page, or has listed it twice in just the same places on two passes, or counts it once.
func (p *pager) harmlessRepeats() (rows int) {
	const minPinnedPages = 3
	last := &p.pass
	onEveryPage := last.pages >= minPinnedPages
	for _, times := range last.repeats {
		onEveryPage = onEveryPage && times == last.pages-1
	}
	inSamePlaces := last.number > 0 && last.order == last.earlier
	isSteady := !p.shifts.shuffles && (onEveryPage || inSamePlaces)
	// A total that the different records meet shows that none is missing, unless it may be rounded.
	isCounted := p.observed.Exact && len(p.observed.Records)+last.leftOut == p.observed.Total && p.observed.Total%10 != 0
	for record, times := range last.repeats {
		if isSteady {
			p.shifts.pinned[record] = true
		}
		isKnownToRepeat := p.shifts.pinned[record] && !p.shifts.shuffles && !p.ledger.RepeatsHide()
		if isCounted || isKnownToRepeat {
			rows += times
		}
	}
	return rows
}

// stepBack reads earlier pages again if the total has fallen: when records go, those behind them move
// up to pages that have been read.
func (p *pager) stepBack(ctx context.Context, a Answer) error {
	o, s := p.observed, &p.shifts
	bothAreExact := a.Total > 0 && !a.Approximate && o.Exact
	hasNewTotal := p.page > 1 && bothAreExact && a.Total != o.Total
	// Some sites state only how many rows they have shown so far, so their total grows with every page.
	isRunningCount := a.Total > o.Total && a.Total <= o.Rows+len(a.Records)
	if !hasNewTotal || isRunningCount || s.fruitlessSteps >= maxFruitlessSteps {
		return nil
	}
	p.pass.totalChanged = true
	earlier := p.behind[:len(p.behind)-1]
	for gone := o.Total - a.Total; gone > 0 && len(earlier) > 0; gone -= p.size {
		again, err := p.sender.ask(ctx, earlier[len(earlier)-1])
		if err != nil {
			return err
		}
		slipped := slices.DeleteFunc(slices.Clone(again.Records), p.hasListed)
		if len(slipped) == 0 {
			s.fruitlessSteps++
			break
		}
		p.slipped, earlier, s.fruitlessSteps = append(p.slipped, slipped...), earlier[:len(earlier)-1], -maxFruitlessSteps
	}
	return nil
}
