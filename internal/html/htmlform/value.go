package htmlform

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/bidi"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// A browser lets a control hold only the values that suit its type. This file does the same, so that a
// request is one that a person could have sent.

// Limits are the attributes that bound a number, as written.
type Limits struct {
	Min, Max      string
	step, initial string
}

// sanitize is the HTML standard's value sanitization algorithm for the control's type.
func (c *Control) sanitize(value string) string {
	switch c.Kind {
	case "text", "search", "tel", "password":
		return withoutNewlines.Replace(value)
	case "url", "email":
		parts := []string{withoutNewlines.Replace(value)}
		if c.Kind == "email" && c.Multiple {
			parts = strings.Split(parts[0], ",")
		}
		for i, part := range parts {
			parts[i] = strings.TrimFunc(part, isASCIISpace)
		}
		return strings.Join(parts, ",")
	case "number":
		return keepIf(value, !math.IsNaN(number(value, math.NaN())))
	case "range":
		return c.Limits.clamp(value)
	case "color":
		return color(value)
	case "date":
		return keepIf(value, validDate(value))
	case "month":
		return keepIf(value, validDate(value+"-01"))
	case "week":
		return keepIf(value, validWeek(value))
	case "time":
		return keepIf(value, timePattern.MatchString(value))
	case "datetime-local":
		return localDateTime(value)
	case "file":
		return ""
	}
	return value
}

var (
	withoutNewlines = strings.NewReplacer("\r", "", "\n", "")

	numberPattern = regexp.MustCompile(`^-?(\d+|\d*\.\d+)([eE][-+]?\d+)?$`)
	datePattern   = regexp.MustCompile(`^(\d{4,8})-(\d\d)-(\d\d)$`)
	weekPattern   = regexp.MustCompile(`^(\d{4,8})-W(\d\d)$`)
	timePattern   = regexp.MustCompile(`^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?$`)
)

// keepIf is value if it is valid, or else empty.
func keepIf(value string, valid bool) string {
	if valid {
		return value
	}
	return ""
}

// number reads a number as the HTML standard writes one.
func number(text string, otherwise float64) float64 {
	if n, err := strconv.ParseFloat(text, 64); err == nil && numberPattern.MatchString(text) {
		return n
	}
	return otherwise
}

// clamp moves a slider to the allowed position nearest to value, or to its middle.
func (l Limits) clamp(value string) string {
	low := number(l.Min, 0)
	high := max(low, number(l.Max, 100))
	n := min(max(number(value, low/2+high/2), low), high)
	if !strings.EqualFold(l.step, "any") {
		step := number(l.step, 1)
		if step <= 0 {
			step = 1
		}
		base := number(l.Min, number(l.initial, 0))
		stepped := decimal(base + math.Floor(decimal((n-base)/step)+0.5)*step)
		if stepped > high {
			stepped = decimal(stepped - step)
		} else if stepped < low {
			stepped = decimal(stepped + step)
		}
		if low <= stepped && stepped <= high {
			n = stepped
		}
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// decimal rounds away the error of binary arithmetic, since browsers step in decimal.
func decimal(n float64) float64 { return number(fmt.Sprintf("%.15g", n), n) }

// numbersIn are the numbers of a pattern's groups, from place 1 on. It is nil if the pattern does not match.
func numbersIn(pattern *regexp.Regexp, text string) []int {
	var numbers []int
	for _, group := range pattern.FindStringSubmatch(text) {
		n, _ := words.LeadingInt(group)
		numbers = append(numbers, n)
	}
	return numbers
}

func validDate(value string) bool {
	n := numbersIn(datePattern, value)
	if n == nil || n[1] == 0 {
		return false
	}
	const lastMilli = 8.64e15 // browsers' dates end here
	date := time.Date(n[1], time.Month(n[2]), n[3], 0, 0, 0, 0, time.UTC)
	return int(date.Month()) == n[2] && date.Day() == n[3] && date.UnixMilli() <= lastMilli
}

func validWeek(value string) bool {
	n := numbersIn(weekPattern, value)
	if n == nil || n[1] == 0 {
		return false
	}
	_, last := time.Date(n[1], time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek()
	return 1 <= n[2] && n[2] <= last
}

// localDateTime writes a date and time in its shortest form.
func localDateTime(value string) string {
	date, clock, _ := strings.Cut(strings.Replace(value, " ", "T", 1), "T")
	if !validDate(date) || !timePattern.MatchString(clock) {
		return ""
	}
	if strings.Contains(clock, ".") {
		clock = strings.TrimSuffix(strings.TrimRight(clock, "0"), ".")
	}
	if len(clock) == len("hh:mm:ss") {
		clock = strings.TrimSuffix(clock, ":00")
	}
	return date + "T" + clock
}

// direction is what a dirname attribute sends for the control when it holds value.
func (c *Control) direction(value string) string {
	if c.dir != "auto" {
		return cmp.Or(c.dir, "ltr")
	}
	return directionOf(value)
}

// directionOf is the direction of a text's first letter that has one.
func directionOf(text string) string {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return "ltr"
		case bidi.R, bidi.AL:
			return "rtl"
		}
	}
	return "ltr"
}

// directional are the kinds of control on which dirname has an effect.
var directional = words.Set(`hidden text search tel url email password submit textarea`)
