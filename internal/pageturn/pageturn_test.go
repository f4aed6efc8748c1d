package pageturn

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestPagesAreTurnedUntilTheWantedOne(t *testing.T) {
	errDown := errors.New("the site is down")
	for _, tt := range []struct {
		name                   string
		wanted, pages, failsAt int
		reached                int
		passed                 string
		err                    error
	}{
		{name: "the page in hand", wanted: 1, pages: 5, reached: 1},
		{name: "a later page", wanted: 4, pages: 5, reached: 4, passed: "123"},
		{name: "an answer that has become shorter", wanted: 4, pages: 2, reached: 2, passed: "1"},
		{name: "a page that fails", wanted: 4, pages: 5, failsAt: 3, reached: 3, passed: "12", err: errDown},
	} {
		pageAt := func(number int) Page {
			page := Page{Number: number, Records: []response.Record{{ID: strconv.Itoa(number)}}}
			if number < tt.pages {
				page.Next = &formmodel.Request{URL: strconv.Itoa(number + 1)}
			}
			return page
		}
		last, passed, err := To(tt.wanted, pageAt(1), func(number int, request formmodel.Request) (Page, error) {
			if request.URL != strconv.Itoa(number) {
				t.Errorf("%s: page %d was asked for by the request for page %s", tt.name, number, request.URL)
			}
			if number == tt.failsAt {
				return pageAt(number), errDown
			}
			return pageAt(number), nil
		})
		var ids strings.Builder
		for _, record := range passed {
			ids.WriteString(record.ID)
		}
		if last.Number != tt.reached || ids.String() != tt.passed || !errors.Is(err, tt.err) {
			t.Errorf("%s: reached page %d by way of %q, with the error %v", tt.name, last.Number, ids.String(), err)
		}
	}
}
