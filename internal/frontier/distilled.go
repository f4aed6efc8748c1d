package frontier

import (
	"slices"
	"strings"
)

const (
	hubShare  = 0.4 // of a rank; the page's own relevance has the rest
	hubRounds = 4
)

// Distilled returns Chakrabarti's focused crawler. A classifier, trained on the topic and on the
// texts of example pages, gives a link the relevance of its page. A distiller raises the links of
// hubs: pages that link to many relevant ones. Without examples, the seeds' pages serve as such;
// without a topic either, every page is relevant. It ends no path.
func Distilled(topic Topic, examples ...string) Ranker {
	d := &distilled{classifier: newRocchio()}
	d.classifier.train(terms(strings.Join(slices.Concat(topic...), "\n")))
	d.fromSeeds = len(examples) == 0 && d.classifier.trained()
	for _, example := range examples {
		d.classifier.train(terms(example))
	}
	return d
}

type distilled struct {
	pageGraph
	classifier     *rocchio
	fromSeeds      bool
	relevance, hub []float32 // of each node, from 0 to 1
}

func (d *distilled) Learn(p Page) {
	text := terms(p.content())
	d.mu.Lock()
	defer d.mu.Unlock()
	node, added := d.add(p)
	if !added {
		return
	}
	if d.fromSeeds && p.Link.From == "" {
		d.classifier.train(text)
	}
	d.relevance, d.hub = d.padded(d.relevance), d.padded(d.hub)
	d.relevance[node] = float32(d.classifier.classify(text))
	d.whenGrown(d.distil)
}

// distil is HITS, with each page's authority weighed by its relevance.
func (d *distilled) distil() {
	authority := slices.Clone(d.relevance)
	for range hubRounds {
		clear(d.hub)
		for node, targets := range d.out {
			for _, target := range targets {
				d.hub[node] += authority[target]
			}
		}
		best := slices.Max(d.hub)
		if best == 0 {
			return
		}
		clear(authority)
		for node, targets := range d.out {
			d.hub[node] /= best
			for _, target := range targets {
				authority[target] += d.hub[node] * d.relevance[target]
			}
		}
	}
}

func (d *distilled) Rank(l Link) float64 {
	d.mu.RLock()
	defer d.mu.RUnlock()
	node, ok := d.find(l.From)
	if !ok {
		return 0
	}
	return (1-hubShare)*float64(d.relevance[node]) + hubShare*float64(d.hub[node])
}
