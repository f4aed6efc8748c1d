package typed

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// clockTime matches the time at the end of a date: " 2:05 pm" or "T14:05:00.000+0100".
var clockTime = regexp.MustCompile(`(?i)(?P<before>[T\s,]+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?` +
	`\s*(?:(?P<half>[ap])\.?m\.?|uhr|h)?` +
	`\s*(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<hours>\d\d)(?::?(?P<minutes>\d\d))?)?$`)

// cutClock splits a text into its date and its time, which is written as "T14:05:00+01:00" or is empty.
func cutClock(text string) (date, clock string, ok bool) {
	found := clockTime.FindStringSubmatch(text)
	if found == nil {
		return text, "", true
	}
	part := func(name string) string { return found[clockTime.SubexpIndex(name)] }
	hour, _ := strconv.Atoi(part("hour")) // they are digits
	if half := strings.ToLower(part("half")); half != "" {
		if hour > 12 {
			return "", "", false
		}
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	// "10:00-11:00" is a span of time. An offset comes after seconds, after "GMT", or in ISO's form.
	if part("sign") == "-" && part("second")+part("utc") == "" && part("before") != "T" {
		return "", "", false
	}
	clock = fmt.Sprintf("T%02d:%s:%s", hour, part("minute"), cmp.Or(part("second"), "00"))
	layout := "T15:04:05Z07:00"
	switch {
	case part("sign") != "":
		clock += part("sign") + part("hours") + ":" + cmp.Or(part("minutes"), "00")
	case part("utc") != "":
		clock += "Z"
	default:
		layout = "T15:04:05"
	}
	t, err := time.Parse(layout, clock)
	return strings.TrimSuffix(text, found[0]), t.Format(layout), err == nil
}
