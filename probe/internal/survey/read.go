package survey

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Reading goes through the ledger first, so a region that one part of a strategy has read costs another no request.

// Answer is an observation, with what a strategy needs to know beyond the ledger's account.
type Answer struct {
	*ledger.Observation
	// Sample is its first records. Only a few answers that come from the ledger still have them.
	Sample    []space.Record
	New       int // records that no earlier answer had
	Requests  int // 0 if it came from the ledger
	Fruitless int // how many of its last pages had nothing new
}

// Leave reports whether the rest of an answer is not worth reading.
type Leave func(Answer) bool

// ToTheEnd never leaves an answer early.
func ToTheEnd(Answer) bool { return false }

// AfterOnePage leaves an answer at once.
func AfterOnePage(Answer) bool { return true }

const maxSample = 1000 // records of one answer

// Read returns the answer to a region. It asks the site unless the ledger has enough of that already.
func (s *Site) Read(ctx context.Context, purpose ledger.Purpose, region space.Region, leave Leave) (Answer, error) {
	if known, ok := s.Known(region); ok && !known.Retracted {
		// An answer that was left early will do if this caller would have left it there too.
		if known.End != ledger.Unfinished || leave(known) {
			return known, nil
		}
	}
	return s.Reread(ctx, purpose, region, leave)
}

// Known returns the ledger's answer to a region, if it has one.
func (s *Site) Known(region space.Region) (Answer, bool) {
	o := s.Ledger.Of(s.Space.Key(region))
	return Answer{Observation: o, Sample: s.samples.of(o)}, o != nil
}

// Reread is Read, but always asks the site.
func (s *Site) Reread(ctx context.Context, purpose ledger.Purpose, region space.Region, leave Leave) (a Answer, err error) {
	for page, err := range s.Pages(ctx, s.Tactic, purpose, region) {
		if err != nil {
			return a, err
		}
		s.absorb(&a, region, page)
		// To an engine that stems, two words may be the same query.
		isRepeat := purpose == ledger.Sample && a.New == 0 && s.Ledger.Twin(a.Observation) != nil
		isCopy := s.RepeatsOtherForms() && a.Pages >= 2
		hasNothingToAdd := isRepeat || isCopy
		if page.More && (leave(a) || hasNothingToAdd) {
			break
		}
	}
	if a.New > 0 {
		s.fruitful++
	}
	if s.Ledger.MayBeCapped(a.Observation) || a.End == ledger.Unfinished && purpose != ledger.Sample {
		s.samples.keep(a)
	}
	if a.End != ledger.Refused || s.OnRefusal == nil {
		return a, nil
	}
	again, err := s.OnRefusal(ctx, a)
	if err != nil || !again {
		return a, err
	}
	return s.Read(ctx, purpose, region, leave)
}

func (s *Site) absorb(a *Answer, region space.Region, page Page) {
	a.Observation = page.Observation
	a.Sample = append(a.Sample, page.Records[:min(len(page.Records), maxSample-len(a.Sample))]...)
	a.New, a.Requests, a.Fruitless = a.New+page.New, a.Requests+page.Requests, a.Fruitless+1
	if page.New > 0 {
		a.Fruitless = 0
	}
	s.pageSize = max(s.pageSize, len(page.Records))
	for _, listener := range s.listeners {
		listener(region, page)
	}
}

// samples keeps the records of the latest answers that may yet be cut, since they show where to cut.
type samples struct {
	answers []Answer
	records int
}

func (s *samples) keep(a Answer) {
	const maxRecords = 1000
	s.answers, s.records = append(s.answers, a), s.records+len(a.Sample)
	for s.records > maxRecords {
		s.records -= len(s.answers[0].Sample)
		s.answers = slices.Delete(s.answers, 0, 1)
	}
}

func (s *samples) of(o *ledger.Observation) []space.Record {
	for _, a := range s.answers {
		if a.Observation == o {
			return a.Sample
		}
	}
	return nil
}
