package frontier

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// How many links from one date to another are followed, for each view.
const (
	calendarAllowance = 12
	archiveAllowance  = 20_000 // over fifty years of days
)

// calendars limits links from one dated page to another, which may go on for ever. It counts them
// by view: a URL without its date. Only its name tells an archive from a calendar.
type calendars map[string]int

const dateNames = "date|day|week|month|year|ym|datum|monat|jahr|mois|annee|fecha|mes"

const dates = `(?i)\b(?:19|20)\d\d[-/](?:1[0-2]|0?[1-9]|w\d\d?)(?:[-/]\d\d?)?\b` +
	`|\b\d\d?[-.]\d\d?[-.](?:19|20)\d\d\b|\by=(?:19|20)\d\d\b` +
	`|(?:\b|_)(?:` + dateNames + `)[=/][^&/]+`

var (
	datePattern = regexp.MustCompile(dates)
	// In a calendar, a bare year, 20200501 and a Unix time are dates too. Elsewhere they may be ids.
	calendarDatePattern = regexp.MustCompile(dates + `|[ck]alend\w*/(?:19|20)\d\d\b|\b(?:d|t|ts|time|timestamp|start|from)=\d{8,}`)
	dayOrMonthPattern   = regexp.MustCompile(`\b[md]=\d\d?\b`)

	calendarNames = regexp.MustCompile(`(?i)[ck]alend|agenda|\bcal\b|events`)
	archiveNames  = regexp.MustCompile(`(?i)^/(?:19|20)\d\d/|archi[ve]|news|blog|daily|diary|issue|edition|comic|\b(?:posts?|logs?)\b`)
)

func (c calendars) admit(l Link, a address) bool {
	if !mayHoldDate(l.From) || !mayHoldDate(l.URL) {
		return true
	}
	pattern := datePattern
	isCalendar := calendarNames.MatchString(a.canonical[len(a.origin):])
	if isCalendar {
		pattern = calendarDatePattern
	}
	from := precision(pattern, l.From)
	if from == 0 {
		return true
	}
	// Going down from a month to its days comes to an end.
	if to := precision(pattern, l.URL); to == 0 || to > from && !isCalendar {
		return true
	}
	view := dayOrMonthPattern.ReplaceAllLiteralString(pattern.ReplaceAllLiteralString(a.canonical, anyID), anyID)
	c[view]++
	return c[view] <= calendarAllowance || c[view] <= archiveAllowance && !isCalendar && archiveNames.MatchString(a.path)
}

// precision is how many parts a URL's date has: one for a year, three for a day, none without a date.
func precision(pattern *regexp.Regexp, url string) int {
	parts := 0
	for _, date := range pattern.FindAllString(url, -1) {
		parts += max(1, len(strings.FieldsFunc(date, isNotDigit)))
	}
	return parts
}

// mayHoldDate spares most URLs the cost of the patterns.
func mayHoldDate(url string) bool {
	for number := range strings.FieldsFuncSeq(url, isNotDigit) {
		if words.IsYear(number) || len(number) >= len("20200501") {
			return true
		}
	}
	for before := range strings.SplitAfterSeq(url, "=") {
		if name, ok := strings.CutSuffix(before, "="); ok && endsInDateName(strings.ToLower(name)) {
			return true
		}
	}
	return false
}

var dateNameList = strings.Split(dateNames, "|")

func endsInDateName(text string) bool {
	return slices.ContainsFunc(dateNameList, func(name string) bool { return strings.HasSuffix(text, name) })
}

func isNotDigit(r rune) bool { return r < '0' || r > '9' }
