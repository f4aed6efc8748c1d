package cover

import (
	"context"
	"math"
	"regexp"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A site may take only so many days at a time, and a recipe may ask for so many. A recipe's dates are
// gone through from the first to the last. Other sites give no bounds, so the strides go back from
// today and then forward, until the records have run out. The checker makes an assumption of that.

const (
	yearDays = 365
	// Records have run out after so many empty strides, and at least so many empty days, and several
	// times the longest empty stretch among them.
	emptyStrides, emptyDays, gapFactor = 10, 60, 4
	futureStrides                      = 2
	// Single strides are then asked ever further off, in case there is an older run of records.
	farthestYears = 64
)

// usualStrides are tried after any that the page or a refusal names.
var usualStrides = []int64{3650, 365, 180, 90, 31, 30, 27, 14, 6, 1, 0}

var smallNumber = regexp.MustCompile(`\b\d{1,3}\b`)

// numbersIn are a text's numbers from least to most, in its order.
func numbersIn(text string, least, most int) (numbers []int) {
	for _, digits := range smallNumber.FindAllString(text, -1) {
		if n, _ := strconv.Atoi(digits); least <= n && n <= most {
			numbers = appendNew(numbers, n)
		}
	}
	return numbers
}

func (r *rangeCutter) today() int64 { return max(r.First, min(r.site.Today, r.Last)) }

// findStride looks for the longest window that the site takes, given its refusal of the whole range.
func (r *rangeCutter) findStride(ctx context.Context, d *division, whole survey.Answer) (found bool, err error) {
	const maxNamed = 2
	widths := []int64{0}
	if !r.OneDay {
		widths = []int64{r.today() - max(r.First, space.NewYearsDay(1970))} // it may only be old or future dates that it refuses
		named := numbersIn(whole.Detail+" "+r.site.Text, 5, yearDays+1)
		for _, n := range named[:min(len(named), maxNamed)] {
			widths = append(widths, int64(n), int64(n-1))
		}
		widths = append(widths, usualStrides...)
	}
	// Beside a box it may be a word that the site wants. It then refuses a single day in the same words.
	if r.site.Space.Main != nil && !r.OneDay {
		a, err := r.site.Read(ctx, ledger.Trial, d.whole.region().With(r.between(r.today(), r.today())), survey.AfterOnePage)
		if err != nil || a.End == ledger.Refused && a.Detail == whole.Detail {
			return false, err
		}
	}
	refused := int64(math.MaxInt64)
	for _, width := range widths {
		if width >= refused {
			continue
		}
		t := d.part(r.between(r.today()-width, r.today()))
		if err := d.lookUntil(ctx, t, r.capacity.overflows); err != nil || !t.answer.Rejected() {
			r.isLimited, r.stride = err == nil, width
			return err == nil, err
		}
		if !t.answer.Silent {
			refused = width
		}
	}
	return false, nil
}

// between is the window between two days, given in either order.
func (r *rangeCutter) between(from, to int64) space.Window {
	return space.Window{Range: r.Range, From: max(min(from, to), r.First), To: min(max(from, to), r.Last), Closed: true}
}

// strides cuts a region into windows of the length that the site takes.
func (r *rangeCutter) strides(ctx context.Context, d *division) (bool, error) {
	if r.Span > 0 {
		for from := r.First; from <= r.Last; from += r.stride + 1 {
			if err := d.add(ctx, d.part(r.between(from, from+r.stride))); err != nil {
				return false, err
			}
		}
		return true, nil
	}
	for _, way := range []int64{-1, 1} {
		s := strider{rangeCutter: r, d: d, way: way, at: r.today(), width: r.stride}
		if r.stride == 0 && way > 0 {
			s.at++
		}
		if err := s.walk(ctx); err != nil {
			return false, err
		}
	}
	return true, nil
}

// strider walks the dates in one direction. Neighbouring windows share a day, since an end may be left out.
type strider struct {
	*rangeCutter
	d     *division
	way   int64
	at    int64
	width int64 // less than the stride while the site refuses that

	empty      int64 // days since the last record; negative while there are known to be more ahead
	longestGap int64
}

func (s *strider) walk(ctx context.Context) error {
	for s.First <= s.at && s.at <= s.Last {
		if s.empty >= s.enoughEmptyDays() {
			if goesOn, err := s.lookFurther(ctx); err != nil || !goesOn {
				return err
			}
		}
		t := s.d.part(s.between(s.at, s.at+s.way*s.width))
		if err := s.d.lookUntil(ctx, t, s.capacity.overflows); err != nil {
			return err
		}
		// A window is refused if it lies partly before the site's earliest day. Many take none after today.
		isRefused := t.answer.End == ledger.Refused
		if isRefused && s.way < 0 && s.width > 1 {
			s.width /= 2
			continue
		}
		if isRefused {
			s.d.cut.Parts = append(s.d.cut.Parts, t.node)
			return nil
		}
		if err := s.d.add(ctx, t); err != nil {
			return err
		}
		s.moveOn(t.answer.HasMatches())
	}
	return nil
}

func (s *strider) moveOn(hadMatches bool) {
	step := max(s.width, 1)
	s.at += s.way * step
	if s.at == s.First || s.at == s.Last { // the last window has had that day, unless each is a single one
		s.at += s.way * min(s.width, 1)
	}
	if hadMatches {
		s.longestGap, s.empty = max(s.longestGap, min(s.empty, yearDays), 1), min(s.empty, 0)
	} else {
		s.empty += step
	}
	if hadMatches && s.width < s.stride {
		s.width = min(s.stride, s.width+s.width/2+1)
	}
}

// enoughEmptyDays is the stretch without records after which they are taken to have run out.
func (s *strider) enoughEmptyDays() int64 {
	step := max(s.stride, 1)
	if s.way > 0 && s.longestGap == 0 {
		return futureStrides * min(step, yearDays)
	}
	return max(emptyStrides*min(step, yearDays), emptyDays, gapFactor*s.longestGap)
}

// lookFurther asks for single windows at doubling distances in the past, and reports whether one has records.
func (s *strider) lookFurther(ctx context.Context) (goesOn bool, err error) {
	s.site.Tactic = "look for older records"
	for years := int64(1); s.way < 0 && years <= farthestYears; years *= 2 {
		day := s.at - years*yearDays - s.stride
		if day < s.First {
			break
		}
		a, err := s.site.Read(ctx, ledger.Needed, s.d.whole.region().With(s.between(day, day+s.stride)), survey.AfterOnePage)
		if err != nil || a.End >= ledger.Failed {
			return false, err
		}
		if a.HasMatches() {
			s.empty, s.longestGap = day-s.at, 0 // so it walks on at least that far
			return true, nil
		}
	}
	return false, nil
}
