package lookup

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A page with no records may say "no match" in words that we do not know. It may as well say "you have used
// up today's searches", or be the form again because the session has lapsed. It means "no match" if a value
// that no record has gets the same page, while a query that has worked before still works.

// trustedFor is how long after a query has worked its session is taken to hold.
const trustedFor = time.Minute

// silence is what is known of a site's pages without records.
type silence struct {
	working  formmodel.Query // the latest query that had records
	workedAt time.Time
	noMatch  []uint64 // the looks of the pages that have been shown to mean that
}

func (s *silence) noteWorking(query formmodel.Query, now time.Time) {
	s.working, s.workedAt = query, now
}

// explainSilence returns the reading with what its page means, or a better reading from a fresh session.
func (a *Asker) explainSilence(ctx context.Context, query formmodel.Query, r reading) (reading, error) {
	s := &a.silence
	if s.working == nil {
		r.Reason = "its page lists no records and does not say that nothing matches, and no search has yet had a match to compare with"
		return r, nil
	}
	if slices.Contains(s.noMatch, r.first.Look) && a.form.Now().Sub(s.workedAt) < trustedFor {
		r.meansNoMatch = true
		return r, nil
	}
	works, err := a.stillWorks(ctx)
	if err == nil && !works {
		if err = a.form.Renew(ctx); err == nil {
			r, err = a.read(ctx, query, true)
		}
		if err != nil || !r.isSilent() {
			return r, err
		}
		works, err = a.stillWorks(ctx)
	}
	if works {
		r.meansNoMatch, err = a.isLookOfNoMatch(ctx, query, r.first.Look)
	}
	if !r.meansNoMatch {
		r.Reason = "its page lists no records, and does not say that nothing matches"
	}
	return r, err
}

func (a *Asker) stillWorks(ctx context.Context) (bool, error) {
	control, err := a.read(ctx, a.silence.working, false)
	if control.records > 0 {
		a.silence.workedAt = a.form.Now()
	}
	return control.records > 0, err
}

// isLookOfNoMatch asks for a value that no record has, unless the look is known.
func (a *Asker) isLookOfNoMatch(ctx context.Context, query formmodel.Query, look uint64) (bool, error) {
	const maxLooks = 8 // a page that quotes more of its query than the judge can take out has a new one each time
	s := &a.silence
	if slices.Contains(s.noMatch, look) {
		return true, nil
	}
	odd := oddVariant(a.form.Target(false).Form, query)
	if odd == nil || look == 0 {
		return false, nil
	}
	control, err := a.read(ctx, odd, false)
	if err != nil || control.Verdict != response.Empty || control.first.Look != look {
		return false, err
	}
	// The searches may have run out just now, so the working query goes last.
	works, err := a.stillWorks(ctx)
	if works {
		s.noMatch = append(s.noMatch[max(0, len(s.noMatch)-maxLooks+1):], look)
	}
	return works, err
}

// oddVariant is a query with one of its texts replaced by one that no record has, or nil if the form takes none.
func oddVariant(form *formmodel.Form, query formmodel.Query) formmodel.Query {
	var unfilled formmodel.Query
	for _, field := range form.Fields {
		if !takesAnyText(field) {
			continue
		}
		odd := maps.Clone(query)
		odd[field.Name] = []string{oddLike(strings.Join(query[field.Name], " "))}
		switch _, err := form.Request(odd); {
		case err != nil:
		case len(query[field.Name]) > 0:
			return odd
		case unfilled == nil:
			unfilled = odd
		}
	}
	return unfilled
}

// takesAnyText is false for a choice, a date and the end of a range, in which no value is sure to match nothing.
func takesAnyText(field *formmodel.Field) bool {
	return len(field.Options) == 0 && field.Partner == "" && slices.Contains([]string{"text", "search", "number", "tel"}, field.Type)
}

// oddLike keeps the shape of a long number, since a site may refuse any other. A short one is likely to be some record's.
func oddLike(text string) string {
	const oddDigits, leastDigits = "9873", 4
	digits := 0
	odd := strings.Map(func(r rune) rune {
		if !unicode.IsDigit(r) {
			return r
		}
		digits++
		return rune(oddDigits[(digits-1)%len(oddDigits)])
	}, text)
	if digits < leastDigits {
		return ask.OddWord
	}
	return odd
}
