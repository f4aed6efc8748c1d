package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// permitRoll pages its permits by an offset, as a table and as JSON. It counts the hidden ones, but never lists them.
type permitRoll struct {
	numbers []int
	hidden  int
}

func newPermitRoll(permits, hidden int) *permitRoll {
	roll := &permitRoll{hidden: hidden}
	for i := range permits {
		roll.numbers = append(roll.numbers, 1000+i)
	}
	return roll
}

func (p *permitRoll) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const size = 10
	query := r.FormValue("q")
	matches := slices.DeleteFunc(slices.Clone(p.numbers), func(n int) bool { return !strings.Contains(fmt.Sprint("permit ", n), query) })
	total := len(matches)
	matches = slices.DeleteFunc(matches, func(n int) bool { return slices.Contains(p.numbers[len(p.numbers)-p.hidden:], n) })
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	shown := matches[min(offset, len(matches)):min(offset+size, len(matches))]
	if r.URL.Path == "/api" {
		type item struct{ Title, Permit string }
		answer := struct {
			Total int    `json:"total"`
			Items []item `json:"items"`
		}{total, []item{}}
		for _, n := range shown {
			answer.Items = append(answer.Items, item{fmt.Sprint("Permit ", n), strconv.Itoa(n)})
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprint(w, `<form action=/find><label>Name <input name=q></label><button>Search</button></form>`)
	if r.URL.Path != "/find" {
		return
	}
	fmt.Fprintf(w, `<p>%d results</p><table><tr><th>Title<th>Permit<th>Fee`, total)
	for _, n := range shown {
		fmt.Fprintf(w, `<tr><td>Permit %d<td>%d<td>%d.50`, n, n, n%90)
	}
	fmt.Fprint(w, `</table>`)
	if offset+size < len(matches) {
		fmt.Fprintf(w, `<a href="/find?q=%s&offset=%d">Next</a>`, query, offset+size)
	}
}

// addsAnnexes puts an annex before the rows, for each permit under a number.
func addsAnnexes(under string) hiddenweb.ResponseJudge {
	return hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		var annexes []response.Record
		for _, r := range j.Records {
			if number := r.Fields["Permit"]; number < under {
				annexes = append(annexes, response.Record{Title: "Annex to " + number})
			}
		}
		j.Records = append(annexes, j.Records...)
		return nil
	})
}

func (p *permitRoll) config(judge hiddenweb.ResponseJudge) hiddenweb.Config {
	return hiddenweb.Config{Fetcher: hiddenwebtest.Web{"trees.test": p}, Judge: judge}
}

func TestAddedRecordsChangeNeitherTheClaimNorTheCost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, seed := range []string{"http://trees.test/", "http://trees.test/api?q=&offset=0"} {
			job := hiddenweb.Job{Seeds: []string{seed}, FormRequests: 60}
			for _, hidden := range []int{0, 1, 8} {
				_, want := crawl(t, newPermitRoll(63, hidden).config(nil), job)
				if isIncomplete := want.Completeness == probe.Incomplete; isIncomplete != (hidden > 0) {
					t.Errorf("%s with %d hidden is %s", seed, hidden, want.Completeness)
				}
				for _, added := range []int{1, 8, 12} {
					records, got := crawl(t, newPermitRoll(63, hidden).config(addsAnnexes(strconv.Itoa(1000+added))), job)
					if len(records) != 63-hidden+added || got.Completeness != want.Completeness || got.Requests != want.Requests {
						t.Errorf("%s with %d hidden and %d added: %d records and %s in %d requests, want %s in %d",
							seed, hidden, added, len(records), got.Completeness, got.Requests, want.Completeness, want.Requests)
					}
				}
			}
		}
	})
}

func TestRowsThatAWrapperFindsAndCountsMeetTheTotal(t *testing.T) {
	findsOneMore := hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		if slices.ContainsFunc(j.Records, func(r response.Record) bool { return r.Fields["Permit"] == "1061" }) && j.Total > 1 {
			j.Records, j.Rows = append(j.Records, response.Record{Title: "Permit 1062"}), j.Rows+1
		}
		return nil
	})
	if got, summary := crawl(t, newPermitRoll(63, 1).config(findsOneMore), hiddenweb.Job{}); len(got) != 63 || summary.Err() != nil {
		t.Errorf("%d records, %s", len(got), summary.Completeness)
	}
}

func TestAddedRecordsComeAndGoWithTheirRows(t *testing.T) {
	for name, job := range map[string]hiddenweb.Job{"refresh": {Refresh: true}, "incremental": {Incremental: true}} {
		t.Run(name, func(t *testing.T) {
			store, err := sqlite.Open(storePath(t))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			roll := newPermitRoll(63, 0)
			config := roll.config(addsAnnexes("1002"))
			config.Store = store
			crawl(t, config, hiddenweb.Job{})
			night := func(want ...string) {
				t.Helper()
				changes, _ := crawl(t, config, job)
				var got []string
				for _, r := range changes {
					got = append(got, fmt.Sprint(r.Change, " ", r.Title))
				}
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Errorf("got the changes %q, want %q", got, want)
				}
			}
			night()
			roll.numbers = append(roll.numbers, 2000, 2001) // as many as there are annexes
			night("new Permit 2000", "new Permit 2001")
			roll.numbers = roll.numbers[1:]
			night("gone Annex to 1000", "gone Permit 1000")
			night()
		})
	}
}

func TestALookupHasAddedRecordsButDoesNotCountThem(t *testing.T) {
	for hidden, want := range map[int]hiddenweb.LookupStatus{0: hiddenweb.LookupFound, 1: hiddenweb.LookupPartial} {
		search, err := newEngine(t, newPermitRoll(7, hidden).config(addsAnnexes("1001"))).Open(t.Context(), hiddenweb.Job{Seeds: []string{"http://trees.test/"}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := search.Ask(t.Context(), map[string]string{"q": "100"})
		if _ = search.Close(); err != nil || got.Status != want || len(got.Records) != 8-hidden {
			t.Errorf("with %d hidden: %s with %d records, %v", hidden, got.Status, len(got.Records), err)
		}
	}
}
