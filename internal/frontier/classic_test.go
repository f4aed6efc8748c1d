package frontier

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

var motoring = Topic{{"car", "automobile"}, {"mileage"}}

const (
	aboutCars  = "Used cars with low mileage"
	aboutCakes = "Baking lemon cakes"
)

func hop(from, to string) Link {
	if from == "" {
		return Link{URL: site + to}
	}
	return Link{URL: site + to, From: site + from}
}

// teach shows a ranker the page at path, which was reached from another or is a seed.
func teach(r Ranker, from, path, text string, links ...string) {
	p := Page{Link: hop(from, path), URL: site + path, Text: text}
	for _, to := range links {
		p.Links = append(p.Links, hop(path, to))
	}
	r.(Learner).Learn(p)
}

// ranksAlong gives the rank of the link onward from each page of a chain that starts at a seed.
func ranksAlong(r Ranker, texts ...string) (ranks []float64) {
	from := ""
	for i, text := range texts {
		path, next := fmt.Sprint("/", i), fmt.Sprint("/", i+1)
		teach(r, from, path, text, next)
		ranks, from = append(ranks, r.Rank(hop(path, next))), path
	}
	return ranks
}

func wantFalling(t *testing.T, ranks ...float64) {
	t.Helper()
	for i := 1; i < len(ranks); i++ {
		if ranks[i] >= ranks[i-1] {
			t.Errorf("ranks %v do not fall at %d", ranks, i)
		}
	}
}

func TestWherePathsEnd(t *testing.T) {
	const on, off = aboutCars, aboutCakes
	for name, tt := range map[string]struct {
		ranker Ranker
		texts  []string // the last ends the path
	}{
		"breadth-first": {BreadthFirst("Car", "lemon tart"), []string{off, on, "tarts of lemon", off}},
		"fish":          {Fish(motoring), []string{on, off, off, on, off, off, off}},
		"best-first":    {BestFirst(motoring), []string{on, off, off, off, on, off, off, off, off}},
	} {
		ranks := ranksAlong(tt.ranker, tt.texts...)
		if slices.IndexFunc(ranks, func(rank float64) bool { return rank < 0 }) != len(ranks)-1 {
			t.Errorf("%s: ranks %v", name, ranks)
		}
	}
}

func TestBreadthFirstKeepsTheOrderOfDiscovery(t *testing.T) {
	q, paths := NewQueue(BreadthFirst()), []string{"/a/x", "/a/y", "/a/z", "/search", "/b/x"}
	for _, path := range paths {
		q.Push(hop("/", path))
	}
	for _, path := range paths {
		if l, _ := q.Pop(); l.URL != site+path {
			t.Errorf("got %s, want %s", l.URL, path)
		}
	}
}

func TestScoresFadeAfterARelevantPage(t *testing.T) {
	wantFalling(t, ranksAlong(Fish(motoring), aboutCars, aboutCakes, aboutCakes)...)
	wantFalling(t, ranksAlong(Shark(motoring), aboutCars, aboutCakes, aboutCakes, aboutCakes)...)
}

func TestSharkReadsAnchorThenContext(t *testing.T) {
	r := Shark(motoring)
	wantFalling(t, r.Rank(Link{Anchor: "cars"}), r.Rank(Link{Context: "cars"}), r.Rank(Link{Anchor: "cakes"}))
}

func TestBestFirstCountsAliasesAsOne(t *testing.T) {
	ranks := ranksAlong(BestFirst(motoring), "car mileage", "car car", "car cake", "automobile car")
	wantFalling(t, ranks[:3]...)
	if ranks[3] != ranks[1] {
		t.Errorf("ranks %v", ranks)
	}
}

func TestPageRankWeighsLinksByTheirSource(t *testing.T) {
	r := PageRank()
	teach(r, "", "/famous", "", "/endorsed")
	teach(r, "", "/obscure", "", "/mentioned")
	for i := range 10 {
		teach(r, "", fmt.Sprint("/fan", i), "", "/famous#top")
	}
	wantFalling(t, r.Rank(hop("", "/endorsed")), r.Rank(hop("", "/mentioned")), r.Rank(hop("", "/unknown")))
}

