package typed

import (
	"slices"
	"strconv"
)

// Not every site counts years from the same start: 2024 is 2567 in Thailand, 1403 in Iran and 113 in Taiwan.
const (
	buddhistOffset              = 543
	firstBuddhist, lastBuddhist = 2300, 2800
	// A date in digits before this year is more likely of a Hijri calendar than of the Middle Ages.
	firstPlainYear = 1500
)

var (
	// ownEras are the languages and regions where a year may be of another era.
	ownEras = []string{"th", "lo", "fa", "ps", "ar", "TH", "TW", "IR", "AF", "SA"}
	// closeEras are those whose own years, such as Nepal's 2081, cannot be told from Gregorian ones.
	closeEras = []string{"ne", "am", "NP", "ET"}
)

func (r *Reader) isIn(places []string) bool {
	return slices.Contains(places, r.language) || slices.Contains(places, r.region)
}

// gregorianYear fails on a year that may be of another calendar. named says that the month has a Gregorian name.
func (r *Reader) gregorianYear(digits string, named bool) (year int, ok bool) {
	year, _ = strconv.Atoi(digits) // they are digits
	switch {
	case !named && r.isIn(closeEras):
		return 0, false
	case len(digits) == 2:
		const firstYear = 1969 // as in package time
		return firstYear + (year+100-firstYear%100)%100, !r.isIn(ownEras)
	case len(digits) != 4 || year < 1000:
		return 0, false
	case year < firstPlainYear:
		return year, named || r.language != "" && !r.isIn(ownEras)
	case firstBuddhist <= year && year <= lastBuddhist:
		return year - buddhistOffset, r.isIn([]string{"th", "TH"})
	}
	return year, true
}
