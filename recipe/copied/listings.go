package copied

// Choosing among the calls of a HAR file. The longest list is often a drop-down's options, so the
// signs of a search count first, and size only decides between equals.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// listing is an exchange whose answer has records.
type listing struct {
	exchange
	index   int // in the file
	parsed  api.Call
	records int
	fields  int  // of its widest record
	goesOn  bool // it states a total, or a next page
}

var searchSigns = []struct {
	weight int
	shows  func(listing) bool
}{
	{2, func(l listing) bool { return l.goesOn }},
	{2, func(l listing) bool { return l.fields > 2 }}, // an option has only a value and a label
	{2, func(l listing) bool { return len(l.parsed.Parameters()) > 0 }},
	{1, func(l listing) bool { return !strings.Contains(l.answer.ContentType, "html") }},
}

func (l listing) score() (sum int) {
	for _, sign := range searchSigns {
		if sign.shows(l) {
			sum += sign.weight
		}
	}
	return sum
}

var assetType = regexp.MustCompile(`^(image|font|audio|video)/|script|css|wasm`)

// listings returns the calls that list records, the likeliest first. Of a call that was made
// several times it has the first, since the later ones may be for further pages.
func listings(exchanges []exchange) (found []listing, _ error) {
	var refusal error
	for i, x := range exchanges {
		l := judge(x)
		if l.records == 0 {
			continue
		}
		call, err := x.call()
		if err != nil {
			refusal = cmp.Or(refusal, fmt.Errorf("%s lists records, but %w", oneLine(x.name()), err))
			continue
		}
		l.index, l.parsed = i, call
		// One address may serve several lists, which then differ in their fields.
		if !slices.ContainsFunc(found, func(other listing) bool { return other.parsed.IsLike(call) && other.fields == l.fields }) {
			found = append(found, l)
		}
	}
	if found == nil {
		return nil, cmp.Or(refusal, errors.New("no answer in it lists records: search while the developer tools are open, and save the HAR file with its content"))
	}
	slices.SortStableFunc(found, func(a, b listing) int {
		return cmp.Or(b.score()-a.score(), b.records*b.fields-a.records*a.fields)
	})
	return found, nil
}

func judge(x exchange) listing {
	l := listing{exchange: x}
	isAnswered := x.status >= http.StatusOK && x.status < http.StatusMultipleChoices || x.status == http.StatusNotModified
	if !isAnswered || assetType.MatchString(x.answer.ContentType) {
		return l
	}
	judgement, err := response.Judge{}.Judge(context.Background(), &response.Exchange{URL: x.url, Header: x.answerHead, Body: x.answer.Body})
	if err != nil {
		return l
	}
	l.records, l.goesOn = len(judgement.Records), judgement.Total > 0 || judgement.Next != nil
	for _, record := range judgement.Records {
		l.fields = max(l.fields, len(record.Fields))
	}
	return l
}
