package frontier

const (
	pageRankDamping = 0.85
	pageRankRounds  = 10 // few will do, since each computation starts from the last
	// pageRankMidpoint is the inflow that ranks 0.5: that of one link among ten on an obscure page.
	pageRankMidpoint = pageRankDamping / 10
)

// PageRank returns a ranker that orders links by the importance of their targets in the link graph
// seen so far. It knows no topic and ends no path.
func PageRank() Ranker { return &pageRank{} }

type pageRank struct {
	pageGraph
	inflow []float32 // a node's importance is 1 plus this
}

func (r *pageRank) Learn(p Page) {
	r.mu.Lock()
	defer r.mu.Unlock()
	node, added := r.add(p)
	if !added {
		return
	}
	r.inflow = r.padded(r.inflow)
	r.spread(int(node), r.inflow) // an estimate, until the next computation
	r.whenGrown(r.iterate)
}

// spread shares a node's importance among the pages that it links to.
func (r *pageRank) spread(node int, inflow []float32) {
	share := pageRankDamping * (1 + r.inflow[node]) / float32(max(len(r.out[node]), 1))
	for _, target := range r.out[node] {
		inflow[target] += share
	}
}

func (r *pageRank) iterate() {
	next := r.padded(nil)
	for range pageRankRounds {
		clear(next)
		for node := range r.out {
			r.spread(node, next)
		}
		r.inflow, next = next, r.inflow
	}
}

func (r *pageRank) Rank(l Link) float64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	node, ok := r.find(l.URL)
	if !ok {
		return 0
	}
	return float64(r.inflow[node] / (r.inflow[node] + pageRankMidpoint))
}
