package matcher

import (
	"cmp"
	"container/heap"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Ranking is a way to rank an assignment by the confidences of its values.
type Ranking string

// The rankings.
const (
	Weakest  Ranking = "weakest" // the least of them
	Mean     Ranking = "mean"    // their mean
	AnyRight Ranking = "any"     // the chance that at least one value is right
)

func (r Ranking) check() error {
	if !slices.Contains([]Ranking{"", Weakest, Mean, AnyRight}, r) {
		return fmt.Errorf("unknown ranking %q: use %q, %q or %q", r, Weakest, Mean, AnyRight)
	}
	return nil
}

func (r Ranking) rank(lists [][]choice, picks []int) float64 {
	least, sum, allWrong := 1.0, 0.0, 1.0
	for i, pick := range picks {
		c := lists[i][pick].confidence
		least, sum, allWrong = min(least, c), sum+c, allWrong*(1-c)
	}
	rank := least
	switch r {
	case Mean:
		rank = sum / float64(len(picks))
	case AnyRight:
		rank = 1 - allWrong
	}
	return math.Round(rank*1e9) / 1e9 // so that a rank of 0.3 is not under a minimum of 0.3
}

// combine yields every way to take one choice from each list, best first, without building the
// cross product. The lists are sorted and no ranking rises when a confidence falls, so the next best
// is always one step on from a combination already yielded. Stepping only in the list that was last
// stepped in, or a later one, reaches each combination once.
func (r Ranking) combine(lists [][]choice) iter.Seq[Assignment] {
	return func(yield func(Assignment) bool) {
		if len(lists) == 0 || slices.ContainsFunc(lists, func(list []choice) bool { return len(list) == 0 }) {
			return
		}
		first := make([]int, len(lists))
		queue := &combinations{{picks: first, rank: r.rank(lists, first)}}
		for queue.Len() > 0 {
			c := heap.Pop(queue).(combination)
			query := formmodel.Query{}
			for i, pick := range c.picks {
				for name, values := range lists[i][pick].query {
					query[name] = slices.Clone(values)
				}
				if i >= c.stepped && pick+1 < len(lists[i]) {
					next := slices.Clone(c.picks)
					next[i]++
					heap.Push(queue, combination{next, r.rank(lists, next), i, c.steps + 1})
				}
			}
			if !yield(Assignment{query, c.rank}) {
				return
			}
		}
	}
}

type combination struct {
	picks   []int // an index into each list
	rank    float64
	stepped int // the list of the last step
	steps   int
}

// combinations is a heap. Among equal ranks the fewest steps come first, so that every field varies
// early.
type combinations []combination

func (q combinations) Less(i, j int) bool {
	a, b := q[i], q[j]
	return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.steps, b.steps), slices.Compare(b.picks, a.picks)) < 0
}

func (q combinations) Len() int      { return len(q) }
func (q combinations) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *combinations) Push(c any)   { *q = append(*q, c.(combination)) }

func (q *combinations) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
