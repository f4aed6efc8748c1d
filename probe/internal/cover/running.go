package cover

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// Some registers can only be searched by a whole number, such as that of a case. If the form gives an
// example, the numbers on either side of it are asked for until they run out. Other series may exist, so
// that proves nothing.

// exampleNumber finds "AB-10432" and "2024/00123": a fixed beginning, and then the part that runs.
var exampleNumber = regexp.MustCompile(`(?:^|[\s(:"“])((?:[\pL\d]+[-/.])*\pL{0,4})(\d{3,9})(?:$|[\s),"”]|\.(?:\s|$))`)

// series is the numbers that are written as an example is.
type series struct {
	box           *space.Box
	prefix        string
	digits, start int
}

func seriesOf(box *space.Box) (series, bool) {
	match := exampleNumber.FindStringSubmatch(box.Help)
	if match == nil {
		return series{}, false
	}
	start, _ := strconv.Atoi(match[2]) // it has at most nine digits
	s := series{box: box, prefix: match[1], start: start}
	if strings.HasPrefix(match[2], "0") {
		s.digits = len(match[2])
	}
	return s, true
}

func (s series) at(n int) string { return fmt.Sprintf("%s%0*d", s.prefix, s.digits, n) }

// walk reads a series, and reports whether its numbers are those of records.
func (s series) walk(ctx context.Context, site *survey.Site, tree *taskTree) (isSeries bool, err error) {
	const maxHole = 15 // numbers in a row that have no record, within a series
	site.Tactic = "running numbers"
	first, last := s.start, s.start
	for _, step := range []int{1, -1} {
		for n, misses := s.start+min(step, 0), 0; n >= 0 && misses < maxHole; n += step {
			region := space.Region{}.WithValues(space.One(s.box.Name, s.at(n)))
			a, err := site.Read(ctx, ledger.Needed, region, func(a survey.Answer) bool { return !namesRecord(a, s.at(n)) })
			switch {
			case err != nil:
				return true, err
			case a.Rows > 0 && !isSeries && !namesRecord(a, s.at(n)):
				return false, nil // it is a postal code, or the like
			case a.Rows > 0:
				isSeries, misses, first, last = true, 0, min(first, n), max(last, n)
			default:
				misses++
			}
			if a.End == ledger.Failed {
				tree.Wanted = append(tree.Wanted, &proof.Node{Region: region})
			}
		}
	}
	if isSeries {
		site.Note("%q was asked for the numbers from %s to %s, and %d beyond each: another series may have more records", s.box.Label, s.at(first), s.at(last), maxHole)
	}
	return isSeries, nil
}

// namesRecord reports whether an answer is only a record or two with the number that was asked for.
func namesRecord(a survey.Answer, number string) bool {
	const most = 2
	return a.Rows <= most && len(a.Sample) > 0 && strings.Contains(a.Sample[0].Title+" "+a.Sample[0].Text, number)
}
