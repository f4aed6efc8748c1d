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

// linkFeatures are what the adaptive ranker sees of a link.
type linkFeatures struct{ anchor, url, context, shape []string }

// describeLink finds a link's features. parts are terms that also count inside longer ones in the
// URL, as "car" does in "usedcars".
func describeLink(l Link, parts []string) linkFeatures {
	u, from := weburl.Split(l.URL), weburl.Split(l.From)
	name := path.Base(u.Path)
	// What a URL shares with its page's says nothing of the link.
	own := strings.TrimPrefix(u.Path, strings.TrimSuffix(from.Path, "/")+"/")
	if l.Source == InSitemap || l.Source == Ascended {
		// With no text of its own, it is likely to be called what its URL calls it.
		own, l.Anchor = name, strings.Join(identifierWords(unescape(name)), " ")
	}
	inURL := withParts(stems(identifierWords(unescape(own)+" "+unescape(u.Query))), parts)
	anchor := terms(l.Anchor)
	context := slices.DeleteFunc(terms(l.Context), func(term string) bool { return slices.Contains(anchor, term) })
	return linkFeatures{
		anchor: inSpace(anchorSpace, anchor), url: inSpace(urlSpace, inURL), context: inSpace(contextSpace, context),
		shape: shapeOf(l, u, from),
	}
}

// withParts adds the parts that the terms contain.
func withParts(terms, parts []string) []string {
	for _, term := range terms {
		for _, part := range parts {
			if len(part) >= minPart && len(term) > len(part) && strings.Contains(term, part) {
				terms = append(terms, part)
			}
		}
	}
	return terms
}

// shapeOf tells links apart by what holds in any language: sections have short names and short
// paths, while articles have headlines and numbers.
func shapeOf(l Link, u, from weburl.Parts) []string {
	const longAnchor = 4 // words
	shape := []string{"source " + strconv.Itoa(int(l.Source)), "depth " + strconv.Itoa(min(l.Depth, maxDepthCost))}
	if strings.ContainsAny(l.Anchor, "0123456789") {
		shape = append(shape, "numbered")
	}
	if strings.Count(l.Anchor, " ") >= longAnchor-1 {
		shape = append(shape, "headline")
	}
	if u.Query != "" {
		shape = append(shape, "query")
	}
	if u.Path == from.Path {
		shape = append(shape, "same path")
	}
	return inSpace(shapeSpace, shape)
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
