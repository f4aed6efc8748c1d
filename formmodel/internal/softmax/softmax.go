// Package softmax is multinomial logistic regression over named features: a model that is small
// enough to embed, is kept as text that can be read and compared, and can say why it decided.
package softmax

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Feature is one thing seen in an example.
type Feature struct {
	Group, Name string // neither holds a tab or a line break
	Value       float64
}

type key struct{ group, name string }

// Model gives each feature a weight for each class. It is safe for concurrent use.
type Model struct {
	Classes []string
	weights map[key][]float64
}

// Predict gives the probability of each class. Features that the model lacks count for nothing.
func (m *Model) Predict(features []Feature) []float64 {
	scores := make([]float64, len(m.Classes))
	for _, f := range features {
		addScaled(scores, m.weights[key{f.Group, f.Name}], f.Value)
	}
	normalize(scores)
	return scores
}

// Support is how much more a feature speaks for a class than for its rival.
func (m *Model) Support(f Feature, class, rival int) float64 {
	weights := m.weights[key{f.Group, f.Name}]
	if weights == nil {
		return 0
	}
	return (weights[class] - weights[rival]) * f.Value
}

func addScaled(sums, terms []float64, scale float64) {
	for i, term := range terms {
		sums[i] += float64(term * scale) // the conversion forbids fusing, which only some processors do
	}
}

// normalize turns scores into probabilities.
func normalize(scores []float64) {
	top, total := slices.Max(scores), 0.0
	for i, score := range scores {
		scores[i] = math.Exp(score - top)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}

const (
	keyColumns = 2   // group and name
	unit       = 100 // weights are whole hundredths
)

// String is the model as a table of tab-separated values: a header, then a feature a line, sorted.
func (m *Model) String() string {
	var rows []string
	for k, weights := range m.weights {
		cells := []string{k.group, k.name}
		for _, w := range weights {
			cells = append(cells, strconv.Itoa(int(math.Round(w*unit))))
		}
		rows = append(rows, strings.Join(cells, "\t")+"\n")
	}
	slices.Sort(rows)
	return "group\tname\t" + strings.Join(m.Classes, "\t") + "\n" + strings.Join(rows, "")
}

// Parse reads what String wrote.
func Parse(table string) (*Model, error) {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(table, "\r\n", "\n"), "\n"), "\n")
	header := strings.Split(lines[0], "\t")
	if len(header) <= keyColumns {
		return nil, fmt.Errorf("line 1: the header %q names no class", lines[0])
	}
	m := &Model{Classes: header[keyColumns:], weights: make(map[key][]float64, len(lines))}
	for i, line := range lines[1:] {
		cells := strings.Split(line, "\t")
		if len(cells) != len(header) {
			return nil, fmt.Errorf("line %d: %d columns, and the header has %d", i+2, len(cells), len(header))
		}
		weights := make([]float64, len(m.Classes))
		for class, cell := range cells[keyColumns:] {
			n, err := strconv.ParseInt(cell, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+2, err)
			}
			weights[class] = float64(n) / unit
		}
		m.weights[key{cells[0], cells[1]}] = weights
	}
	return m, nil
}
