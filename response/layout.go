package response

import (
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A form's answers are made from one template, so their records stand in one place. Once that place is known, a list
// of one record there is believed, and a list of news elsewhere is not. This file remembers it.

// layoutMemory is what a form's answers have shown of where their records stand, and of what stands around them.
type layoutMemory struct {
	levels       map[uint64]int  // where records have been in the template, by [region.List.Path]
	links        map[uint64]int  // how many links of that place a record has had
	template     map[uint64]bool // links that were on answers with no records
	surroundings map[uint64]bool // lines that stood beside the records
	choice       rowChoice
}

// Bounds on what is remembered.
const (
	maxPlaces        = 16
	maxTemplateLinks = 4096
)

func (m *layoutMemory) learnPlace(list region.List) {
	if m.levels == nil {
		m.levels = map[uint64]int{}
	}
	if m.links == nil {
		m.links = map[uint64]int{}
	}
	if len(m.levels) < maxPlaces {
		m.levels[list.Path], m.links[list.Path] = list.Level, list.Links
	}
}

// knows reports whether earlier answers had their records where the list is.
func (m *layoutMemory) knows(list region.List) bool {
	if m == nil {
		return false
	}
	_, ok := m.levels[list.Path]
	return ok
}

// knowsPlace reports whether the place of the form's records is known.
func (m *layoutMemory) knowsPlace() bool { return m != nil && len(m.levels) > 0 }

// learnTemplate remembers the links of an empty answer, since they are there whatever is asked. It passes over an
// answer whose list looks like records: suggested records are still records when another query finds them.
func (m *layoutMemory) learnTemplate(p *outline.Page, list region.List) {
	if m == nil || m.knows(list) || list.Score >= region.Strong {
		return
	}
	if m.template == nil {
		m.template = map[uint64]bool{}
	}
	for i := range p.Nodes {
		if href := p.Nodes[i].Href; href != "" && len(m.template) < maxTemplateLinks {
			m.template[hashText(href)] = true
		}
	}
}

// tellSite lets the site's other forms know where this one has its records.
func tellSite(site *handoff.Site, list region.List) {
	if site == nil || len(site.Levels) >= maxPlaces {
		return
	}
	if site.Levels == nil {
		site.Levels = map[uint64]int{}
	}
	site.Levels[list.Path] = list.Level
}
