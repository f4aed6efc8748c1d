package frontier

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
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
	isView                      bool
}

// featureRoom holds most links' features, which saves allocating for them.
type featureRoom struct {
	anchor, url [16]string
	context     [32]string
	shape       [6]string
}

// describe finds a link's features.
func (v *vocabulary) describe(l Link, parts []part, room *featureRoom) linkFeatures {
	u, from := weburl.Split(l.URL), weburl.Split(l.From)
	f := linkFeatures{anchor: room.anchor[:0], url: room.url[:0], context: room.context[:0], isView: u.Path == from.Path}
	// What a URL shares with its page's says nothing of the link.
	own := u.Path
	if below, ok := strings.CutPrefix(own, strings.TrimSuffix(from.Path, "/")); ok && strings.HasPrefix(below, "/") {
		own = below
	}
	if l.Source == InSitemap || l.Source == Ascended {
		// With no text of its own, it is likely to be called what its URL calls it.
		own, f.signals.anchor = path.Base(u.Path), v.signals(l.Anchor)
		l.Anchor = strings.Join(words.OfIdentifier(weburl.UnescapeQuery(own)), " ")
		f.anchor, _ = v.appendAnchorFeatures(f.anchor, l.Anchor)
	} else {
		f.anchor, f.signals.anchor = v.appendAnchorFeatures(f.anchor, l.Anchor)
	}
	for w := range v.words(l.Context) {
		f.signals.context |= w.signals
		for _, t := range w.terms {
			if !slices.Contains(f.anchor, t.anchor()) {
				f.context = appendNew(f.context, t.context())
			}
		}
	}
	var inPath, inQuery signalSet
	f.url, inPath = v.appendURLFeatures(f.url, own, parts)
	f.url, inQuery = v.appendURLFeatures(f.url, withoutSecrets(u.Query), parts)
	if own != u.Path {
		inPath = v.signals(words.SpaceHumps(weburl.UnescapeQuery(u.Path)))
	}
	f.signals.url = v.newSignals(v.hostSignals(u)|inPath|inQuery, from)
	f.shape = appendShape(room.shape[:0], l, u, from)
	return f
}

// withoutSecrets leaves out the values of a query's keys and sessions, since features are saved.
func withoutSecrets(query string) string {
	const shortest = 5 // which spares most parameters a look at their names
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if len(value) >= shortest && maySignIn(name, value) {
			query = strings.Replace(query, pair, name, 1)
		}
	}
	return query
}

// maySignIn also holds for a random code under any name, which no ranker could learn from anyway.
func maySignIn(name, value string) bool {
	return weburl.MentionsToken(name) || weburl.IsCode(value) || weburl.IsCredential(name, value) // the dearest test last
}

func (v *vocabulary) appendAnchorFeatures(features []string, anchor string) (_ []string, signals signalSet) {
	for w := range v.words(anchor) {
		signals |= w.signals
		for _, t := range w.terms {
			features = appendNew(features, t.anchor())
		}
	}
	return features, signals
}

func (v *vocabulary) appendURLFeatures(features []string, escaped string, parts []part) (_ []string, signals signalSet) {
	for w := range v.words(words.SpaceHumps(weburl.UnescapeQuery(escaped))) {
		signals |= w.signals
		for _, t := range w.terms {
			features = appendParts(appendNew(features, t.url()), t, parts)
		}
	}
	return features, signals
}

func appendNew(features []string, feature string) []string {
	if slices.Contains(features, feature) {
		return features
	}
	return append(features, feature)
}

// appendShape tells links apart by what holds in any language: sections have short names and short
// paths, while articles have headlines and numbers.
func appendShape(shape []string, l Link, u, from weburl.Parts) []string {
	const longAnchor = 4 // words
	shape = append(shape, sourceFeatures.of(int(l.Source)), depthFeatures.of(min(l.Depth, maxDepthCost)))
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

var sourceFeatures, depthFeatures = newNumbered(shapeSpace + "source "), newNumbered(shapeSpace + "depth ")

// numbered are features that end in a number. The usual ones are spelled out once, and not for each link.
type numbered struct {
	prefix string
	usual  [8]string
}

func newNumbered(prefix string) *numbered {
	n := &numbered{prefix: prefix}
	for i := range n.usual {
		n.usual[i] = prefix + strconv.Itoa(i)
	}
	return n
}

func (n *numbered) of(i int) string {
	if 0 <= i && i < len(n.usual) {
		return n.usual[i]
	}
	return n.prefix + strconv.Itoa(i)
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
