package planner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// reading is what the planner keeps of a query's answer.
type reading struct {
	query        formmodel.Query // without the planner's base
	refused      bool            // by the site, or by robots.txt
	failed       bool            // refused by a fault of the site's, so another query might have fared no better
	unrecognised bool            // it has no records, and did not say so: it may be a refusal in words that we do not know
	reason       string          // why it has none
	blamed       string          // the field that the site complained of
	total        int             // as stated
	exact        bool            // total is not a guess
	literal      bool            // the first page's records all quote the start of what was typed, so it was no operator
	fingerprint  uint64          // of the first page's records and total

	sample []response.Record // its first records; the history keeps few of them

	records, gain   int // distinct ones with the rows left out, and those that were new
	pages, requests int
	fruitless       int // the last pages that had nothing new

	unfinished bool // pages were left unread
	assumed    bool // they were taken to go on as an earlier answer's, though no total said so
	broken     bool // because one failed
	capped     bool // it has, or seems to have, more matches than the site shows
	tooMany    bool // so many that the site shows none
}

const (
	maxSample = 1000 // records of one reading

	// The history keeps the samples of the first capped readings, as an early trial is often split later.
	keptSamples = 20
	keptRecords = 2000
)

// matches is the best figure for how many records the query has.
func (r reading) matches() int { return max(r.total, r.records) }

// rejected reports whether the site may not have taken the query.
func (r reading) rejected() bool { return r.refused || r.unrecognised }

// hasMatches reports whether the site took the query, and found something.
func (r reading) hasMatches() bool { return r.records > 0 || r.tooMany }

// history is what the planner remembers of its readings.
type history struct {
	byQuery       map[uint64]reading // those that need not be sent again
	byFingerprint map[uint64]reading // those among them that had records
	sampled       int                // the records in their samples
	pageSize      int                // the most records on a page
	fruitful      int                // queries that brought something new

	refusals int
	answers  int    // that were not refusals
	first    uint64 // the fingerprint of the first of them
	varied   bool   // another had a different one
}

func newHistory() history {
	return history{byQuery: map[uint64]reading{}, byFingerprint: map[uint64]reading{}, pageSize: 1}
}

// static reports whether there were at least n answers, and all were the same records.
func (h *history) static(n int) bool { return h.answers >= n && !h.varied && h.fruitful > 0 }

func (h *history) add(key uint64, r reading) {
	if r.gain > 0 {
		h.fruitful++
	}
	if r.refused {
		h.refusals++
		return
	}
	h.answers++
	if h.answers == 1 {
		h.first = r.fingerprint
	}
	h.varied = h.varied || r.fingerprint != h.first
	if !r.unfinished {
		r.query, r.gain, r.requests = nil, 0, 0
		if !r.capped || len(h.byQuery) > keptSamples || h.sampled >= keptRecords {
			r.sample = nil
		}
		h.sampled += len(r.sample)
		h.byQuery[key] = r
		if r.records > 0 {
			h.byFingerprint[r.fingerprint] = r
		}
	}
}

// toTheEnd never leaves a query early.
func toTheEnd(reading) bool { return false }

// afterOnePage leaves a query at once.
func afterOnePage(reading) bool { return true }

// mark enters what is known of a reading's query in the ledger.
func (p *planner) mark(r reading, mark Mark) {
	if mark != IsNeeded || !p.sampling {
		p.session.Mark(query.Merged(p.base, r.query), mark)
	}
}

// read sends q and pages through its answer until leave says to stop.
func (p *planner) read(ctx context.Context, purpose Purpose, q formmodel.Query, leave func(reading) bool) (reading, error) {
	if p.sampling {
		purpose = min(purpose, Sample)
	}
	full := query.Merged(p.base, q)
	key := query.Key(p.session.Form(), full)
	r, known := p.history.byQuery[key]
	if known && r.assumed && purpose == Needed {
		r, known = reading{}, false
	}
	r.query = q
	if known {
		if purpose == Needed {
			p.mark(r, IsNeeded)
		}
		return r, nil
	}
	for page, err := range p.session.Pages(ctx, p.tactic, purpose, full) {
		if errors.Is(err, ErrImpossible) {
			return reading{query: q, refused: true}, nil
		} else if err != nil {
			return r, err
		}
		if page.TooMany && r.pages == 0 {
			p.session.Note("the site shows nothing for a query with too many matches")
			r.tooMany, r.capped, r.fingerprint, r.requests, p.cap.allOrNothing = true, true, key, page.Requests, true
			r.reason = page.Reason
			p.history.add(key, r)
			return r, nil
		}
		p.absorb(&r, page)
		if page.More && p.finishAsTwin(&r, purpose) {
			p.history.add(key, r)
			return r, nil
		}
		if page.More && (leave(r) || p.repeatsOtherForms() && r.pages >= 2) {
			break
		}
	}
	r.capped = p.cap.learn(r)
	if p.cap.wrongTotals {
		p.session.DistrustTotals()
	}
	p.history.add(key, r)
	if r.refused && r.blamed != "" {
		if again, err := p.fillBlamed(ctx, r.blamed, q); err != nil {
			return r, err
		} else if again {
			return p.read(ctx, purpose, q, leave)
		}
	}
	return r, nil
}

