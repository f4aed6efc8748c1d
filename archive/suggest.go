package archive

import (
	"cmp"
	"slices"
)

// maxApproaches bounds the pages, nearest first, that are tried as a way in to one target.
const maxApproaches = 64

// SuggestLinks proposes new links that bring targets within the given clicks of a start. It also
// returns, sorted, the targets that remain further away. These always hold:
//
//   - With the links added, every other target is within the limit.
//   - A link is new, leads to no broken page, and stands on a page with a 2xx status whose
//     out-degree stays within maxOutDegree.
//   - An unhelped target is broken or not among the pages, or else no page that is close enough
//     has room for one more link.
//
// The search is greedy, since the problem contains set cover. So a smaller set may exist, and where
// room is scarce, so may one that helps more targets.
func (s *Structure) SuggestLinks(targets []string, clicks, maxOutDegree int) (links []Link, unhelped []string) {
	ids, unhelped := s.lookUp(targets)
	clicks = min(max(clicks, -1), len(s.nodes))
	best := s.newPlan(ids, clicks, maxOutDegree)
	best.cover()
	if best.waiting > 0 {
		roomy := s.newPlan(ids, clicks, maxOutDegree)
		roomy.makeRoom()
		if roomy.cover(); roomy.waiting < best.waiting {
			best = roomy
		}
	}
	for _, id := range ids {
		if int(best.depth[id]) > clicks {
			unhelped = append(unhelped, s.nodes[id].URL)
		}
	}
	slices.Sort(unhelped)
	return best.links, unhelped
}

// A plan puts each new link on the shallowest page that has room, its host.
type plan struct {
	*Structure
	clicks  int
	links   []Link
	depth   []int32 // with the links; exact up to clicks
	room    []int   // for further links on each page
	needy   []bool  // targets that are still too far
	waiting int     // how many those are

	hosts [][]int32 // by depth, below clicks
	level int       // the depth of the shallowest host, which never falls
	slots int       // the room on all hosts
}

func (s *Structure) newPlan(targets []int32, clicks, maxOutDegree int) *plan {
	n := len(s.nodes)
	p := &plan{
		Structure: s, clicks: clicks, depth: slices.Repeat([]int32{unreached}, n),
		room: make([]int, n), needy: make([]bool, n), hosts: make([][]int32, max(clicks, 0)),
	}
	for _, id := range targets {
		if !s.broken(id) {
			p.needy[id] = true
			p.waiting++
		}
	}
	for id, node := range s.nodes {
		if node.Status/100 == 2 && node.OutDegree < maxOutDegree {
			p.room[id] = min(maxOutDegree-node.OutDegree, n)
		}
		p.lift(int32(id), s.tree.depth[id])
	}
	return p
}

// lift moves a page up to a depth, and reports whether that is a gain within the click limit.
func (p *plan) lift(page, depth int32) bool {
	if depth >= p.depth[page] || int(depth) > p.clicks {
		return false
	}
	if p.needy[page] {
		p.needy[page] = false
		p.waiting--
	}
	if int(depth) < p.clicks && p.room[page] > 0 {
		p.hosts[depth] = append(p.hosts[depth], page)
		if int(p.depth[page]) >= p.clicks {
			p.slots += p.room[page]
		}
	}
	p.depth[page] = depth
	return true
}

// hasHost moves on to the next host, if there is one.
func (p *plan) hasHost() bool {
	for p.slots > 0 {
		switch hosts := p.hosts[p.level]; {
		case len(hosts) == 0:
			p.level++
		case p.room[hosts[0]] == 0:
			p.hosts[p.level] = hosts[1:]
		default:
			return true
		}
	}
	return false
}

// linkTo links the host that hasHost found to a page.
func (p *plan) linkTo(page int32) {
	host := p.hosts[p.level][0]
	p.room[host]--
	p.slots--
	p.links = append(p.links, p.between(host, page))
	p.lift(page, p.depth[host]+1)
	for queue := []int32{page}; len(queue) > 0; queue = queue[1:] {
		for _, to := range p.out[queue[0]] {
			if p.lift(to, p.depth[queue[0]]+1) {
				queue = append(queue, to)
			}
		}
	}
}

// makeRoom links to the roomiest distant pages, so that they become hosts, until each target could
// have a link of its own.
func (p *plan) makeRoom() {
	for _, page := range p.sorted(func(id int32) int { return -p.room[id] }) {
		if p.slots >= p.waiting || !p.hasHost() || p.level+1 >= p.clicks {
			return
		}
		if int(p.depth[page]) >= p.clicks && p.room[page] > 1 {
			p.linkTo(page)
		}
	}
}

// cover keeps linking to the page that brings in the most targets, and of those to the roomiest.
// A page's gain can only fall, so it is counted again only when it seems to be the best.
func (p *plan) cover() {
	approaches := p.approaches()
	byGain := make([][]int32, p.waiting+1)
	for page, list := range approaches {
		byGain[len(list)] = append(byGain[len(list)], int32(page))
	}
	spent := func(a approach) bool { return !p.needy[a.target] || p.level+1+int(a.clicks) > p.clicks }
	for gain := p.waiting; gain > 0; gain-- {
		slices.SortStableFunc(byGain[gain], func(a, b int32) int { return cmp.Compare(p.room[b], p.room[a]) })
		for _, page := range byGain[gain] {
			if !p.hasHost() {
				return
			}
			approaches[page] = slices.DeleteFunc(approaches[page], spent)
			if left := len(approaches[page]); left < gain {
				byGain[left] = append(byGain[left], page)
			} else {
				p.linkTo(page)
			}
		}
	}
}

// An approach is the way from some page to a target.
type approach struct{ target, clicks int32 }

// approaches lists for each page the needy targets that lie close behind it.
func (p *plan) approaches() [][]approach {
	lists := make([][]approach, len(p.nodes))
	var near []int32
	for id, needy := range p.needy {
		if !needy {
			continue
		}
		target := int32(id)
		lists[target], near = append(lists[target], approach{target, 0}), append(near[:0], target)
		for i := 0; i < len(near); i++ {
			clicks := last(lists[near[i]]).clicks + 1
			for _, from := range p.in[near[i]] {
				if len(near) == maxApproaches || int(clicks) >= p.clicks {
					break
				}
				if seen := len(lists[from]) > 0 && last(lists[from]).target == target; !seen && !p.broken(from) {
					lists[from], near = append(lists[from], approach{target, clicks}), append(near, from)
				}
			}
		}
	}
	return lists
}

func last(list []approach) approach { return list[len(list)-1] }
