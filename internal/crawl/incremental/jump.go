package incremental

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// A pager offers only the next few pages, but its requests show how to ask for any. If those for pages 2 and 3
// differ only in numbers, as "start=10" and "start=20" do, then page 60 is "start=590".

// jumper makes the request for any page of one answer.
type jumper struct {
	third     formmodel.Request
	url, body progression
}

// newJumper returns nil if the pages go by a cursor or by the page's state.
func newJumper(second, third *formmodel.Request) *jumper {
	if second == nil || third == nil {
		return nil
	}
	if third.URL == "" || second.Method != third.Method {
		return nil // only a browser can turn its pages, or the two are not made in one way
	}
	url, fits := progressionOf(second.URL, third.URL)
	body, bodyFits := progressionOf(string(second.Body), string(third.Body))
	countsPages := url.moves() || body.moves() // otherwise the site keeps the page in its session
	if !fits || !bodyFits || !countsPages {
		return nil
	}
	return &jumper{third: *third, url: url, body: body}
}

func (j *jumper) request(page int) formmodel.Request {
	request := j.third
	request.URL = j.url.after(page - 3)
	if len(request.Body) > 0 {
		request.Body = []byte(j.body.after(page - 3))
	}
	return request
}

// isOffset reports whether some number goes up by one or by a page's rows. A record's key may rise evenly too, by chance.
func (j *jumper) isOffset(size int) bool {
	return !slices.ContainsFunc(slices.Concat(j.url.steps, j.body.steps), func(step int) bool { return step != 0 && step != 1 && step != size })
}

// progression is a text in which some numbers go up by fixed steps.
type progression struct {
	parts []string
	steps []int // by part
}

// parts splits a text into escapes such as "%24", numbers, and what lies between them.
var parts = regexp.MustCompile(`%[0-9A-Fa-f]{2}|\d+|[^%\d]+|%`)

func progressionOf(first, second string) (p progression, ok bool) {
	before := parts.FindAllString(first, -1)
	p.parts = parts.FindAllString(second, -1)
	if len(before) != len(p.parts) {
		return p, false
	}
	p.steps = make([]int, len(p.parts))
	for i, part := range p.parts {
		if part == before[i] {
			continue
		}
		was, err := strconv.Atoi(before[i])
		is, isErr := strconv.Atoi(part)
		if err != nil || isErr != nil || is <= was {
			return p, false
		}
		p.steps[i] = is - was
	}
	return p, true
}

func (p progression) moves() bool {
	return slices.ContainsFunc(p.steps, func(step int) bool { return step > 0 })
}

// after is the text so many steps later.
func (p progression) after(steps int) (text string) {
	for i, part := range p.parts {
		if n, err := strconv.Atoi(part); err == nil && p.steps[i] > 0 {
			part = strconv.Itoa(n + steps*p.steps[i])
		}
		text += part
	}
	return text
}
