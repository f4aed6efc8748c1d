package api

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// The trials that find how a call is paged. Each changes one parameter of a call that lists records, and
// compares the two answers.

const (
	maxCandidates = 3    // of each kind
	largestPage   = 1000 // rows
)

// pagingTrials is the work of finding a pager.
type pagingTrials struct {
	send  Send
	call  Call
	page  Page     // its answer
	hints []string // parameters that were seen to change when the page was turned
	pager pager
}

func (t *pagingTrials) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{t.findCounter, t.findCursor, t.findFirst, t.findSize} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// numbers are the call's whole numbers, and those that only its answer names, as in "limit": 20.
func (t *pagingTrials) numbers() (all []Parameter) {
	all = t.call.Parameters()
	for _, echo := range envelope(t.page.Body, false) {
		path := pathOf(echo.Name)
		echo.Name = path[len(path)-1]
		isSent := slices.ContainsFunc(all, func(p Parameter) bool { return slices.Equal(ownWords(p.Name), ownWords(echo.Name)) })
		if lang.EchoedParameter.Has(strings.Join(ownWords(echo.Name), "")) && !isSent && echo.kind == number {
			all = append(all, echo)
		}
	}
	return slices.DeleteFunc(all, func(p Parameter) bool {
		_, isWhole := p.integer()
		return !isWhole && !p.kind.isBlank() || !mayBeChanged(p.Name)
	})
}

// ranked returns the best few of some parameters, without those of the rank 0.
func ranked(all []Parameter, rank func(Parameter) int) []Parameter {
	all = slices.DeleteFunc(slices.Clone(all), func(p Parameter) bool { return rank(p) == 0 })
	slices.SortStableFunc(all, func(a, b Parameter) int { return cmp.Compare(rank(b), rank(a)) })
	return all[:min(len(all), maxCandidates)]
}

func (t *pagingTrials) rankAsCounter(p Parameter) int {
	n, isSet := p.integer()
	isSize := n > 1 && (namesSize(p.Name) || isCalled(p.Name, lang.High))
	switch isNamed := namesPosition(p.Name); {
	case isSize, !isSet && (namesCursor(p.Name) || namesSize(p.Name) || isCalled(p.Name, lang.Low)):
		return 0
	case isNamed && slices.Contains(t.hints, p.Name):
		return 4
	case isNamed && isSet:
		return 3
	case isNamed, slices.Contains(t.hints, p.Name):
		return 2
	case isSet && t.page.hasMore() && t.isEchoed(p): // the answer says where it stands, in words that we lack
		return 1
	}
	return 0
}

// isEchoed reports whether the answer repeats a parameter with its value.
func (t *pagingTrials) isEchoed(p Parameter) bool {
	return slices.ContainsFunc(envelope(t.page.Body, false), func(echo Parameter) bool {
		return slices.Equal(ownWords(echo.Name), ownWords(p.Name)) && echo.Value() == p.Value()
	})
}

// findCounter raises each likely number by one. An offset then shifts the rows by one, and a page's
// number brings other rows, or none.
func (t *pagingTrials) findCounter(ctx context.Context) error {
	for _, p := range ranked(t.numbers(), t.rankAsCounter) {
		if t.pager.position() != "" {
			break
		}
		at, isSet := p.integer()
		if !isSet && isCalled(p.Name, lang.Page) {
			at = 1
		}
		if err := t.tryCounter(ctx, p.Name, at); err != nil {
			return err
		}
		if t.pager.position() != "" {
			t.call = t.call.withInteger(p.Name, at)
		}
	}
	return nil
}

