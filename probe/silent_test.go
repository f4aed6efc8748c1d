package probe_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var lastDay = time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC)

// askPage runs the default strategy on a page's form, whose queries a function answers with records.
func askPage(t *testing.T, page string, r *recipe.Recipe, find func(url.Values) ([]response.Record, bool)) probe.Report {
	t.Helper()
	forms, err := formmodel.Parse("https://site.example/", "text/html; charset=utf-8", []byte(page))
	if err != nil {
		t.Fatal(err)
	}
	site := fakeSite{answer: func(params url.Values) probe.Answer {
		records, taken := find(params)
		switch {
		case !taken:
			return verdict(response.Error)
		case len(records) == 0:
			return verdict(response.Empty)
		}
		return probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Records: records, Total: len(records)}}
	}}
	target := probe.Target{Form: forms[0], Ask: site.ask, Recipe: r}
	private.Of(&target).Today = lastDay
	report, err := probe.Run(t.Context(), nil, target)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestDatesThatAreCutInSilence(t *testing.T) {
	const page, records = `<form>From <input type=date name=from required> to <input type=date name=to required><button>Search</button></form>`, 233
	type dates struct{ from, to time.Time }
	asAsked := func(d dates) dates { return d }
	last90 := func(d dates) dates {
		if d.to.After(lastDay) {
			d.to = lastDay
		}
		if limit := d.to.AddDate(0, 0, -90); d.from.Before(limit) {
			d.from = limit
		}
		return d
	}
	first90 := func(d dates) dates {
		if limit := d.from.AddDate(0, 0, 90); d.to.After(limit) {
			d.to = limit
		}
		return d
	}
	stated := func(days, limit int) *recipe.Recipe {
		return &recipe.Recipe{Page: "https://site.example/", Cap: limit, Each: []recipe.Each{
			{Field: "from", Dates: &recipe.Dates{From: "today-720", To: "today", UntilField: "to", Days: days}},
		}}
	}
	for name, tt := range map[string]struct {
		cut       func(dates) dates
		cap       int
		recipe    *recipe.Recipe
		hidesDate bool
		want      probe.Completeness
	}{
		"not at all":               {cut: asAsked, want: probe.Proven},
		"to the last 90 days":      {cut: last90, want: probe.Estimated},
		"to the first 90 days":     {cut: first90, want: probe.Estimated},
		"and capped":               {cut: last90, cap: 20, want: probe.Proven},
		"with no dates shown":      {cut: last90, hidesDate: true, want: probe.Estimated},
		"under a recipe":           {cut: last90, recipe: stated(300, 0), want: probe.Proven},
		"a cap under a recipe":     {cut: asAsked, cap: 10, recipe: stated(90, 0), want: probe.Proven},
		"a cap below the recipe's": {cut: asAsked, cap: 10, recipe: stated(90, 30), want: probe.Proven},
	} {
		t.Run(name, func(t *testing.T) {
			r := askPage(t, page, tt.recipe, func(params url.Values) (found []response.Record, taken bool) {
				from, errFrom := time.Parse(time.DateOnly, params.Get("from"))
				to, errTo := time.Parse(time.DateOnly, params.Get("to"))
				d := tt.cut(dates{from, to})
				for i := 0; i < records && (tt.cap == 0 || len(found) < tt.cap); i++ {
					if day := lastDay.AddDate(0, 0, -3*i); !day.Before(d.from) && !day.After(d.to) {
						record := response.Record{ID: strconv.Itoa(i), Title: fmt.Sprint("notice ", i)}
						if !tt.hidesDate {
							record.Text = day.Format(time.DateOnly)
						}
						found = append(found, record)
					}
				}
				return found, errFrom == nil && errTo == nil
			})
			if r.Records != records || r.Completeness != tt.want {
				t.Errorf("got %d records, %s, in %d requests, want %d, %s: %q %v", r.Records, r.Completeness, r.Requests, records, tt.want, r.Notes, r.Gaps)
			}
		})
	}
}

func TestLettersBeyondZ(t *testing.T) {
	byPrefixes := &recipe.Recipe{Page: "https://site.example/", Each: []recipe.Each{{Field: "n", Prefixes: 2}}}
	for name, tt := range map[string]struct {
		language, town, surnames string
		recipe                   *recipe.Recipe
	}{
		"none":             {"en", "York", "Lucas", nil},
		"of the language":  {"pl", "Radom", "Łukasik Dąbek Wójcik", nil},
		"under a recipe":   {"pl-PL", "Radom", "Łukasik Dąbek Wójcik", byPrefixes},
		"of another field": {"", "Łódź", "Łukasik Wójcik", nil},
	} {
		t.Run(name, func(t *testing.T) {
			surnames := strings.Fields("Marek Mazur Maj Malek " + tt.surnames)
			page := `<html lang="` + tt.language + `"><form>Surname (2 letters minimum) <input name=n><button>Search</button></form>`
			r := askPage(t, page, tt.recipe, func(params url.Values) (found []response.Record, taken bool) {
				for _, surname := range surnames {
					if strings.HasPrefix(strings.ToLower(surname), params.Get("n")) {
						found = append(found, response.Record{ID: surname, Title: surname, Text: surname + " " + tt.town})
					}
				}
				return found, len([]rune(params.Get("n"))) >= 2
			})
			if r.Records != len(surnames) || r.Completeness != probe.Estimated || len(r.Assumptions) == 0 {
				t.Errorf("got %d records, %s, want %d with an assumption about the letters: %q", r.Records, r.Completeness, len(surnames), r.Notes)
			}
		})
	}
}

func TestRefusalsInUnknownWords(t *testing.T) {
	for name, tt := range map[string]struct {
		refuses          func(query, uses int) bool
		records, reloads int
	}{
		"of a used token": {func(_, uses int) bool { return uses > 1 }, 6, 5},
		"of the query":    {func(query, _ int) bool { return query%2 == 0 }, 3, 1},
	} {
		t.Run(name, func(t *testing.T) {
			uses := map[string]int{}
			site := fakeSite{answer: func(params url.Values) probe.Answer {
				uses[params.Get("token")]++
				if tt.refuses(intParam(params, "q"), uses[params.Get("token")]) {
					return verdict(response.Error)
				}
				return listing(intParam(params, "q"), 1, "")
			}}
			if r := site.run(t, probe.Words{"1", "2", "3", "4", "5", "6"}, probe.Target{}); r.Records != tt.records || site.reloads != tt.reloads {
				t.Errorf("got %d records with %d reloads, want %d with %d", r.Records, site.reloads, tt.records, tt.reloads)
			}
		})
	}
}
