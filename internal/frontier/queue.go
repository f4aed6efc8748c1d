package frontier

import (
	"hash/maphash"
	"math"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	// contextLimit is the length of queue past which links lose their Context, their largest part.
	contextLimit = 100_000
	// ranksPerOperation spreads the cost of ranking a queue again over its pushes and pops.
	ranksPerOperation = 8
	// A long queue is ranked again less often, or that would cost more than reading its pages.
	longQueue             = 4096
	ranksPerLongOperation = 2
	// resultsDiscount puts the links on a search's answer behind those of ordinary pages.
	resultsDiscount = 0.25
)

// state is what a queue knows of a URL.
type state uint8

const (
	unseen        state = iota
	seenWithNoise       // only with a session id, sort order or the like
	seenReordered       // only with its parameters in another order
	queued
	visited
)

// Queue holds one site's unvisited links. Seeds and frames leave it first, as they came. The rest
// are drawn evenly from the site's directories and kinds of URL, weighed with their ranks. The same
// calls always give the same order. It is not safe for concurrent use.
type Queue struct {
	ranker  Ranker
	seed    maphash.Seed
	states  map[uint64]state // by the hash of a URL
	queried map[uint64]bool  // the same, of URLs that were seen with a query, without it
	urgent  []Link
	tree    linkTree
	traps   traps
	waiting int

	revision   uint64 // the ranker's, when all links were last ranked
	operations int    // since then
}

// NewQueue returns an empty queue. A nil ranker goes by fixed signs of a search page.
func NewQueue(ranker Ranker) *Queue {
	if ranker == nil {
		ranker = RankerFunc(rankBySignals)
	}
	_, strict := ranker.(interface{ Strict() })
	return &Queue{
		ranker: ranker, seed: maphash.MakeSeed(), states: map[uint64]state{}, queried: map[uint64]bool{},
		tree: linkTree{flat: strict}, traps: newTraps(),
	}
}

// Push queues a link, whose URL must be absolute, and reports whether it did. It refuses a URL that
// it has seen. Unless the link is a seed, it also refuses one that differs from a seen URL only by
// a session id or sort order, a file that cannot hold a form, a trap, a link that acts and one
// with a negative rank. Once 100,000 links are waiting, further ones are kept without their Context.
func (q *Queue) Push(l Link) bool {
	l.URL = weburl.WithoutFragment(l.URL)
	q.traps.facets.observe(l)
	exact := q.hash(l.URL)
	if q.states[exact] >= queued {
		return false
	}
	a := parseAddress(l.URL, l.From)
	if l.From != "" && (q.seen(a) || isFile(a.path) || l.Acts() || !q.traps.admit(l, a)) {
		return false
	}
	urgent, rank := l.From == "" || l.Source == InFrame, float32(0)
	if !urgent {
		if rank = q.rank(l); rank < 0 {
			return false // a better page may yet link to it
		}
	}
	q.mark(exact, a, queued)
	if bare, _, ok := strings.Cut(l.URL, "?"); ok {
		q.queried[q.hash(bare)] = true
	}
	q.waiting++
	q.operations++
	if urgent {
		q.urgent = append(q.urgent, l)
		return true
	}
	if q.waiting > contextLimit {
		l.Anchor, l.Context = strings.Clone(l.Anchor), "" // the two may share memory
	}
	q.tree.add(a, l, rank)
	return true
}

// Pop takes the next link and marks it visited. It returns false if none is waiting.
func (q *Queue) Pop() (Link, bool) {
	q.operations++
	q.followRanker()
	for len(q.urgent) > 0 {
		l := q.urgent[0]
		q.urgent[0], q.urgent = Link{}, q.urgent[1:]
		if q.claim(l.URL) {
			return l, true
		}
	}
	for q.waiting > 0 {
		if l, ok := q.tree.root.draw(q.claim); ok {
			return l, true
		}
	}
	return Link{}, false
}

// Skip marks url visited, even if it is queued, and reports whether it was unvisited. Only that very
// URL counts as a visit, so a page that redirects to itself with a session id can still be read.
func (q *Queue) Skip(url string) bool {
	url = weburl.WithoutFragment(url)
	exact := q.hash(url)
	was := q.states[exact]
	if was == queued {
		q.waiting-- // its entry is dropped when it is drawn
	}
	q.mark(exact, parseAddress(url, ""), visited)
	return was != visited
}

// Best is about the rank of the link that Pop would give, or 0 if none is waiting.
func (q *Queue) Best() float64 {
	q.operations++
	q.followRanker()
	switch {
	case q.waiting == 0:
		return 0
	case len(q.urgent) > 0:
		return 1
	}
	return max(0, float64(q.tree.root.best.rank))
}

// Len is the number of links waiting.
func (q *Queue) Len() int { return q.waiting }

func (q *Queue) hash(url string) uint64 { return maphash.String(q.seed, url) }

// seen reports whether the page is known by another URL. A noisy URL does not stand for a clean
// one, because robots.txt often disallows the noisy one alone.
func (q *Queue) seen(a address) bool {
	s := q.states[q.hash(a.canonical)]
	return s > seenWithNoise || s == seenWithNoise && a.noisy
}

func (q *Queue) mark(exact uint64, a address, s state) {
	q.states[exact] = s
	if canonical := q.hash(a.canonical); canonical != exact {
		alias := seenReordered
		if a.noisy {
			alias = seenWithNoise
		}
		q.states[canonical] = max(q.states[canonical], alias)
	}
}

// claim marks a queued URL visited. It returns false if Skip came first.
func (q *Queue) claim(url string) bool {
	exact := q.hash(url)
	if q.states[exact] != queued {
		return false
	}
	q.states[exact] = visited
	q.waiting--
	return true
}

func (q *Queue) rank(l Link) float32 {
	rank := q.ranker.Rank(l)
	switch {
	case math.IsNaN(rank):
		return 0
	case l.Source == OnResults:
		rank *= resultsDiscount
	}
	return float32(min(rank, 1))
}

// followRanker ranks every link again if the ranker has changed, and enough has been done since the
// last time to pay for it.
func (q *Queue) followRanker() {
	learner, ok := q.ranker.(interface{ Revision() uint64 })
	paid := max(min(q.operations*ranksPerOperation, longQueue), q.operations*ranksPerLongOperation)
	if !ok || paid < q.waiting {
		return
	}
	if revision := learner.Revision(); revision != q.revision {
		q.revision, q.operations = revision, 0
		q.tree.root.rerank(q.rank)
	}
}