// check reads a query that may show records to be missing. If the site keeps failing on it, that stays in doubt.
func (p *planner) check(ctx context.Context, q formmodel.Query, leave func(reading) bool) (reading, error) {
	r, err := p.read(ctx, Check, q, leave)
	if err == nil && r.failed {
		p.session.Doubt("the site failed on %s, which might have shown more records", query.Describe(query.Merged(p.base, q)))
	}
	return r, err
}

// finishAsTwin reports whether a reading starts as an earlier one did, and then takes it to go on as that did.
func (p *planner) finishAsTwin(r *reading, purpose Purpose) bool {
	twin, ok := p.history.byFingerprint[r.fingerprint]
	if !ok || r.pages > 1 || r.gain > 0 || purpose == Needed && !r.exact && !twin.capped {
		return false
	}
	r.records, r.capped, r.unfinished = twin.records, twin.capped, false
	r.assumed = !r.exact && !twin.capped
	if r.exact && !twin.capped {
		p.mark(*r, IsSettled)
	}
	return true
}

// absorb adds a page to a reading, and learns from its records.
func (p *planner) absorb(r *reading, page Page) {
	if page.Total > 0 {
		r.total, r.exact = page.Total, !page.Approximate
	}
	r.pages++
	if r.pages == 1 {
		r.refused, r.blamed = page.Verdict == response.Error || page.Verdict == response.Blocked, p.blamedField(page)
		r.failed, r.unrecognised, r.reason = page.Failed, page.Unrecognised, page.Reason
		r.fingerprint, r.literal = fingerprintOf(page), p.box != nil && quotes(page.Records, r.query[p.box.Name])
	}
	r.records += len(page.Records) + page.LeftOut
	r.sample = append(r.sample, page.Records[:min(len(page.Records), maxSample-len(r.sample))]...)
	r.gain += page.New
	r.requests += page.Requests
	r.unfinished, r.broken = page.More, page.Broken
	r.fruitless++
	if page.New > 0 {
		r.fruitless = 0
	}
	p.noteDays(r, page.Records)
	p.history.pageSize = max(p.history.pageSize, len(page.Records)+page.LeftOut)
	if page.Cap > 0 && page.Cap >= p.cap.most {
		p.cap.size, p.cap.certain = page.Cap, true
		p.session.Note("the site shows at most %d matches of a query", page.Cap)
	}
	if page.Stuck && r.records >= p.cap.most {
		p.cap.size, p.cap.certain = r.records, true // it is split as if it were capped
	}
	for _, x := range p.prefixes {
		x.learnSpelling(r.query, page.Records)
		x.learnLetters(page.Records)
		x.learnOtherLetters(page.Records)
	}
	if len(p.keywords) == 0 {
		return
	}
	for _, record := range page.Records {
		if key := query.RecordKey(record); p.session.TimesSeen(key) == 1 {
			p.lexicon.Add(key, unlabelled(record))
			for _, k := range p.keywords {
				k.own.add(record)
			}
		}
	}
}

// unlabelled is a record's text without the labels of its fields, which are the template's.
func unlabelled(record response.Record) string {
	text := record.Text
	for _, name := range slices.Sorted(maps.Keys(record.Fields)) {
		text = strings.Replace(text, name+":", "", 1)
	}
	return record.Title + " " + text
}

// quotes reports whether there are several records, and all have the first word or sign of typed.
func quotes(records []response.Record, typed []string) bool {
	const several = 5 // fewer may have a sign such as "*" by chance
	if len(records) < several || len(typed) == 0 || typed[0] == "" {
		return false
	}
	first, _, _ := strings.Cut(strings.ToLower(typed[0]), " ")
	return !slices.ContainsFunc(records, func(r response.Record) bool {
		return !strings.Contains(strings.ToLower(r.Title+" "+r.Text), first)
	})
}

func fingerprintOf(page Page) uint64 {
	sum := query.Hash(strconv.Itoa(page.Total))
	for _, record := range page.Records {
		sum = sum*31 + query.RecordKey(record)
	}
	return sum
}
