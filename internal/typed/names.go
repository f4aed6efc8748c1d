package typed

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/goodsign/monday"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// names are the words of dates in every language that is known, as dateTokens spells them.
type names struct {
	months   map[string]map[string]time.Month // by language and name; 0 if the name fits two months
	weekdays map[string][]time.Weekday        // what the word means in any language
	fillers  map[string]bool                  // words that say nothing, as in "1st of May" and "3 de mayo de 2024"
}

// dateTokens are a date's numbers and words, in lower case and without accents.
func dateTokens(text string) []string {
	tokens := dateToken.FindAllString(strings.ToLower(text), -1)
	for i, token := range tokens {
		// In other scripts, the marks are vowels that tell months apart.
		if first, _ := utf8.DecodeRuneInString(token); unicode.In(first, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
			tokens[i] = words.Fold(token)
		}
	}
	return tokens
}

func isNumber(token string) bool { return token != "" && token[0] <= '9' }

func dateWords(text string) []string { return slices.DeleteFunc(dateTokens(text), isNumber) }

// month is 0 if the name is none in the language. With no language, it is 0 too if languages differ on
// it: "listopada" is October in Croatian, and November in Polish.
func (n names) month(name, language string) (found time.Month) {
	if language != "" {
		return n.monthIn(name, language)
	}
	for _, months := range n.months {
		if month, ok := months[name]; ok {
			if month == 0 || found != 0 && month != found {
				return 0
			}
			found = month
		}
	}
	return found
}

// monthIn takes English names too, since servers print them on sites in any language. It does not
// take one that may be short for another month: in Finnish, "mar" may be marraskuu, November.
func (n names) monthIn(name, language string) time.Month {
	if month, ok := n.months[language][name]; ok {
		return month
	}
	english := n.months["en"][name]
	for own, month := range n.months[language] {
		if strings.HasPrefix(own, name) && month != english {
			return 0
		}
	}
	return english
}

// addMonth passes over a name such as "3月", which is a number and a filler.
func (n names) addMonth(locale, name string, month time.Month) {
	tokens, language := dateTokens(name), locale[:2]
	if len(tokens) != 1 || isNumber(tokens[0]) {
		return
	}
	if n.months[language] == nil {
		n.months[language] = map[string]time.Month{}
	}
	if earlier, ok := n.months[language][tokens[0]]; ok && earlier != month {
		month = 0
	}
	n.months[language][tokens[0]] = month
}

func (n names) addWeekday(name string, day time.Weekday) {
	for _, word := range dateWords(name) {
		if !slices.Contains(n.weekdays[word], day) {
			n.weekdays[word] = append(n.weekdays[word], day)
		}
	}
}

// calendarNames draws on two libraries. One has a month's name as it stands in a date, such as the
// Czech "března", and the other as it stands alone, "březen". Sites write both.
var calendarNames = sync.OnceValue(func() names {
	n := names{
		months:   map[string]map[string]time.Month{"en": {"sept": time.September}},
		weekdays: map[string][]time.Weekday{},
		fillers:  map[string]bool{},
	}
	for _, word := range dateWords(`st nd rd th of the at de del er le am den um º r г года р ж gada m d 年 月 日 년 월 일 พ.ศ ค.ศ ที่`) {
		n.fillers[word] = true
	}
	for name, open := range knownLocales {
		locale := open()
		for month := time.January; month <= time.December; month++ {
			n.addMonth(name, locale.MonthWide(month), month)
			n.addMonth(name, locale.MonthAbbreviated(month), month)
		}
		for day := time.Sunday; day <= time.Saturday; day++ {
			n.addWeekday(locale.WeekdayWide(day)+" "+locale.WeekdayAbbreviated(day), day)
		}
	}
	for _, locale := range monday.ListLocales() {
		for month := time.January; month <= time.December; month++ {
			day := time.Date(2024, month, int(month), 0, 0, 0, 0, time.UTC)
			n.addMonth(string(locale), monday.Format(day, "January", locale), month)
			n.addMonth(string(locale), monday.Format(day, "Jan", locale), month)
		}
		for i := range 7 {
			day := sampleDay.AddDate(0, 0, i)
			n.addWeekday(monday.Format(day, "Monday", locale)+" "+monday.Format(day, "Mon", locale), day.Weekday())
		}
	}
	return n
})
