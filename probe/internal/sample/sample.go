// Package sample gets records out of a region that no query lists and no field cuts, by asking for words.
//
// Each answer shows words that other records are likely to have too. From the records so far, a
// forecast tells which unused word should bring the most new ones for a request (keyword.go,
// forecast.go). Asking ends when the gains have dried up. In a catalogue of books it may go:
//
//	"the"        20 new of 20    a first look, from a list of common words
//	"history"   180 new of 190   the commonest word of those twenty
//	"poems"      61 new of 90
//	"kestrel"     0 new of 4     and after a run of these, it stops
//
// That can never show that every record was found, so package proof gives it an estimate at best.
package sample

import (
	"context"
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

const maxExamples = 100

// Sampler knows the words of a search's records.
type Sampler struct {
	site     *survey.Site
	lexicon  lexicon.Lexicon
	own      map[*space.Box]*ownWords
	examples []space.Record // the first that were found, to lend their words to a part
	reaches  reaches
	first    *search // of the first variant, once it has begun

	// ReadAll reads all the matches of a region, in parts if it is capped.
	ReadAll func(context.Context, ledger.Purpose, space.Region) (survey.Answer, error)
}

// New returns a sampler that learns from every page of the site from now on.
func New(site *survey.Site) *Sampler {
	s := &Sampler{site: site, own: map[*space.Box]*ownWords{}}
	s.reaches = reaches{lexicon: &s.lexicon, byBox: map[*space.Box]*reach{}}
	site.Listen(s.learn)
	return s
}

func (s *Sampler) learn(region space.Region, page survey.Page) {
	boxes := s.boxes()
	for _, box := range boxes {
		if asked, ok := region.Bound(box.Name).(space.Words); ok && page.Observation.Pages == 1 {
			s.reaches.learn(asked, page)
		}
	}
	for _, record := range page.Records {
		if len(boxes) > 0 && s.site.Ledger.Census.TimesSeen(record.Number) == 1 {
			s.lexicon.Add(uint64(record.Number), record.Prose())
			s.lexicon.MarkTitle(record.Title)
			if len(s.examples) < maxExamples {
				s.examples = append(s.examples, record)
			}
			for _, box := range boxes {
				s.ownWords(box).add(record)
			}
		}
	}
}

// FindsWordsAnywhere reports whether a box has been seen to match more than the start of a name.
func (s *Sampler) FindsWordsAnywhere(box *space.Box) bool { return s.reaches.findsWordsAnywhere(box) }

// boxes are those that take words, the main one first.
func (s *Sampler) boxes() (boxes []*space.Box) {
	for _, box := range s.site.Space.Boxes {
		if !box.ForCodes {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// ownWords are those of a box's own column. A main box has none, unless it is for names.
func (s *Sampler) ownWords(box *space.Box) *ownWords {
	if s.own[box] == nil {
		s.own[box] = &ownWords{column: box.Column}
		if box != s.site.Space.Main || box.ForNames && !box.ForAnyText {
			s.own[box].words = map[string]bool{}
		}
	}
	return s.own[box]
}

// search is the sampling of one region.
type search struct {
	*Sampler
	region   space.Region
	keywords []*keywords // the main box's come first
}

func (s *Sampler) searchOf(region space.Region) *search {
	region = region.Plain()
	isFirst := len(region.Bounds()) == 0
	if isFirst && s.first != nil {
		return s.first
	}
	x := &search{Sampler: s, region: region}
	for _, box := range s.boxes() {
		if !region.Sets(&box.Field) {
			x.keywords = append(x.keywords, newKeywords(x, box))
		}
	}
	if isFirst {
		s.first = x
	}
	return x
}

// main is the tactic for the main box, or nil.
func (x *search) main() *keywords {
	if len(x.keywords) == 0 || x.keywords[0].box != x.site.Space.Main {
		return nil
	}
	return x.keywords[0]
}

// Glance asks the main box for one ordinary word, and reads a little of the answer.
func (s *Sampler) Glance(ctx context.Context) error {
	k := s.searchOf(space.Region{}).main()
	if k == nil {
		return nil
	}
	s.site.Tactic = k.name()
	return k.step(ctx)
}

// A tactic is one way to choose words.
type tactic interface {
	name() string
	// expectedGain is how many new records a request of its next step should bring.
	expectedGain() float64
	step(context.Context) error
}

// Expected gains that are not measured.
const (
	mandatory  = math.MaxFloat64 // the step is cheap and may bring nearly everything, so it goes first
	untried    = mandatory / 2   // every tactic gets one step to show what it brings
	negligible = 0.05            // not worth a request
)

// Search asks for words within a region, by whichever tactic should bring most, until none is worth a
// request or enough reports true.
func (s *Sampler) Search(ctx context.Context, region space.Region, enough func() bool) error {
	const staticAnswers = 5 // with the same records, after which the search is taken to ignore its query
	x := s.searchOf(region)
	tactics, lists, err := x.tactics(ctx)
	for _, list := range lists {
		defer list.stop()
	}
	for err == nil {
		var best tactic
		most := negligible
		for _, t := range tactics {
			if gain := t.expectedGain(); gain > most {
				best, most = t, gain
			}
		}
		if best == nil || enough() || s.site.IsStatic(staticAnswers) {
			break
		}
		s.site.Tactic = best.name()
		err = best.step(ctx)
	}
	for _, list := range lists {
		if err == nil && !enough() && list.hasMore() {
			s.site.Note("some of the value source's values were not asked, since those before them had stopped paying")
		}
	}
	return err
}

// tactics are in the order in which they go on a tie.
func (x *search) tactics(ctx context.Context) (all []tactic, lists []*listed, err error) {
	if x.main() != nil {
		all = append(all, &anyOf{search: x}, newAllOf(x))
	}
	hasOwn, err := HasOwnValues(ctx, x.site)
	for _, queries := range tableQueries(ctx, x.site, !hasOwn) {
		list := newListed(x, queries)
		all, lists = append(all, list), append(lists, list)
	}
	for _, k := range x.keywords {
		all = append(all, k)
	}
	return append(all, &recount{search: x}), lists, err
}
