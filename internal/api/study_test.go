package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const registerSize = 230

// protocol gives the rows that a call asks for, or a refusal.
type protocol func(number func(name string) int, c api.Call) (from, size int, refusal string)

// serve answers a call from a register whose records are in two towns.
func serve(how protocol, hasTotal bool, c api.Call) api.Page {
	from, size, refusal := how(func(name string) int { n, _ := strconv.Atoi(c.Get(name).Value()); return n }, c)
	if refusal != "" || from < 0 {
		return api.Page{Judgement: response.Judgement{Verdict: response.Error, Reason: refusal}}
	}
	var all []response.Record
	for i := range registerSize {
		town := []string{"Ashby", "Hythe"}[i%2]
		if asked := c.Get("town").Value(); asked == "" || asked == town {
			all = append(all, response.Record{ID: strconv.Itoa(i), Fields: map[string]string{"town": town}})
		}
	}
	page := api.Page{Judgement: response.Judgement{Verdict: response.Empty, Records: all[min(from, len(all)):min(from+size, len(all))]}}
	if len(page.Records) > 0 {
		page.Verdict = response.Results
	}
	if hasTotal {
		page.Total = len(all)
	}
	page.Body = fmt.Appendf(nil, `{"info": {"startCursor": "at%d", "endCursor": "at%d"}}`, from, from+size)
	return page
}

func TestEveryRecordIsPagedThrough(t *testing.T) {
	for name, tt := range map[string]struct {
		body string
		how  protocol
		most int // requests, with the study's
	}{
		"an offset": {`{"start": 40, "length": 20}`, func(n func(string) int, _ api.Call) (int, int, string) { return n("start"), min(n("length"), 100), "" }, 9},
		"an offset from 1": {`{"startRecord": 1, "max": 20}`, func(n func(string) int, _ api.Call) (int, int, string) {
			return max(n("startRecord"), 1) - 1, n("max"), ""
		}, 6},
		"pages from 0": {`{"pageIndex": 2, "pageSize": 20}`, func(n func(string) int, _ api.Call) (int, int, string) {
			return n("pageIndex") * min(n("pageSize"), 50), min(n("pageSize"), 50), ""
		}, 11},
		"pages that are cut short, but counted whole": {`{"page": 1, "size": 20}`, func(n func(string) int, _ api.Call) (int, int, string) {
			return (n("page") - 1) * n("size"), min(n("size"), 100), ""
		}, 8},
		"a stated limit": {`{"page": 1, "size": 20}`, func(n func(string) int, _ api.Call) (int, int, string) {
			if n("size") > 200 {
				return 0, 0, "size must be from 1 to 200"
			}
			return (n("page") - 1) * n("size"), n("size"), ""
		}, 8},
		"a start and an end": {`{"_start": 0, "_end": 20}`, func(n func(string) int, _ api.Call) (int, int, string) {
			return n("_start"), min(n("_end")-n("_start"), 100), ""
		}, 7},
		"a cursor that the first call lacks": {
			`{"query": "query Q($first: Int, $after: String) { a }", "variables": {"first": 20}}`,
			func(n func(string) int, c api.Call) (from, size int, _ string) {
				_, _ = fmt.Sscanf(c.Get("variables.after").Value(), "at%d", &from) // the first page has none
				return from, min(n("variables.first"), 100), ""
			}, 7,
		},
		"a preset": {`{"town": "Hythe", "page": 1}`, func(n func(string) int, _ api.Call) (int, int, string) { return (n("page") - 1) * 50, 50, "" }, 10},
	} {
		for _, hasTotal := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", total ", hasTotal), func(t *testing.T) {
				sent := map[string]bool{}
				send := func(_ context.Context, c api.Call) (api.Page, error) {
					sent[string(c.Request().Body)] = true
					return serve(tt.how, hasTotal, c), nil
				}
				search, err := api.Study(t.Context(), stated(tt.body), nil, send)
				if err != nil {
					t.Fatal(err)
				}
				var ids []string
				for next := new(search.First(nil)); next != nil && len(sent) <= tt.most; {
					call, _ := api.Parse(*next) // it was made of one
					page, _ := send(t.Context(), call)
					for _, record := range page.Records {
						ids = append(ids, record.ID)
					}
					next = search.Next(*next, page)
				}
				if different := len(slices.Compact(slices.Sorted(slices.Values(ids)))); len(ids) != registerSize || different != registerSize || len(sent) > tt.most {
					t.Errorf("got %d rows, %d different, in %d requests by %+v", len(ids), different, len(sent), search.Paging())
				}
			})
		}
	}
}

