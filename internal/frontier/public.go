package frontier

// This file carries links and rankers to and from the public frontier package. That package imports
// this one, so its Link cannot be named here, and is a type parameter.

// publicFields are the fields of a public link: those of [Link], without its Source.
type publicFields = struct {
	URL     string
	From    string
	Anchor  string
	Context string
	Depth   int
}

// PublicLink is satisfied by the public package's Link.
type PublicLink interface{ ~publicFields }

// PublicRanker is the public package's Ranker.
type PublicRanker[L PublicLink] interface{ Rank(L) float64 }

// LinkFromPublic returns a caller's link as an ordinary link on a page.
func LinkFromPublic[L PublicLink](link L) Link {
	l := publicFields(link)
	return Link{URL: l.URL, From: l.From, Anchor: l.Anchor, Context: l.Context, Depth: l.Depth}
}

// LinkToPublic returns what a caller may know of a link.
func LinkToPublic[L PublicLink](l Link) L {
	return L(publicFields{URL: l.URL, From: l.From, Anchor: l.Anchor, Context: l.Context, Depth: l.Depth})
}

// ToPublic wraps one of our rankers so that a caller can hold it. [FromPublic] gives it back.
func ToPublic[L PublicLink](ranker Ranker) PublicRanker[L] {
	wrapped := builtIn[L]{ranker}
	if adaptive, ok := ranker.(*Adaptive); ok {
		return &savable[L]{wrapped, adaptive}
	}
	return &wrapped
}

// FromPublic returns the ranker that a queue or a crawl works with, or nil for nil. One of our own
// is unwrapped, so it learns from pages and judges sites, and its links are not converted.
func FromPublic[L PublicLink](ranker PublicRanker[L]) Ranker {
	switch r := ranker.(type) {
	case nil:
		return nil
	case *builtIn[L]:
		return r.ranker
	case *savable[L]:
		return r.ranker
	case interface{ Strict() }:
		return strictCustom[L]{custom[L]{ranker}}
	}
	return custom[L]{ranker}
}

// builtIn is one of our rankers in a caller's hands.
type builtIn[L PublicLink] struct{ ranker Ranker }

func (b *builtIn[L]) Rank(link L) float64 { return b.ranker.Rank(LinkFromPublic(link)) }

// savable is the adaptive ranker in a caller's hands, who may save and load what it has learned.
type savable[L PublicLink] struct {
	builtIn[L]
	adaptive *Adaptive
}

func (s *savable[L]) MarshalJSON() ([]byte, error)    { return s.adaptive.MarshalJSON() }
func (s *savable[L]) UnmarshalJSON(data []byte) error { return s.adaptive.UnmarshalJSON(data) }

// custom is a caller's own ranker.
type custom[L PublicLink] struct{ ranker PublicRanker[L] }

func (c custom[L]) Rank(link Link) float64 { return c.ranker.Rank(LinkToPublic[L](link)) }

// strictCustom is a caller's own ranker whose links are drawn by rank alone.
type strictCustom[L PublicLink] struct{ custom[L] }

func (strictCustom[L]) Strict() {}
