// Package simulated is a register with no pages and no requests, for the tests of the packages that
// know no HTML. It answers regions straight into a ledger, as the reader would.
package simulated

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// Blank is the value of a field that a record lacks.
const Blank = -1

// Record is one entry of the register.
type Record struct {
	Town, Size int
	Words      []string
	Lapsed     bool // only a link shows it
}

// Lapsed is the link that shows the lapsed records, and no others.
var Lapsed = space.Link{Kind: "tab", Target: "?tab=lapsed"}

// Register has a list of towns, a range of sizes and a box for words.
type Register struct {
	Records   []Record
	Cap       int // 0 for none
	HasTotals bool
	NeedsWord bool

	Towns  *space.List
	Sizes  *space.Range
	Box    *space.Box
	Space  *space.Space
	Ledger *ledger.Ledger
	Asked  int
}

// New returns a register of n records, which depend only on the seed.
func New(n int, seed uint64) *Register {
	const towns, sizes, vocabulary, wordsEach = 6, 1000, 60, 4
	random := rand.New(rand.NewPCG(seed, 23))
	r := &Register{Ledger: &ledger.Ledger{}}
	for range n {
		record := Record{Town: random.IntN(towns), Size: random.IntN(sizes)}
		for range wordsEach {
			word := random.IntN(vocabulary)
			record.Words = append(record.Words, fmt.Sprintf("word%c%c", 'a'+word/26, 'a'+word%26))
		}
		r.Records = append(r.Records, record)
	}
	field := func(names ...string) space.Field { return space.Field{Name: names[0], Label: names[0], Names: names} }
	r.Towns = space.ListOf(field("town"), strings.Fields("0 1 2 3 4 5"))
	r.Sizes = &space.Range{
		Field: field("from", "to"), Last: sizes, Step: 1, Width: sizes / 8, Discrete: true,
		Column: space.Column{Subject: map[string]bool{"size": true}, Parse: space.FirstNumber},
		Place:  func(value float64) int64 { return int64(value) },
	}
	r.Sizes.Write = func(end space.End, at int64) space.Query { return space.One(r.Sizes.Names[end], fmt.Sprint(at)) }
	r.Box = &space.Box{Field: field("q")}
	r.Space = &space.Space{Lists: []*space.List{r.Towns}, Ranges: []*space.Range{r.Sizes}, Boxes: []*space.Box{r.Box}, Main: r.Box}
	return r
}

// Matches are the places of all the records in a region.
func (r *Register) Matches(region space.Region) (places []int) {
	q := r.Space.Query(region)
	number := func(name string) (int, bool) {
		n, err := strconv.Atoi(strings.Join(q[name], ""))
		return n, err == nil
	}
	for place, record := range r.Records {
		fits := record.Lapsed == (q[Lapsed.Name()] != nil)
		if town, ok := number("town"); ok {
			fits = fits && record.Town == town
		}
		if from, ok := number("from"); ok {
			fits = fits && record.Size >= from
		}
		if to, ok := number("to"); ok {
			fits = fits && record.Size != Blank && record.Size <= to
		}
		if q["q"] != nil {
			fits = fits && slices.Contains(record.Words, q["q"][0])
		}
		if fits {
			places = append(places, place)
		}
	}
	return places
}

// Ask enters the answer to a region in the ledger.
func (r *Register) Ask(region space.Region, purpose ledger.Purpose) survey.Page {
	r.Asked++
	o, places := r.Ledger.Open(r.Space.Key(region), region, purpose), r.Matches(region)
	defer r.Ledger.Close(o)
	page := survey.Page{Observation: o, Requests: 1}
	if r.NeedsWord && region.Bound("q") == nil {
		o.End = ledger.Refused
		return page
	}
	if r.HasTotals && len(places) > 0 {
		o.Total, o.Exact = len(places), true
	}
	if r.Cap > 0 {
		places = places[:min(len(places), r.Cap)]
	}
	for _, place := range places {
		number, record := r.Ledger.Number(uint64(place)), r.Records[place]
		if r.Ledger.List(o, number) {
			page.New++
		}
		o.Fingerprint = o.Fingerprint*31 + uint64(place) + 1
		page.Records = append(page.Records, space.Record{
			Number: number, Title: "entry", Text: strings.Join(record.Words, " "), Fields: map[string]string{"Size": fmt.Sprint(record.Size)},
		})
	}
	if slices.ContainsFunc(r.Records, func(record Record) bool { return record.Lapsed }) {
		r.Ledger.Links.Offer(o, Lapsed, "Lapsed")
	}
	o.End, o.Pages = ledger.LastPage, 1
	return page
}

// Site is the register as a strategy sees it.
func (r *Register) Site() *survey.Site {
	return &survey.Site{Session: session{r}, Space: r.Space, Ledger: r.Ledger, Text: "wordaa"}
}

type session struct{ *Register }

func (s session) Pages(_ context.Context, _ string, purpose ledger.Purpose, region space.Region) iter.Seq2[survey.Page, error] {
	return func(yield func(survey.Page, error) bool) { yield(s.Ask(region, purpose), nil) }
}

func (session) Values(context.Context, string) iter.Seq2[survey.Value, error] {
	return func(func(survey.Value, error) bool) {}
}

func (session) Assignments(context.Context) iter.Seq2[space.Query, error] {
	return func(func(space.Query, error) bool) {}
}

func (s session) Status() survey.Status {
	return survey.Status{Requests: s.Asked, Fresh: s.Ledger.Found(), Answered: true}
}

func (session) Note(string, ...any) {}
