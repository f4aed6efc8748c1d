package scan

import (
	"bytes"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Lengths of a link's texts, in bytes.
const (
	maxAnchor    = 120
	contextReach = 60 // on each side of the anchor
)

// links gathers a page's links. They are resolved at the end, when its <base> is known.
type links struct {
	found      []link
	byHref     map[string]int // index in found
	current    *link          // the open <a>, if its text is wanted
	overflowed bool
}

type link struct {
	href              string
	start, end        int    // of its anchor in the page's text
	label             []byte // stands in for an empty anchor
	icon              []byte // the file or class of its picture
	frame             bool
	followed, guarded bool // at one of its places on the page
}

// open starts an <a> at an offset in the page's text.
func (ls *links) open(a *attributes, at int) {
	ls.close(at)
	l := ls.find(a.href)
	if l == nil {
		return
	}
	if l.startAnchor(a.label(), at) {
		ls.current, l.icon = l, a.class
	}
	l.followed = l.followed || !isNofollow(a.rel)
	l.guarded = l.guarded || isGuarded(a.written) || bytes.Contains(a.class, []byte("confirm"))
}

func (ls *links) close(at int) {
	if ls.current != nil {
		ls.current.end, ls.current = at, nil
	}
}

func (ls *links) addArea(a *attributes, at int) {
	ls.open(a, at)
	ls.close(at)
}

func (ls *links) addFrame(a *attributes, at int) {
	ls.close(at)
	if l := ls.find(a.src); l != nil {
		l.startAnchor(a.label(), at)
		l.frame, l.followed = true, true
	}
}

// wantsLabel reports whether a link is open that has nothing to be known by so far.
func (ls *links) wantsLabel(at int) bool {
	return ls.current != nil && ls.current.start == at && ls.current.label == nil
}

func (ls *links) label(image *attributes) {
	ls.current.label = image.label()
	if file := image.src[bytes.LastIndexByte(image.src, '/')+1:]; len(file) > 0 {
		ls.current.icon = file
	} else if len(image.class) > 0 {
		ls.current.icon = image.class
	}
}

// find returns the link to href, which it adds if that is new. It is nil if href leads to no page,
// or there is no more room.
func (ls *links) find(href []byte) *link {
	if href = target(href); len(href) == 0 {
		return nil
	}
	i, ok := ls.byHref[string(href)]
	if !ok {
		if i = len(ls.found); i == MaxLinks {
			ls.overflowed = true
			return nil
		}
		if ls.byHref == nil {
			const usual = 64
			ls.found, ls.byHref = make([]link, 0, usual), make(map[string]int, usual)
		}
		ls.found = append(ls.found, link{href: string(href)})
		ls.byHref[ls.found[i].href] = i
	}
	return &ls.found[i]
}

// startAnchor reports false, and does nothing, for a link that has its anchor already.
func (l *link) startAnchor(label []byte, at int) bool {
	if l.end > l.start {
		return false
	}
	l.start, l.end = at, at
	if l.label == nil {
		l.label = label
	}
	return true
}

// target is href without its fragment. It is empty for the common links that lead to no page, which
// are slow to refuse by parsing.
func target(href []byte) []byte {
	href, _, _ = bytes.Cut(bytes.Trim(href, " \t\n\f\r"), []byte("#"))
	switch scheme, _, ok := bytes.Cut(href, []byte(":")); string(scheme) {
	case "javascript", "mailto", "tel", "data", "about":
		if ok {
			return nil
		}
	}
	return href
}

func isNofollow(rel []byte) bool {
	for word := range bytes.FieldsFuncSeq(rel, func(r rune) bool { return r <= ' ' || r == ',' }) {
		if bytes.EqualFold(word, []byte("nofollow")) {
			return true
		}
	}
	return false
}

func (ls *links) resolve(from string, resolver *weburl.Resolver, page text) ([]frontier.Link, []marks) {
	resolved, marked := make([]frontier.Link, 0, len(ls.found)), make([]marks, len(ls.found))
	byURL := ls.byHref
	clear(byURL)
	for _, l := range ls.found {
		url, err := resolver.Resolve(l.href)
		if err != nil {
			continue
		}
		i, ok := byURL[url]
		if !ok {
			i, byURL[url] = len(resolved), len(resolved)
			resolved = append(resolved, frontier.Link{URL: url, From: from})
		}
		to := &resolved[i]
		if l.frame {
			to.Source = frontier.InFrame
		}
		if to.Anchor == "" {
			to.Anchor, to.Context = l.texts(page)
			marked[i].start, marked[i].end = l.start, l.end
		}
		if to.Anchor == "" {
			marked[i].icon = string(l.icon[:min(len(l.icon), maxAnchor)])
		}
		marked[i].followed = marked[i].followed || l.followed
		marked[i].sign = max(marked[i].sign, l.sign(to, marked[i].icon, page))
	}
	return resolved, marked
}

// sign is what a link shows by itself of being a control.
func (l link) sign(to *frontier.Link, icon string, page text) Sign {
	const noticeReach = 400 // bytes
	if consent.MayState(to.Anchor) {
		switch consent.Of(to.Anchor, string(page[page.charStart(max(0, l.start-noticeReach)):l.start])) {
		case consent.Terms:
			return Assent
		case consent.Identity:
			return Claim
		case consent.None:
		}
	}
	if l.guarded || to.Anchor == "" && acting.Icon(icon) && hasArgument(to.URL) {
		return Guarded
	}
	return 0
}

// texts copies a link's context out of the page's text. The anchor shares that copy.
func (l link) texts(page text) (anchor, context string) {
	end := page.charStart(min(l.end, l.start+maxAnchor))
	context = string(page.around(l.start, end, contextReach))
	own := bytes.Trim(page[l.start:end], " ")
	if len(own) == 0 {
		return collapse(l.label, maxAnchor), context
	}
	before, _, _ := strings.Cut(context, string(own))
	return context[len(before):][:len(own)], context
}
