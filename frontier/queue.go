package frontier

// Queue holds one site's unvisited links. It is not safe for concurrent use.
type Queue struct {
	ranker  Ranker
	visited map[string]bool
	links   []Link
	waiting int
}

// NewQueue returns an empty queue.
func NewQueue(ranker Ranker) *Queue { return &Queue{ranker: ranker, visited: map[string]bool{}} }

// Push queues a link, unless it was seen before or acts.
func (q *Queue) Push(l Link) bool {
	if _, seen := q.visited[l.URL]; seen || l.From != "" && Acts(l) {
		return false
	}
	q.visited[l.URL] = false
	q.links = append(q.links, l)
	q.waiting++
	return true
}

// Pop takes the next link.
func (q *Queue) Pop() (Link, bool) {
	for len(q.links) > 0 {
		l := q.links[0]
		q.links = q.links[1:]
		if q.Skip(l.URL) {
			return l, true
		}
	}
	return Link{}, false
}

// Skip marks url visited, and reports whether it was not.
func (q *Queue) Skip(url string) bool {
	visited, seen := q.visited[url]
	if seen && !visited {
		q.waiting--
	}
	q.visited[url] = true
	return !visited
}

// Len is the number of links waiting.
func (q *Queue) Len() int { return q.waiting }
