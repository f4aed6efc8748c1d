package replay

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Many sites say on each page when it was drawn. Such a stamp is told from a record's own date or time
// in any language: it has a new time of day or the date of the fetch, and it has changed in the same
// place on most records. A hearing that is moved from 10:00 to 11:00 changes one record, and a
// renewal of all licences has neither today's date nor a new time of day.

const (
	stampReach   = 4 // words from a stamp's time or date to its other words, such as the weekday
	leastStamped = 3 // records, below which "most" says nothing
)

var (
	timeOfDay   = regexp.MustCompile(`\d[:h時时]\d\d`)
	numericDate = regexp.MustCompile(`\d+[-/]\d+[-/]\d+|\d+\.\d+\.\d{4}|\d{4}\.\d+\.\d+`) // not "10.30.15", which may be a time
	digits      = regexp.MustCompile(`\d+`)
	fullYear    = regexp.MustCompile(`(^|\D)(19|20)\d\d($|\D)`)
	// joiningWord matches what stands between a date and its time: "at", "um", "kl." or a dash.
	joiningWord = regexp.MustCompile(`^(\p{Ll}{1,3}\.?|\p{Pd})$`)
)

// newTime is a word that has changed, and that may be part of a stamp. It is placed by the unchanged
// words on both sides, since either of them may be the record's own.
type newTime struct{ after, before string }

// newTimes lists the words in which a part of a record has changed. onlyTimes is false if one cannot be a stamp's.
func newTimes(part, was, is string, fetched time.Time) (times []newTime, onlyTimes bool) {
	old, now := strings.Fields(was), strings.Fields(is)
	if len(old) != len(now) {
		return nil, false
	}
	place := func(at, step int) string {
		i := at
		for 0 <= i && i < len(now) && old[i] != now[i] {
			i += step
		}
		neighbour := ""
		if 0 <= i && i < len(now) {
			neighbour = now[i]
		}
		return fmt.Sprintf("%s %+d %s", part, at-i, neighbour)
	}
	for i := range now {
		if old[i] == now[i] {
			continue
		}
		if isOnOwnDay(old, now, i, fetched) {
			return nil, false
		}
		from, to := max(i-stampReach, 0), min(i+stampReach+1, len(now))
		if len(times) == maxTimes || !hasNewTimeOfDay(old[from:to], now[from:to]) && !hasDate(now[from:to], fetched) {
			return nil, false
		}
		times = append(times, newTime{place(i, -1), place(i, 1)})
	}
	return times, true
}

// maxTimes bounds the words that the stamps of one part have.
const maxTimes = 32

func hasNewTimeOfDay(old, now []string) bool {
	for i := range now {
		if old[i] != now[i] && timeOfDay.MatchString(now[i]) && clock(old[i]) != clock(now[i]) {
			return true
		}
	}
	return false
}

// isOnOwnDay reports whether the word at a place is the time of a date that has not changed, and that is
// not the day of the fetch, as in "5 March 2031 at 14:30". No clock shows that, on however many records it is.
func isOnOwnDay(old, now []string, at int, fetched time.Time) bool {
	if !timeOfDay.MatchString(now[at]) {
		return false
	}
	dated := at
	if dated > 0 && !fullYear.MatchString(now[dated]) {
		dated--
	}
	if dated > 0 && joiningWord.MatchString(now[dated]) {
		dated--
	}
	dateIn := func(words []string) []string {
		date := slices.Clone(words[max(dated-2, 0) : dated+1]) // the day and the month may be words of their own
		date[len(date)-1] = strings.TrimSuffix(words[dated], clock(words[dated]))
		return date
	}
	date := dateIn(now)
	return fullYear.MatchString(date[len(date)-1]) && slices.Equal(dateIn(old), date) && !hasDate(date, fetched)
}

// clock is a word from its time of day on, as "0:30:00Z" is of "2024-03-05T10:30:00Z".
func clock(word string) string {
	if at := timeOfDay.FindStringIndex(word); at != nil {
		return word[max(at[0]-1, 0):]
	}
	return ""
}

// hasDate reports whether words have the date of a moment, in some time zone. A month's name may be in
// any language, so the month is checked only in a date that is all numbers.
func hasDate(words []string, moment time.Time) bool {
	text := strings.Join(words, " ")
	numeric := numericDate.FindAllString(text, -1)
	return slices.ContainsFunc([]int{-1, 0, 1}, func(days int) bool {
		year, month, day := moment.AddDate(0, 0, days).Date()
		if len(numeric) == 0 {
			return hasNumbers(text, day, year) || hasNumbers(text, day, year%100)
		}
		return slices.ContainsFunc(numeric, func(date string) bool {
			return hasNumbers(date, day, int(month), year) || hasNumbers(date, day, int(month), year%100)
		})
	})
}

// hasNumbers reports whether a text has each of these numbers in a place of its own, in any order.
func hasNumbers(text string, wanted ...int) bool {
	for _, number := range digits.FindAllString(text, -1) {
		n, _ := strconv.Atoi(number) // one that is too large is no part of a date
		if at := slices.Index(wanted, n); at >= 0 {
			wanted = slices.Delete(wanted, at, at+1)
		}
	}
	return len(wanted) == 0
}

// stamps counts, for each place, the records that have a new time there.
type stamps map[string]int

func (s stamps) add(times []newTime) {
	const maxPlaces = 1 << 16 // a stamp's place is on the first records already
	counted := map[string]bool{}
	for _, t := range times {
		for _, place := range []string{t.after, t.before} {
			if !counted[place] && (s[place] > 0 || len(s) < maxPlaces) {
				s[place]++
				counted[place] = true
			}
		}
	}
}

// explain reports whether all the times are stamps, where so many records were compared.
func (s stamps) explain(times []newTime, compared int) bool {
	return !slices.ContainsFunc(times, func(t newTime) bool {
		records := max(s[t.after], s[t.before])
		return records < leastStamped || 2*records <= compared
	})
}
