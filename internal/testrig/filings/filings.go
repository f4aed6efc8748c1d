// Package filings is a register that changes from night to night, for the tests of incremental runs.
package filings

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Filing is one record. Note is only on its own page.
type Filing struct {
	Number       int
	Name, Status string
	Filed        time.Time
	Note         string
}

// Reference is the filing's number as the site writes it.
func (f Filing) Reference() string { return fmt.Sprint("F-", f.Number) }

// Register is the site. Set its exported fields before it serves; its methods are safe for concurrent use.
type Register struct {
	Front       Front
	PageSize    int
	Cap         int  // the most matches that one search shows, or 0
	HidesTotals bool // no answer says how many match
	OldestFirst bool
	HasCursors  bool // a page's address names the last record of the one before, so no page can be jumped to

	mu       sync.Mutex
	random   *rand.Rand
	filings  []Filing // in the order in which they were made
	made     int
	requests int
	downFrom int // the count of requests from which all fail, or 0
}

// Front is how a register is shown.
type Front int

// The fronts.
const (
	Form Front = iota // a search by dates
	List              // pages with no search
	API               // JSON at /api/filings
)

const years = 10 // that the first filings are spread over

// New returns a register of n filings, none of them after today.
func New(n int, seed uint64, today time.Time) *Register {
	r := &Register{PageSize: 10, random: rand.New(rand.NewPCG(seed, 1))} //nolint:gosec // it has to repeat
	r.BackDate(n, today)
	return r
}

// Filings are those that the site has now, by reference.
func (r *Register) Filings() map[string]Filing {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := make(map[string]Filing, len(r.filings))
	for _, f := range r.filings {
		all[f.Reference()] = f
	}
	return all
}

// Add files n records today.
func (r *Register) Add(n int, today time.Time) {
	r.times(n, func() { r.file(today) })
}

// BackDate files n records under earlier days.
func (r *Register) BackDate(n int, today time.Time) {
	r.times(n, func() { r.file(today.AddDate(0, 0, -1-r.random.IntN(years*365))) })
}

// Delete removes n records.
func (r *Register) Delete(n int) {
	r.times(n, func() {
		at := r.random.IntN(len(r.filings))
		r.filings = slices.Delete(r.filings, at, at+1)
	})
}

// EditRows changes what the answers show of n records.
func (r *Register) EditRows(n int) {
	r.times(n, func() { r.any().Status = fmt.Sprint("Stage ", r.random.IntN(1_000_000)) })
}

// EditNotes changes only the own pages of n records.
func (r *Register) EditNotes(n int) {
	r.times(n, func() { r.any().Note = fmt.Sprint("Moved to shelf ", r.random.IntN(1_000_000)) })
}

// Redate corrects the dates of n records, so that they move.
func (r *Register) Redate(n int) {
	r.times(n, func() {
		f := r.any()
		f.Filed = f.Filed.AddDate(0, 0, -1-r.random.IntN(1000))
	})
}

// RedateLatest moves the record that was made last back by some years.
func (r *Register) RedateLatest() {
	r.times(1, func() {
		f := &r.filings[len(r.filings)-1]
		f.Filed = f.Filed.AddDate(-1-r.random.IntN(years-1), 0, 0)
	})
}

// FailAfter has every request fail once n more have been answered.
func (r *Register) FailAfter(n int) { r.times(1, func() { r.downFrom = r.requests + n + 1 }) }

// Mend ends an outage.
func (r *Register) Mend() { r.times(1, func() { r.downFrom = 0 }) }

// Requests counts all that the site has had.
func (r *Register) Requests() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

func (r *Register) times(n int, change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for range n {
		change()
	}
}

func (r *Register) any() *Filing { return &r.filings[r.random.IntN(len(r.filings))] }

func (r *Register) file(on time.Time) {
	pick := func(words ...string) string { return words[r.random.IntN(len(words))] }
	year, month, day := on.Date()
	r.made++
	r.filings = append(r.filings, Filing{
		Number: 10_000 + 7*r.made,
		Name:   pick("Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan") + pick("field", "wood", "gate", "ford") + pick(" Mills", " Dairy", " Works"),
		Status: pick("Open", "Closed", "Stayed"),
		Filed:  time.Date(year, month, day, 0, 0, 0, 0, time.UTC),
		Note:   fmt.Sprint("Kept on shelf ", r.random.IntN(900)),
	})
}
