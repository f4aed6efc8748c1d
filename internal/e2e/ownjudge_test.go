package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

type licence struct{ number, holder string }

// licenceBoard lists its licences without links, and features the last one in a banner too.
type licenceBoard struct{ licences []licence }

func newLicenceBoard() *licenceBoard {
	return &licenceBoard{[]licence{{"L-1", "Ada Oak"}, {"L-2", "Ben Elm"}, {"L-3", "Cy Ash"}, {"L-4", "Di Yew"}}}
}

func (b *licenceBoard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var page strings.Builder
	page.WriteString(`<form action=/find><label>Name <input name=q></label><button>Search</button></form>`)
	if r.URL.Path == "/find" {
		featured := b.licences[len(b.licences)-1]
		fmt.Fprintf(&page, `<aside class=featured><b>%s</b> holds <i>%s</i></aside>`, featured.holder, featured.number)
		fmt.Fprintf(&page, `<p>%d results</p><table><tr><th>Holder<th>Licence<th>Fee`, len(b.licences))
		for i, l := range b.licences {
			fmt.Fprintf(&page, `<tr data-desk="desk %d"><td>%s<td>%s<td>%d</tr>`, i, l.holder, l.number, 1000+i)
		}
		page.WriteString(`</table>`)
	}
	w.Header().Set("Content-Type", "text/html")
	_, _ = w.Write([]byte(page.String()))
}

func (b *licenceBoard) config(judge hiddenweb.ResponseJudge) hiddenweb.Config {
	return hiddenweb.Config{Fetcher: hiddenwebtest.Web{"trees.test": b}, Judge: judge, Strategy: probe.Words{"a"}}
}

func keyedByLicence(columns ...recipe.Column) hiddenweb.Job {
	return hiddenweb.Job{Recipe: &recipe.Recipe{
		Page: "http://trees.test/", Records: recipe.Records{Key: recipe.Values{"number"}},
		Columns: append([]recipe.Column{{Name: "number", From: "Licence"}}, columns...),
	}}
}

var licenceRow = regexp.MustCompile(`<td>([^<]+)<td>([^<]+)<td>(\d+)`)

// readsRowsItself never calls the default judge.
var readsRowsItself = hiddenweb.ResponseJudgeFunc(func(_ context.Context, x *response.Exchange) (response.Judgement, error) {
	judgement := response.Judgement{Verdict: response.Empty}
	for _, cells := range licenceRow.FindAllStringSubmatch(string(x.Body), -1) {
		judgement.Verdict = response.Results
		judgement.Records = append(judgement.Records, response.Record{Title: cells[1], Fields: map[string]string{"Holder": cells[1], "Licence": cells[2], "Fee": cells[3]}})
	}
	return judgement, nil
})

var handsOn = hiddenweb.ResponseJudgeFunc(func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	return response.Judge{}.Judge(ctx, x)
})

var addsTheBanner = hiddenweb.WrapJudge(nil, func(ctx context.Context, x *response.Exchange, j *response.Judgement) error {
	banner, err := response.Judge{Records: ".featured", Title: "b", Filters: []response.Filter{{Name: "Licence", Selector: "i"}}}.Judge(ctx, x)
	j.Records = append(j.Records, banner.Records...)
	return err
})

func addsByHand(number string) hiddenweb.ResponseJudge {
	return hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		j.Records = append(j.Records, response.Record{Title: "Featured", Fields: map[string]string{"Licence": number}})
		return nil
	})
}

func idsOf(results []*hiddenweb.Result) (ids []string) {
	for _, r := range results {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestARecipesKeyIdentifiesRecordsWhicheverJudgeReadsThem(t *testing.T) {
	job := keyedByLicence(recipe.Column{Name: "holder", From: "Holder"}, recipe.Column{Name: "fee", From: "Fee", Type: recipe.Integer})
	want, _ := crawl(t, newLicenceBoard().config(nil), job)
	for name, judge := range map[string]hiddenweb.ResponseJudge{
		"its own reading":              readsRowsItself,
		"its own, wrapped":             hiddenweb.WrapJudge(readsRowsItself, func(context.Context, *response.Exchange, *response.Judgement) error { return nil }),
		"one that hands on":            handsOn,
		"a wrapper with a second list": addsTheBanner,
		"a wrapper that adds by hand":  addsByHand("L-4"),
	} {
		t.Run(name, func(t *testing.T) {
			store, err := sqlite.Open(storePath(t))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			board := newLicenceBoard()
			config, job := board.config(judge), job
			config.Store = store
			got, _ := crawl(t, config, job)
			if len(want) != 4 || !slices.Equal(idsOf(got), idsOf(want)) || got[1].Fields["fee"] != "1001" {
				t.Fatalf("got the IDs %v, want %v; the second has the fields %v", idsOf(got), idsOf(want), got[1].Fields)
			}

			board.licences[0].holder, job.Refresh = "Ada Birch", true
			changes, _ := crawl(t, config, job)
			if len(changes) != 1 || changes[0].Change != hiddenweb.Changed || changes[0].ID != want[0].ID {
				t.Errorf("an edit came as %+v", changes)
			}
		})
	}
}

func TestAKeyThatTwoRecordsShareMergesNeither(t *testing.T) {
	for name, judge := range map[string]hiddenweb.ResponseJudge{"its own reading": readsRowsItself, "a wrapper": addsByHand("L-4")} {
		board := newLicenceBoard()
		board.licences[1].number = "L-1"
		var holders []string
		_, err := newEngine(t, board.config(judge)).Crawl(t.Context(), keyedByLicence(), func(_ context.Context, r *hiddenweb.Result) error {
			holders = append(holders, r.Title)
			return nil
		})
		if len(holders) != 4 || !errors.Is(err, hiddenweb.ErrExpectation) {
			t.Errorf("%s: got %q and %v, want four records and an error about the key", name, holders, err)
		}
	}
}

func TestAnIDThatAWrapperChoosesStands(t *testing.T) {
	judge := hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		for i, r := range j.Records {
			j.Records[i].ID = "board/" + r.Fields["Licence"]
		}
		return nil
	})
	if got, _ := crawl(t, newLicenceBoard().config(judge), keyedByLicence()); len(got) != 4 || got[0].ID != "board/L-1" {
		t.Errorf("got the IDs %v", idsOf(got))
	}
}

func TestSelectorsReachADefaultJudgeBehindTheCallers(t *testing.T) {
	job := keyedByLicence(recipe.Column{Name: "desk", Selector: "tr", Attribute: "data-desk"})
	job.Recipe.Records.Rows = "tr[data-desk]"
	if got, _ := crawl(t, newLicenceBoard().config(handsOn), job); len(got) != 4 || got[2].Fields["desk"] != "desk 2" {
		t.Errorf("got %+v", got)
	}
	_, err := newEngine(t, newLicenceBoard().config(readsRowsItself)).Crawl(t.Context(), job, discard)
	if err == nil || !strings.Contains(err.Error(), "Config.Judge read http://trees.test/find") {
		t.Errorf("selectors that no judge has used gave the error %v", err)
	}
}