func stated(body string) *recipe.Recipe {
	return &recipe.Recipe{Page: "https://site.example/", Request: &recipe.Request{URL: "/api", JSON: json.RawMessage(body)}}
}

func TestADateIsNoCursorAndANumberMayNameARegister(t *testing.T) {
	search, err := api.New(stated(`{"issuedAfter": "2025-05-01", "register": 1, "page": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	if form, err := search.Form("https://site.example/"); err != nil || form.Field("issuedAfter") == nil {
		t.Errorf("the date is no field of %+v (%v)", form, err)
	}
	for body, isSame := range map[string]bool{
		`{"issuedAfter": "2020-01-01", "register": 1, "page": 7}`: true,
		`{"issuedAfter": "2025-05-01", "register": 2, "page": 1}`: false,
	} {
		if other, err := api.New(stated(body)); err != nil || (other.Key() == search.Key()) != isSame {
			t.Errorf("%s: want the same key: %t (%v)", body, isSame, err)
		}
	}
}

func TestAPassingFailureIsNotTakenForTheFirstPage(t *testing.T) {
	hasFailed := false
	search, err := api.Study(t.Context(), stated(`{"page": 1}`), nil, func(_ context.Context, c api.Call) (api.Page, error) {
		if c.Get("page").Value() == "0" && !hasFailed {
			hasFailed = true
			return api.Page{Judgement: response.Judgement{Verdict: response.Error}, Failed: true}, nil
		}
		return serve(func(n func(string) int, _ api.Call) (int, int, string) { return n("page") * 20, 20, "" }, true, c), nil
	})
	if err != nil || *search.Paging().First != 0 {
		t.Errorf("got %+v and %v, want pages from 0", search.Paging(), err)
	}
}

func TestOnlyWhatSearchesBecomesAField(t *testing.T) {
	const body = `{"index": "licences", "action": "", "dryRun": true, "csrf": "", "q": "", "town": "Hythe", "order": "name asc",
		"issued": {"from": "2024-01-01T00:00:00Z", "to": "2024-02-01T23:59:59Z"}, "start": 0, "rows": 20}`
	search, err := api.Study(t.Context(), stated(body), nil, func(_ context.Context, c api.Call) (api.Page, error) {
		if c.Get("index").Value() != "licences" || c.Get("dryRun").Value() != "true" || c.Get("action").Value() != "" {
			t.Errorf("it sent %s", c.Request().Body)
		}
		return serve(func(n func(string) int, _ api.Call) (int, int, string) { return n("start"), n("rows"), "" }, true, c), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	form, err := search.Form("https://site.example/")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, field := range form.Fields {
		got = append(got, fmt.Sprintf("%s:%s:%d", field.Name, field.Role, len(field.Options)))
	}
	if want := []string{"q:keyword:0", "town:filter:3", "order:sort:2", "issued.from:range-low:0", "issued.to:range-high:0"}; !slices.Equal(got, want) {
		t.Errorf("got the fields %q, want %q", got, want)
	}
	call, _ := api.Parse(search.First(formmodel.Query{"issued.to": {"2020-05-06"}})) // it was made of one
	if to, town := call.Get("issued.to").Value(), call.Get("town").Value(); to != "2020-05-06T23:59:59Z" || town != "" {
		t.Errorf("it asks until %q in %q, want the day's end in every town", to, town)
	}
}
