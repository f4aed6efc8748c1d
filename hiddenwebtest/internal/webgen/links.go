package webgen

import "slices"

const hubPageSize = 8

// interlink adds a community's links to other sites: mostly its own, but a good part to anyone.
func (b *builder) interlink(c *community, everyone []*site) {
	peers := c.linked()
	someone := func(onTopic float64) *site {
		if chance(b.r, onTopic) {
			return pick(b.r, peers)
		}
		return pick(b.r, everyone)
	}
	for _, s := range slices.Concat(c.shops, c.clubs, c.hiddenShops) {
		if s.linkPage != nil {
			for range 3 + b.r.IntN(6) {
				b.cite(s, s.linkPage, someone(0.6))
			}
		}
		for range b.r.IntN(3) {
			b.cite(s, s.home(), someone(0.3))
		}
		for range len(s.articles) / 15 {
			b.cite(s, pick(b.r, s.articles), someone(0.3))
		}
	}
	for _, hub := range slices.Concat(c.hubs, c.hiddenHubs) {
		listed := shuffled(b.r, peers)[:12+b.r.IntN(14)]
		listed = append(listed, shuffled(b.r, everyone)[:6]...)
		if slices.Contains(c.hiddenHubs, hub) {
			listed = append(listed, c.hiddenShops...)
		}
		b.fillHub(hub, shuffled(b.r, listed))
	}
}

// fillHub lists sites on a chain of pages.
func (b *builder) fillHub(hub *site, listed []*site) {
	p := hub.linkPage
	for i, s := range listed {
		if i > 0 && i%hubPageSize == 0 {
			next := hub.add(numbered(hub.linkPage.path+"?page=", 1+i/hubPageSize), p.title)
			p.links = append(p.links, link{next.path, "Next"})
			p = next
		}
		b.cite(hub, p, s)
	}
}

// connect cites each of a community's linked sites that the seeds do not lead to yet.
func (b *builder) connect(c *community, seeds []*site) {
	reached := map[*site]bool{}
	var order []*site
	var reach func(*site)
	reach = func(s *site) {
		if !reached[s] {
			reached[s], order = true, append(order, s)
			for _, next := range s.cites {
				reach(next)
			}
		}
	}
	for _, s := range seeds {
		reach(s)
	}
	for _, s := range c.linked() {
		if !reached[s] {
			from := pick(b.r, order)
			b.cite(from, pick(b.r, from.articles), s)
			reach(s)
		}
	}
}

// cite links p, a page of from, to the home page of another site.
func (b *builder) cite(from *site, p *page, to *site) {
	if from == to {
		return
	}
	text := pick(b.r, []string{to.name, to.name, to.host, "Website", to.name + ": " + to.topic.text(b.r, 5, 0.4)})
	p.links = append(p.links, link{to.url("/"), text})
	from.cites = append(from.cites, to)
	to.mentions = append(to.mentions, link{from.url(p.path), p.title + " - " + from.name})
}
