package frontier

import "github.com/hiddenweb-go/hiddenweb/internal/frontier"

// Queue holds one site's unvisited links. Seeds leave it first, as they came. The rest are drawn
// evenly from the site's directories and kinds of URL, weighed with their ranks. The same calls
// always give the same order. Make one with [NewQueue]. It is not safe for concurrent use.
type Queue struct{ links frontier.Queue }

// NewQueue returns an empty queue. A nil ranker goes by fixed signs of a search page, such as the
// word "search" in a link.
func NewQueue(ranker Ranker) *Queue {
	return &Queue{links: *frontier.NewQueue(frontier.FromPublic(ranker))}
}

// Push queues a link, whose URL must be absolute, and reports whether it did. It refuses a URL that
// it has seen. Unless the link is a seed, it also refuses one that differs from a seen URL only by
// a session id or sort order, a file that cannot hold a form, a trap such as an endless calendar, a
// link that [Acts] and one with a negative rank. Once 100,000 links are waiting, further ones are
// kept without their Context.
func (q *Queue) Push(link Link) bool { return q.links.Push(frontier.LinkFromPublic(link)) }

// Pop takes the next link and marks it visited. It returns false if none is waiting.
func (q *Queue) Pop() (Link, bool) {
	link, ok := q.links.Pop()
	return frontier.LinkToPublic[Link](link), ok
}

// Len is the number of links waiting.
func (q *Queue) Len() int { return q.links.Len() }
