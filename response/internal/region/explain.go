package region

import (
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file tells a person why a list was chosen. It takes no part in choosing one.

// Candidate is a list that was weighed, and the signals that held for some of its items.
type Candidate struct {
	List
	Signals []string
}

// Explain returns the best proposals for a page, best first.
func Explain(p *outline.Page, prior Prior) []Candidate {
	f := newFinder(p, prior)
	ranked := f.rank()
	candidates := make([]Candidate, len(ranked))
	for i, list := range ranked {
		c, signals := Candidate{List: list}, itemSignals
		if list.Items[0].Link != nil {
			signals = slices.Concat(itemSignals, linkSignals)
		}
		for _, s := range signals {
			if factor := f.scorer.weigh([]signal{s}, sampleOf(list.Items)); factor != 1 {
				c.Signals = append(c.Signals, fmt.Sprintf("%s ×%.2g", s.name, factor))
			}
		}
		for _, s := range listSignals {
			if s.holds(&f.scorer, list) {
				c.Signals = append(c.Signals, fmt.Sprintf("%s ×%.2g", s.name, s.weight))
			}
		}
		candidates[i] = c
	}
	return candidates
}