func (t *pagingTrials) tryCounter(ctx context.Context, name string, at int) error {
	other, err := t.send(ctx, t.call.withInteger(name, at+1))
	had := t.page.Records
	switch {
	case err != nil, other.Failed:
		return err
	case other.lists() && len(had) > 1 && other.Records[0].ID == had[1].ID:
		t.pager.Offset = name
		t.noteEnd(other)
	case other.lists() && other.Records[0].ID == had[0].ID: // the site may round an offset down to a whole page
		if other, err = t.send(ctx, t.call.withInteger(name, at+t.page.rows())); t.continues(other) {
			t.pager.Offset = name
		}
	case t.continues(other), !other.lists() && !t.page.hasMore() && namesPosition(name):
		if len(had) == 1 && !isCalled(name, lang.Page) {
			t.pager.Offset = name // with one row to a page, only the name can tell
		} else {
			t.pager.Page = name
		}
	}
	return err
}

// noteEnd finds the parameter that says where a page ends, by its name, or because the page has
// become shorter now that it starts later.
func (t *pagingTrials) noteEnd(shifted Page) {
	offset, _ := t.call.Get(t.pager.Offset).integer()
	hasShrunk := t.page.hasMore() && shifted.rows() == t.page.rows()-1
	for _, p := range t.numbers() {
		n, _ := p.integer()
		fits := n == offset+t.page.rows() || n == offset+t.page.rows()-1
		isNamed := isCalled(p.Name, lang.High) && !namesSize(p.Name) && (fits || !t.page.hasMore() && n > offset+t.page.rows() && namesEnd(p.Name))
		if t.pager.End+t.pager.Size == "" && p.Name != t.pager.Offset && (isNamed || fits && hasShrunk) {
			t.pager.End = p.Name
		}
	}
}

func namesEnd(name string) bool { return slices.Contains(ownWords(name), "end") }

// continues reports whether a page has only further records of the same answer.
func (t *pagingTrials) continues(other Page) bool {
	had := map[string]bool{}
	for _, record := range t.page.Records {
		had[record.ID] = true
	}
	isSameAnswer := other.Total == t.page.Total || other.Total == 0 || other.Approximate
	return other.lists() && isSameAnswer && !slices.ContainsFunc(other.Records, func(r response.Record) bool { return had[r.ID] })
}

// findCursor sends each likely value of the answer in each likely parameter.
func (t *pagingTrials) findCursor(ctx context.Context) error {
	if t.pager.Page+t.pager.Offset+t.pager.From != "" {
		return nil
	}
	for _, source := range ranked(envelope(t.page.Body, true), rankAsCursor) {
		for _, name := range t.cursorParameters(source) {
			other, err := t.send(ctx, t.call.withValues(name, "", source.Values))
			if err != nil {
				return err
			}
			isLast := other.Verdict == response.Empty && !t.page.hasMore() && namesCursor(name)
			if t.continues(other) || isLast {
				t.pager.Cursor, t.pager.From = name, source.Name
				return nil
			}
		}
	}
	return nil
}

func rankAsCursor(p Parameter) int {
	isAddress := strings.HasPrefix(p.Value(), "/") || strings.Contains(p.Value(), "://")
	isBackward := isCalled(p.Name, lang.Back) && !isCalled(p.Name, lang.High) && !slices.Contains(ownWords(p.Name), "last") || isCalled(p.Name, lang.Low)
	switch {
	case p.Value() == "" || p.kind == boolean || isAddress || isBackward:
		return 0
	case !namesCursor(p.Name) && !isCalled(p.Name, lang.Next):
		return 0
	case strings.Contains(p.Name, "[-1]"):
		return 1
	}
	return 2
}

// cursorParameters are the call's own that may take a cursor, or else those that the answer's name for it suggests.
func (t *pagingTrials) cursorParameters(source Parameter) (names []string) {
	if t.pager.Cursor != "" {
		return []string{t.pager.Cursor}
	}
	for _, p := range t.call.Parameters() {
		if isCursor(p) {
			names = append(names, p.Name)
		}
	}
	for _, hint := range t.hints {
		if _, isNumber := t.call.Get(hint).integer(); !isNumber && mayBeChanged(hint) && !slices.Contains(names, hint) {
			names = slices.Insert(names, 0, hint)
		}
	}
	if len(names) == 0 && t.page.Next == nil {
		path := pathOf(source.Name)
		own := path[len(path)-1]
		if bare := nextPrefix.ReplaceAllString(own, ""); bare != own && bare != "" {
			names = append(names, strings.ToLower(bare[:1])+bare[1:])
		}
		if last := ownWords(own); len(last) > 1 && lang.CursorParameter.Has(last[len(last)-1]) {
			names = append(names, last[len(last)-1])
		}
		names = slices.Compact(append(names, own))
	}
	return names[:min(len(names), 2)]
}