func TestGraphRankersComputeRarely(t *testing.T) {
	for _, r := range []Ranker{PageRank(), Distilled(motoring)} {
		ranksAlong(r, make([]string, 5000)...)
		if n := r.(Learner).Revision(); n == 0 || n > 100 {
			t.Errorf("%T: %d computations for 5,000 pages", r, n)
		}
	}
}

func TestDistilledLearnsFromExamplesOrSeeds(t *testing.T) {
	const example = "Diesel sedans and hatchbacks"
	for r, seed := range map[Ranker]string{Distilled(nil, example): aboutCakes, Distilled(motoring): example} {
		teach(r, "", "/", seed)
		teach(r, "/", "/like", "A diesel hatchback")
		teach(r, "/", "/unlike", aboutCakes)
		wantFalling(t, r.Rank(hop("/like", "/x")), r.Rank(hop("/unlike", "/x")))
	}
}

func TestDistilledRaisesHubs(t *testing.T) {
	r := Distilled(motoring)
	teach(r, "/", "/hub", "Links", "/a", "/b", "/x")
	teach(r, "/", "/list", "Links", "/c", "/d", "/y")
	for i, text := range []string{aboutCars, aboutCars, aboutCakes, aboutCakes} {
		teach(r, "/", "/"+"abcd"[i:i+1], text)
	}
	wantFalling(t, r.Rank(hop("/hub", "/x")), r.Rank(hop("/list", "/y")))
}

func TestGeneticEvolvesTowardsForms(t *testing.T) {
	r := Genetic(motoring).(Learner)
	barren, fruitful := hop("/", "/cars"), hop("/", "/stock")
	wantFalling(t, r.Rank(barren), r.Rank(fruitful))
	for range 10 {
		r.Learn(Page{Link: barren})
		r.Learn(Page{Link: fruitful, Forms: 1})
	}
	wantFalling(t, r.Rank(fruitful), r.Rank(hop("/", "/other")), r.Rank(barren))
}

func classicRankers(topic Topic) []Ranker {
	return []Ranker{
		BreadthFirst(slices.Concat(topic...)...), Fish(topic), Shark(topic), BestFirst(topic),
		PageRank(), Distilled(topic), Genetic(topic),
	}
}

// roam walks at random through a web of 50 pages, and returns the ranks of the links it took.
func roam(r Ranker) (ranks []float64) {
	random, texts := rand.New(rand.NewPCG(3, 4)), []string{aboutCars, aboutCakes, "automobile cakes", ""}
	l := hop("", "/")
	for range 200 {
		next := Link{URL: fmt.Sprint(site, "/", random.IntN(50)), From: l.URL, Anchor: texts[random.IntN(4)]}
		r.(Learner).Learn(Page{Link: l, URL: l.URL, Text: l.Anchor, Links: []Link{next}, Forms: random.IntN(5) / 4})
		ranks, l = append(ranks, r.Rank(next)), next
	}
	return ranks
}

func TestClassicRankersAreDeterministic(t *testing.T) {
	for i, r := range classicRankers(motoring) {
		if ranks := roam(r); !slices.Equal(ranks, roam(classicRankers(motoring)[i])) || slices.Max(ranks) > 1 {
			t.Errorf("%T: ranks differ between runs, or pass 1", r)
		}
	}
}

func TestWithoutATopicConcurrentCrawlsNeverEnd(t *testing.T) {
	var crawls sync.WaitGroup
	for _, r := range slices.Repeat(classicRankers(nil), 3) {
		crawls.Go(func() {
			if ranks := roam(r); slices.Min(ranks) < 0 || slices.Max(ranks) > 1 {
				t.Errorf("%T: ranks from %v to %v", r, slices.Min(ranks), slices.Max(ranks))
			}
		})
	}
	crawls.Wait()
}
