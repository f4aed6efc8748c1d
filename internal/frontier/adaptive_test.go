package frontier_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

func onward(from, to, anchor string) frontier.Link {
	return frontier.Link{From: from, URL: to, Anchor: anchor, Depth: 1}
}

// schooled has seen sites whose form lies behind "Porch" and then "Cellar", and never "Attic".
func schooled() *frontier.Adaptive {
	a := frontier.NewAdaptive(nil)
	for i := range 5 {
		home := fmt.Sprintf("http://house%d.test/", i)
		a.Learn(frontier.Page{Link: frontier.Link{URL: home}, URL: home, Text: "A house"})
		for _, l := range []frontier.Link{onward(home, home+"1", "Attic"), onward(home, home+"2", "Porch")} {
			a.Learn(frontier.Page{Link: l, URL: l.URL})
		}
		a.Learn(frontier.Page{Link: onward(home+"2", home+"3", "Cellar"), URL: home + "3", Forms: 1})
	}
	return a
}

func TestAdaptiveCreditsLatePayOff(t *testing.T) {
	a := schooled()
	rank := func(anchor string) float64 { return a.Rank(onward("http://new.test/", "http://new.test/9", anchor)) }
	if cellar, porch, unknown, attic := rank("Cellar"), rank("Porch"), rank("Garden"), rank("Attic"); cellar <= porch || porch <= unknown || unknown <= attic {
		t.Errorf("ranks do not fall: %.2f at the form, %.2f before it, %.2f unknown, %.2f fruitless", cellar, porch, unknown, attic)
	}
}

func TestAdaptiveLoadedTwiceIsAsSaved(t *testing.T) {
	saved, err := json.Marshal(schooled())
	if err != nil {
		t.Fatal(err)
	}
	next := frontier.NewAdaptive(nil)
	for range 2 {
		if err := json.Unmarshal(saved, next); err != nil {
			t.Fatal(err)
		}
	}
	if again, err := json.Marshal(next); err != nil || !bytes.Equal(again, saved) {
		t.Errorf("got %s and error %v, want %s", again, err, saved)
	}
}

func TestAdaptiveJudgesSitesByTheirText(t *testing.T) {
	a := frontier.NewAdaptive(frontier.Topic{{"oak"}, {"timber"}})
	read := func(site, from, text string) {
		for i := range 3 {
			url := fmt.Sprintf("http://%s/%d", site, i)
			a.Learn(frontier.Page{Link: frontier.Link{URL: url, From: from}, URL: url, Text: text})
		}
	}
	const seed = "http://seed.test/0"
	read("seed.test", "", "Oak timber, sawn into planks and beams")
	read("cakes.test", seed, "Recipes for sponge cakes and icing")
	read("buns.test", seed, "Recipes for buns, cakes and icing")
	read("mill.test", seed, "Beams and planks of oak")
	if on, off := a.RankSite("mill.test"), a.RankSite("buns.test"); on < 0.5 || off >= 0 {
		t.Errorf("a site on the topic has rank %.2f, and one off it %.2f", on, off)
	}
}

// A revision makes every queue rank its links again, which is most of what exploring can cost.
func TestAdaptiveLearnsNothingFromAFooter(t *testing.T) {
	a := frontier.NewAdaptive(nil)
	for i := range 1000 {
		url := fmt.Sprint("http://seed.test/", i)
		footer := []frontier.Link{onward(url, "http://a.test/", ""), onward(url, "http://b.test/", ""), onward(url, "http://c.test/", "")}
		a.Learn(frontier.Page{Link: onward("http://seed.test/", url, "More"), URL: url, Links: footer})
	}
	if revisions := a.Revision(); revisions > 20 {
		t.Errorf("%d revisions in 1,000 pages", revisions)
	}
}
