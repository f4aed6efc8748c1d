package frontier

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The feature spaces, as prefixes of their features.
const (
	anchorSpace  = "a:"
	urlSpace     = "u:"
	contextSpace = "c:"
	shapeSpace   = "s:"
	textSpace    = "t:"
)

// linkFeatures are what the adaptive ranker sees of a link. No list has a feature twice.
type linkFeatures struct {
	anchor, url, context, shape []string
	signals                     linkSignals
}

// featureRoom holds most links' features, which saves allocating for them.
type featureRoom struct {
	anchor, url [16]string
	context     [32]string
	shape       [6]string
}

// describe finds a link's features. parts are terms that also count inside longer ones in the URL,
// as "car" does in "usedcars".
func (v *vocabulary) describe(l Link, parts []string, room *featureRoom) linkFeatures {
	u, from := weburl.Split(l.URL), weburl.Split(l.From)
	f := linkFeatures{anchor: room.anchor[:0], url: room.url[:0], context: room.context[:0]}
	f.signals.url, f.signals.anchor = v.urlSignals(u, from), v.signals(l.Anchor)
	// What a URL shares with its page's says nothing of the link.
	own := u.Path
	if below, ok := strings.CutPrefix(own, strings.TrimSuffix(from.Path, "/")); ok && strings.HasPrefix(below, "/") {
		own = below
	}
	if l.Source == InSitemap || l.Source == Ascended {
		// With no text of its own, it is likely to be called what its URL calls it.
		own = path.Base(u.Path)
		l.Anchor = strings.Join(identifierWords(unescape(own)), " ")
	}
	for w := range v.words(l.Anchor) {
		for _, t := range w.terms {
			f.anchor = appendNew(f.anchor, t.anchor)
		}
	}
	for w := range v.words(l.Context) {
		f.signals.context |= w.signals
		for _, t := range w.terms {
			if !slices.Contains(f.anchor, t.anchor) {
				f.context = appendNew(f.context, t.context)
			}
		}
	}
	f.url = v.appendURLFeatures(v.appendURLFeatures(f.url, own, parts), u.Query, parts)
	f.shape = appendShape(room.shape[:0], l, u, from)
	return f
}

func (v *vocabulary) appendURLFeatures(features []string, escaped string, parts []string) []string {
	for w := range v.words(spaceHumps(unescape(escaped))) {
		for _, t := range w.terms {
			features = appendNew(features, t.url)
			for _, part := range parts {
				if holdsPart(t.stem(), part) {
					features = appendNew(features, urlSpace+part)
				}
			}
		}
	}
	return features
}

func appendNew(features []string, feature string) []string {
	if slices.Contains(features, feature) {
		return features
	}
	return append(features, feature)
}

func holdsPart(term, part string) bool {
	return len(part) >= minPart && len(term) > len(part) && strings.Contains(term, part)
}

// withParts adds the parts that the terms contain.
func withParts(terms, parts []string) []string {
	for _, term := range terms {
		for _, part := range parts {
			if holdsPart(term, part) {
				terms = append(terms, part)
			}
		}
	}
	return terms
}

// appendShape tells links apart by what holds in any language: sections have short names and short
// paths, while articles have headlines and numbers.
func appendShape(shape []string, l Link, u, from weburl.Parts) []string {
	const longAnchor = 4 // words
	shape = append(shape, shapeSpace+"source "+strconv.Itoa(int(l.Source)), shapeSpace+"depth "+strconv.Itoa(min(l.Depth, maxDepthCost)))
	if strings.ContainsAny(l.Anchor, "0123456789") {
		shape = append(shape, shapeSpace+"numbered")
	}
	if strings.Count(l.Anchor, " ") >= longAnchor-1 {
		shape = append(shape, shapeSpace+"headline")
	}
	if u.Query != "" {
		shape = append(shape, shapeSpace+"query")
	}
	if u.Path == from.Path {
		shape = append(shape, shapeSpace+"same path")
	}
	return shape
}

func (f linkFeatures) all() []string { return slices.Concat(f.anchor, f.url, f.context, f.shape) }

// inSpace makes features of terms, each once. It reuses the slice it is given.
func inSpace(space string, terms []string) []string {
	slices.Sort(terms)
	terms = slices.Compact(terms)
	for i, term := range terms {
		terms[i] = space + term
	}
	return terms
}
