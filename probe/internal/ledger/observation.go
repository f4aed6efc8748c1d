package ledger

import "github.com/hiddenweb-go/hiddenweb/probe/internal/space"

// Observation is one reading of one region.
type Observation struct {
	Region  space.Region
	Purpose Purpose
	Time    int // its place among the observations, from 1
	Attempt int // its place among those of the same query, from 1

	// Records are the different ones, in the order in which they were listed.
	Records []space.Number
	// Rows is the length of the answer. It is more than the records if some rows repeat others. That
	// happens when the order changes from page to page, and as many records then go unseen.
	Rows int
	// Skipped are the rows that are known to stand for no further record: the judge dropped them, or
	// the site lists their records twice every time.
	Skipped int
	// Repeated is the part of Skipped that rests on the second of those reasons. See [Ledger.RepeatsHide].
	Repeated int
	Pages    int
	Uneven   bool // its pages differed in size, as they do when rows are overlooked

	Total     int  // as the site states it, or 0
	Exact     bool // the site does not call that a guess
	StatedCap int  // the most matches that the site says it will show, or 0
	Unread    int  // the matches in further lists of the answer, which could not be read

	End    End
	Detail string // the site's own words, where it gave no records
	Blamed string // the field that it complained of
	// Silent says that the first page had no records, and did not say that nothing matches.
	Silent bool
	// Look is the same for silent pages that say the same thing.
	Look uint64
	// Fingerprint is the same for answers with the same first page and total.
	Fingerprint uint64

	Links []space.Link // the variants of the search that its pages offer
	// PagedBy is the kind of link that was found by trial to lead to its further pages, or empty.
	PagedBy   string
	Retracted bool
}

// Purpose is why a region is asked for.
type Purpose uint8

// The purposes, from the least demanding.
const (
	Control Purpose = iota // to see whether the site still answers, so that it replaces no earlier observation
	Trial                  // to learn about the site, so that a failure is no loss
	Sample                 // for whatever it brings
	Needed                 // for all of its matches
)

// End is how the reading of an answer ended.
type End uint8

// The ways in which it can. From Failed on, the site gave no answer to judge.
const (
	Unfinished End = iota // the strategy left it, or the crawl was stopped
	LastPage
	Capped  // the site said that it shows no more, or refused to page further
	TooMany // the site shows nothing, because too much matches
	Stuck   // there is a further page, but its control could not be used
	Failed
	Refused
	Forbidden
	Blocked
)

// HasMatches reports whether the site took the query, and found something.
func (o *Observation) HasMatches() bool { return o.Rows > 0 || o.End == TooMany }

// Rejected reports whether the site may not have taken the query. A silent page may be a refusal in
// words that we do not know.
func (o *Observation) Rejected() bool { return o.Rows == 0 && (o.Silent || o.End >= Failed) }

// Expected is how many different records the answer's rows stand for.
func (o *Observation) Expected() int { return o.Rows - o.Skipped }

// IsShort reports whether the site stated more matches than it listed. A guess may be off, but not by half.
func (o *Observation) IsShort() bool { return o.Total > o.Rows && (o.Exact || o.Total > 2*o.Rows) }
