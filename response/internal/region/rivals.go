package region

import "github.com/hiddenweb-go/hiddenweb/internal/html/outline"

// Rivals are the runners-up to a list that stand elsewhere on the page and could pass for records, the
// likeliest first. Menus, sidebars and suggestions are not among them.
func Rivals(p *outline.Page, prior Prior, chosen List) (rivals []List) {
	// The chosen list is left out of the ranking, since its several readings would take every place in it.
	prior.skip = [2]int{chosen.Items[0].First.From, chosen.Items[len(chosen.Items)-1].Last.To}
	f, ranked := rank(p, prior)
	places := map[uint64]bool{chosen.Path: true}
	for _, list := range ranked {
		isAside := list.Items[0].First.Zone&(outline.Chrome|outline.Aside|outline.Offer) != 0
		if isAside || !list.SaysMoreThanLinks() || places[list.Path] {
			continue
		}
		places[list.Path] = true
		rivals = append(rivals, f.finish(list))
	}
	return rivals
}

// rulesOut reports whether a list stands in a refuted place, or reaches into the text that is to be skipped.
func (p Prior) rulesOut(list List) bool {
	from, to := list.Items[0].First.From, list.Items[len(list.Items)-1].Last.To
	return p.Refuted[list.Path] || from < p.skip[1] && p.skip[0] < to
}
