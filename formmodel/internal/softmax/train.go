package softmax

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Example is something whose class is known.
type Example struct {
	Features []Feature
	Class    int    // an index into the classes
	Source   string // examples from one source count as one witness to a feature
}

const (
	minSources = 3 // a rarer feature tells of its source, not of a class
	epochs     = 40
	firstRate  = 0.15
	ridge      = 1.0  // spreads weight over features that agree, so that none is indispensable
	lasso      = 0.02 // drops features that say little
)

// Train fits a model by stochastic gradient descent, with an elastic-net penalty after each pass.
// The same examples in the same order give the same model.
func Train(classes []string, examples []Example) *Model {
	m := &Model{Classes: classes, weights: commonFeatures(examples, len(classes))}
	rows := make([]row, len(examples))
	for i, e := range examples {
		rows[i].class = e.Class
		for _, f := range e.Features {
			if weights := m.weights[key{f.Group, f.Name}]; weights != nil {
				rows[i].terms = append(rows[i].terms, term{weights, f.Value})
			}
		}
	}
	random, scratch := rand.New(rand.NewPCG(1, 1)), make([]float64, len(classes))
	for epoch := range epochs {
		rate := firstRate * float64(epochs-epoch) / epochs
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, r := range rows {
			r.descend(rate, scratch)
		}
		m.shrink(rate)
	}
	m.round()
	return m
}

// commonFeatures gives zero weights to the features that enough sources have.
func commonFeatures(examples []Example, classes int) map[key][]float64 {
	weights, sources := map[key][]float64{}, map[key][]string{}
	for _, e := range examples {
		for _, f := range e.Features {
			k := key{f.Group, f.Name}
			if seen := sources[k]; len(seen) < minSources && !slices.Contains(seen, e.Source) {
				if sources[k] = append(seen, e.Source); len(seen)+1 == minSources {
					weights[k] = make([]float64, classes)
				}
			}
		}
	}
	return weights
}

// row is an example with its features looked up.
type row struct {
	terms []term
	class int
}

type term struct {
	weights []float64
	value   float64
}

func (r row) descend(rate float64, gradient []float64) {
	clear(gradient)
	for _, t := range r.terms {
		addScaled(gradient, t.weights, t.value)
	}
	normalize(gradient)
	gradient[r.class]--
	for _, t := range r.terms {
		addScaled(t.weights, gradient, -rate*t.value)
	}
}

func (m *Model) shrink(rate float64) {
	for _, weights := range m.weights {
		for i, w := range weights {
			weights[i] = math.Copysign(max(0, math.Abs(w)-float64(rate*lasso)), w) / (1 + float64(rate*ridge))
		}
	}
}

// round leaves the weights as String writes them, and drops the features that have next to none.
func (m *Model) round() {
	const negligible = 0.03
	for k, weights := range m.weights {
		for i, w := range weights {
			weights[i] = math.Round(w*unit) / unit
		}
		if slices.Max(weights)-slices.Min(weights) <= negligible {
			delete(m.weights, k)
		}
	}
}
