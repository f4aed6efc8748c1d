package ledger

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// maxTargets bounds the links of one kind that are kept.
const maxTargets = 100_000

// links are the variants of the search that its pages have offered.
type links struct {
	kinds []*LinkKind
	known map[space.Link]bool

	unfollowed []UnfollowedLink
}

// LinkKind is the links that change the same thing.
type LinkKind struct {
	Name  string
	Label string       // of the first of them, for a person
	Links []space.Link // in the order in which they were seen
	Lost  bool         // there were more than could be kept
	// Pages says that they have turned out to lead to an answer's further pages, and so are no variants.
	Pages bool
}

// Offer enters a link that a page of an answer has.
func (l *Ledger) Offer(o *Observation, link space.Link, label string) {
	kind := l.LinkKind(link.Kind)
	if kind == nil {
		kind = &LinkKind{Name: link.Kind, Label: label}
		l.links.kinds = append(l.links.kinds, kind)
	}
	if !link.StandsAlone() && !slices.Contains(o.Links, link) {
		o.Links = append(o.Links, link)
	}
	switch {
	case l.links.known[link]:
	case len(kind.Links) == maxTargets:
		kind.Lost = true
	default:
		if l.links.known == nil {
			l.links.known = map[space.Link]bool{}
		}
		l.links.known[link], kind.Links = true, append(kind.Links, link)
	}
}

// UnfollowedLink is a link or a control that may show further records, but that cannot or may not be used.
type UnfollowedLink struct{ Kind, Label string }

// Withhold enters such a link. One of each kind is kept.
func (l *Ledger) Withhold(link UnfollowedLink) {
	const maxKinds = 100
	isKnown := slices.ContainsFunc(l.links.unfollowed, func(other UnfollowedLink) bool { return other.Kind == link.Kind })
	if !isKnown && len(l.links.unfollowed) < maxKinds {
		l.links.unfollowed = append(l.links.unfollowed, link)
	}
}

// Unfollowed are those that have been entered, unless their kind was followed elsewhere.
func (l *Ledger) Unfollowed() []UnfollowedLink {
	return slices.DeleteFunc(slices.Clone(l.links.unfollowed), func(link UnfollowedLink) bool { return l.LinkKind(link.Kind) != nil })
}

// LinkKinds are all the kinds of link that have been offered.
func (l *Ledger) LinkKinds() []*LinkKind { return l.links.kinds }

// LinkKind returns the kind of that name, or nil.
func (l *Ledger) LinkKind(name string) *LinkKind {
	for _, kind := range l.links.kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}
