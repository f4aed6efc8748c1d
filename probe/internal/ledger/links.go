package ledger

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A link on an answer may show records that no query does, as a tab for expired licences would. The ledger keeps
// the links that nothing explains, so that the checker can insist on their being tried.

// maxTargets bounds the links of one kind that are kept.
const maxTargets = 100_000

// Links are the variants of the search that its pages have offered.
type Links struct {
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
func (l *Links) Offer(o *Observation, link space.Link, label string) {
	kind := l.Kind(link.Kind)
	if kind == nil {
		kind = &LinkKind{Name: link.Kind, Label: label}
		l.kinds = append(l.kinds, kind)
	}
	if !link.StandsAlone() && !slices.Contains(o.Links, link) {
		o.Links = append(o.Links, link)
	}
	switch {
	case l.known[link]:
	case len(kind.Links) == maxTargets:
		kind.Lost = true
	default:
		if l.known == nil {
			l.known = map[space.Link]bool{}
		}
		l.known[link], kind.Links = true, append(kind.Links, link)
	}
}

// UnfollowedLink is a link or a control that may show further records, but that cannot or may not be used.
type UnfollowedLink struct{ Kind, Label string }

// Withhold enters such a link. One of each kind is kept.
func (l *Links) Withhold(link UnfollowedLink) {
	const maxKinds = 100
	isKnown := slices.ContainsFunc(l.unfollowed, func(other UnfollowedLink) bool { return other.Kind == link.Kind })
	if !isKnown && len(l.unfollowed) < maxKinds {
		l.unfollowed = append(l.unfollowed, link)
	}
}

// Unfollowed are those that have been entered, unless their kind was followed elsewhere.
func (l *Links) Unfollowed() []UnfollowedLink {
	return slices.DeleteFunc(slices.Clone(l.unfollowed), func(link UnfollowedLink) bool { return l.Kind(link.Kind) != nil })
}

// Kinds are all the kinds of link that have been offered.
func (l *Links) Kinds() []*LinkKind { return l.kinds }

// Kind returns the kind of that name, or nil.
func (l *Links) Kind(name string) *LinkKind {
	for _, kind := range l.kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}
