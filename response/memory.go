package response

import (
	"hash/fnv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/region"
)

// Memory is what a form's earlier answers had in common, which tells template from data. Its zero
// value is ready. It is not safe for concurrent use.
type Memory struct {
	levels   map[uint64]int  // where records have been in the template
	template map[uint64]bool // links that were on answers with no records
}

// Bounds on what is remembered.
const (
	maxPlaces        = 16
	maxTemplateLinks = 4096
)

func (m *Memory) advise(prior *region.Prior) {
	if m == nil {
		return
	}
	prior.Levels = m.levels
	if len(m.template) > 0 {
		prior.Template = func(href string) bool { return m.template[hashLink(href)] }
	}
}

// knows reports whether earlier answers had their records where the list is.
func (m *Memory) knows(list region.List) bool {
	if m == nil {
		return false
	}
	_, ok := m.levels[list.Path]
	return ok
}

// trained reports whether the place of records is known.
func (m *Memory) trained() bool { return m != nil && len(m.levels) > 0 }

// learnList remembers the place of a list that is beyond doubt.
func (m *Memory) learnList(list region.List) {
	if m == nil || len(list.Items) < 3 || list.Score < region.Strong || len(m.levels) >= maxPlaces {
		return
	}
	if m.levels == nil {
		m.levels = map[uint64]int{}
	}
	m.levels[list.Path] = list.Level
}

// learnTemplate remembers the links of an empty answer, but for a list in the records' own place:
// suggested records are still records when another query finds them.
func (m *Memory) learnTemplate(p *outline.Page, list region.List) {
	if m == nil || m.knows(list) || list.Score >= region.Strong {
		return
	}
	if m.template == nil {
		m.template = map[uint64]bool{}
	}
	for i := range p.Nodes {
		if href := p.Nodes[i].Href; href != "" && len(m.template) < maxTemplateLinks {
			m.template[hashLink(href)] = true
		}
	}
}

func hashLink(href string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.TrimSpace(href)))
	return h.Sum64()
}
