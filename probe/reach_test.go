package probe_test

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestDatesInTheYearsOfAnEra(t *testing.T) {
	for _, offset := range []int{-1911, 543} {
		written := func(daysAgo int) string {
			day := lastDay.AddDate(0, 0, -daysAgo)
			return fmt.Sprintf("%04d-%s", day.Year()+offset, day.Format("01-02"))
		}
		page := fmt.Sprintf(`<form>From <input name=from required value=%s> to <input name=to required value=%s><button>Search</button></form>`,
			strings.TrimLeft(written(20), "0"), strings.TrimLeft(written(0), "0"))
		r := askPage(t, page, nil, func(params url.Values) (found []response.Record, taken bool) {
			padded := func(date string) string { return strings.Repeat("0", max(0, len("2006-01-02")-len(date))) + date }
			from, to := padded(params.Get("from")), padded(params.Get("to"))
			for i := range 90 {
				if day := written(11 * i); from <= day && day <= to {
					found = append(found, response.Record{ID: strconv.Itoa(i), Text: strings.TrimLeft(day, "0")})
				}
			}
			return found, strings.Count(from+to, "-") == 4
		})
		if r.Records != 90 {
			t.Errorf("with years that are off by %d: got %d of 90 records, %s", offset, r.Records, r.Completeness)
		}
	}
}

func TestRunningNumbersAreWalkedFromTheExample(t *testing.T) {
	const page = `<form><label>Case number <input name=no required placeholder="e.g. 2024/00130"></label><button>Search</button></form>`
	for isSeries, want := range map[bool]int{true: 54, false: 3} {
		r := askPage(t, page, nil, func(params url.Values) ([]response.Record, bool) {
			var n int
			_, err := fmt.Sscanf(params.Get("no"), "2024/%05d", &n)
			switch {
			case !isSeries: // it is more like a postal code
				return listing(0, 3, "").Records, true
			case n < 100 || n >= 160 || n%10 == 3:
				return nil, err == nil
			}
			return []response.Record{{ID: params.Get("no"), Title: "Case " + params.Get("no")}}, true
		})
		if r.Records != want || r.Completeness == probe.Proven || !isSeries && r.Requests > 1 {
			t.Errorf("got %d records, %s, in %d requests; want %d and no proof", r.Records, r.Completeness, r.Requests, want)
		}
	}
}

func TestASearchByDistanceGoesOnFromItsRecordsPlaces(t *testing.T) {
	const firstCode, places = 40100, 12
	site := &fakeSite{html: `<form><label>ZIP code <input name=zip required></label><button>Search</button></form>`}
	site.answer = func(q url.Values) probe.Answer {
		a := verdict(response.Empty)
		here, _ := strconv.Atoi(q.Get("zip")) // any other text is far from everything
		for code := max(firstCode, here-2); code < min(firstCode+places, here+3); code++ {
			a.Verdict, a.Records = response.Results, append(a.Records, response.Record{ID: strconv.Itoa(code), Text: fmt.Sprint("Mill Road, Ashby ", code)})
		}
		return a
	}
	report := site.run(t, probe.Adaptive{}, probe.Target{Values: func(context.Context, *formmodel.Field) iter.Seq2[matcher.Value, error] {
		return func(yield func(matcher.Value, error) bool) { yield(matcher.Value{Text: strconv.Itoa(firstCode)}, nil) }
	}})
	if report.Records != places || report.Completeness == probe.Proven {
		t.Errorf("got %d of %d records, %s", report.Records, places, report.Completeness)
	}
}
