package typed

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// ReadDay reads "2024-01-31", "today", "today-30" or "today+7". The empty text is today.
func ReadDay(text string, now time.Time) (time.Time, bool) {
	offset, relative := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(cmp.Or(text, "today"), " ", "")), "today")
	if !relative {
		day, err := time.Parse(time.DateOnly, text)
		return day, err == nil
	}
	days, err := strconv.ParseInt(cmp.Or(offset, "0"), 10, 17)
	return time.Date(now.Year(), now.Month(), now.Day()+int(days), 0, 0, 0, 0, time.UTC), err == nil
}
