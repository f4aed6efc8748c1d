package frontier_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/frontier"
)

type strict struct{ frontier.RankerFunc }

func (strict) Strict() {}

func TestACallersRankerSeesWholeLinksAndMayBeStrict(t *testing.T) {
	const home = "https://example.com/"
	ranks := map[frontier.Link]float64{}
	var want []frontier.Link
	for i, path := range []string{"a/oak", "a/elm", "a/ash", "a/yew", "b/fir"} {
		link := frontier.Link{URL: home + path, From: home, Anchor: path, Context: "see " + path, Depth: 1}
		ranks[link], want = 0.9-0.01*float64(i), append(want, link)
	}
	drain := func(ranker frontier.Ranker) (links []frontier.Link) {
		q := frontier.NewQueue(ranker)
		for _, link := range slices.Backward(want) {
			q.Push(link)
		}
		for q.Len() > 0 {
			link, _ := q.Pop()
			links = append(links, link)
		}
		return links
	}
	byTable := frontier.RankerFunc(func(link frontier.Link) float64 { return ranks[link] })
	if got := drain(strict{byTable}); !slices.Equal(got, want) {
		t.Errorf("by rank alone, got %v", got)
	}
	if got := drain(byTable); len(got) != len(want) || got[len(got)-1] == want[len(want)-1] {
		t.Errorf("the second directory had no turn before the first was empty: %v", got)
	}
}