var nextPrefix = regexp.MustCompile(`(?i)^next[_-]?`)

// findFirst tells whether the site counts from 0 or from 1. One that counts from 1 refuses 0, or takes it for 1.
func (t *pagingTrials) findFirst(ctx context.Context) error {
	name := t.pager.Page + t.pager.Offset
	if name == "" || t.pager.First != nil {
		return nil
	}
	at, _ := t.call.Get(name).integer()
	if t.pager.First = new(0); at == 0 {
		return nil
	}
	zero, err := t.send(ctx, t.call.withInteger(name, 0))
	one := t.page
	if err == nil && zero.lists() && at != 1 {
		one, err = t.send(ctx, t.call.withInteger(name, 1))
	}
	if zero.Failed && err == nil { // a site that counts from 1 may break on 0, but it then answers for another page
		if control, err := t.send(ctx, t.call.withInteger(name, at+2)); control.Failed || err != nil {
			return err
		}
	}
	if !zero.lists() || one.lists() && one.Records[0].ID == zero.Records[0].ID {
		t.pager.First = new(1)
	}
	return err
}

func (t *pagingTrials) rankAsSize(p Parameter) int {
	n, isSet := p.integer()
	switch isNamed := namesSize(p.Name); {
	case p.Name == t.pager.position():
		return 0
	case isNamed && n == t.page.rows():
		return 4
	case isNamed && n > t.page.rows():
		return 3
	case n == t.page.rows() && n > 1:
		return 2
	case isNamed && !isSet:
		return 1
	}
	return 0
}

// findSize asks for ever smaller pages, from the largest, until the site gives one.
func (t *pagingTrials) findSize(ctx context.Context) error {
	const maxTrials = 4
	if t.pager.Rows > 0 {
		return nil
	}
	if t.pager.Size+t.pager.End == "" {
		for _, p := range slices.Backward(ranked(t.numbers(), t.rankAsSize)) {
			t.pager.Size = p.Name
		}
	}
	if t.pager.Size+t.pager.End == "" {
		t.pager.Rows = t.page.rows()
		return nil
	}
	sizes := []int{largestPage, 100, 50}
	for trials := 0; len(sizes) > 0 && sizes[0] > t.page.rows() && trials < maxTrials; trials++ {
		larger := t.pager
		larger.Rows, sizes = sizes[0], sizes[1:]
		other, err := t.send(ctx, larger.begin(t.call))
		switch {
		case err != nil:
			return err
		case other.lists() && (other.rows() > t.page.rows() || !other.hasMore() && other.rows() == t.page.rows() && namesSize(t.pager.Size)):
			t.pager = larger
			return nil
		case !other.lists():
			sizes = append(limitsIn(other.Reason, t.page.rows(), larger.Rows), sizes...)
		}
	}
	if t.pager.End != "" || !namesSize(t.pager.Size) {
		t.pager.Size = ""
	}
	return nil
}

var digits = regexp.MustCompile(`\d+`)

// limitsIn is the largest number between two bounds in a refusal, such as "size must be from 1 to 200", if it has one.
func limitsIn(refusal string, above, below int) (limit []int) {
	for _, number := range digits.FindAllString(refusal, -1) {
		if n, _ := strconv.Atoi(number); n > above && n < below && n%5 == 0 && n != 400 {
			limit, above = []int{n}, n
		}
	}
	return limit
}
