package identity

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A link's parts are the steps of its path, its parameters and its fragment. This file learns from a form's pages
// what each is for. One that is the same all down a page may identify the search, as "sid=81" does. One that counts
// along with the rows may be a rank. One that varies in any other way names the record.

// partRole is what a part is for. It only ever rises, as pages rule the lower ones out.
type partRole uint8

const (
	unknownPart partRole = iota
	commonPart           // the same all down a page
	rankPart             // counts along with the rows
	keyPart              // names the record
)

// maxRoles bounds the parts that are remembered.
const maxRoles = 1024

// hostPart names the part that every link has.
const hostPart = "//"

type linkPart struct {
	parameter       // a step is named for its place, as "/2/3"
	fixed      bool // it belongs to the record's address, however common it is
	chosen     bool // it repeats a choice in the form, such as a year, within which keys may start again
	isVolatile bool // it repeats typed words, or looks like a token
}

// parts splits a link that still has its echoes.
func (s *search) parts(l link) []linkPart {
	steps := strings.Split(strings.Trim(l.path, "/"), "/")
	parts := append(make([]linkPart, 0, len(steps)+len(l.keys)+2), linkPart{parameter: parameter{hostPart, l.host}, fixed: true})
	for i, step := range steps {
		p := s.part(parameter{"/" + strconv.Itoa(i) + "/" + strconv.Itoa(len(steps)), unescape(step, url.PathUnescape)})
		p.fixed = !p.chosen && !p.isVolatile && !strings.ContainsFunc(step, unicode.IsDigit)
		parts = append(parts, p)
	}
	repeated := 0
	for _, given := range slices.Concat(l.keys, l.context) {
		p := s.part(given)
		p.fixed = lang.ScopeParameter.Has(strings.ToLower(p.name))
		if parts = append(parts, p); s.sent[given] {
			repeated++
		}
	}
	for i := len(steps) + 1; repeated > 1 && i < len(parts); i++ {
		parts[i].chosen = false // the link carries the whole search
	}
	if l.fragment != "" {
		parts = append(parts, linkPart{parameter: parameter{"#", l.fragment}, isVolatile: strings.Contains(l.fragment, "=")})
	}
	return parts
}

func (s *search) part(p parameter) linkPart {
	out := linkPart{parameter: p, isVolatile: looksRandom(p.value) || s.repeatsWords(p) || s.holdsQueryString(p)}
	out.chosen = !out.isVolatile && s.values[p.value]
	return out
}

// looksRandom reports whether a value is like "9f3a7c". It is less strict than isToken, since no part is dropped for
// this reason alone.
func looksRandom(value string) bool {
	if len(value) < 6 || strings.ContainsAny(value, " /.") {
		return false
	}
	hex := strings.Trim(value, "0123456789abcdefABCDEF-") == "" && strings.ContainsFunc(value, unicode.IsLetter)
	return hex || isToken(value)
}

// partRoles has the role of each part of a form's links, by the part's name.
type partRoles map[string]partRole

// learn takes in a page's links, and reports whether any role has changed.
func (roles partRoles) learn(links [][]linkPart, page int) (changed bool) {
	columns := map[string][]string{}
	for _, parts := range links {
		for i, p := range parts {
			if slices.ContainsFunc(parts[:i], func(q linkPart) bool { return q.name == p.name }) {
				columns[p.name][len(columns[p.name])-1] += "\x00" + p.value
			} else {
				columns[p.name] = append(columns[p.name], p.value)
			}
		}
	}
	for name, values := range columns {
		was, known := roles[name]
		if role := roleOf(values, len(links), page, was); role > was && (known || len(roles) < maxRoles) {
			roles[name], changed = role, true
		}
	}
	return changed
}

// roleOf is the role that a part's values show, down one page that has so many links. was is its role so far.
func roleOf(values []string, links, page int, was partRole) partRole {
	first, frame, _ := numberIn(values[0])
	startsTooHigh := page == 1 && first > 1 // a first page's ranks begin at 0 or 1
	differs := slices.ContainsFunc(values, func(v string) bool { return v != values[0] })
	switch {
	case !differs && was == rankPart && startsTooHigh:
		return keyPart
	case !differs && len(values) > 1 && len(values)*2 > links:
		return commonPart
	case !differs:
		return unknownPart
	case startsTooHigh:
		return keyPart
	}
	breaks := 0
	before := first
	for _, value := range values[1:] {
		n, around, ok := numberIn(value)
		if !ok || around != frame || n <= before {
			return keyPart
		}
		if n != before+1 {
			breaks++ // a row may have no link
		}
		before = n
	}
	if breaks*5 > len(values) {
		return keyPart
	}
	return rankPart
}

// numberIn splits "hit3.html" into 3 and what stands around that.
func numberIn(value string) (n int, frame [2]string, ok bool) {
	start := strings.IndexFunc(value, textkind.IsDigit)
	if start < 0 {
		return 0, frame, false
	}
	end := strings.LastIndexFunc(value, textkind.IsDigit) + 1
	n, err := strconv.Atoi(value[start:end])
	if err != nil {
		return 0, frame, false
	}
	return n, [2]string{value[:start], value[end:]}, true
}

// core holds hashes of a link without the parts that may belong to the search.
type core struct {
	loose  uint64 // without any part that is common or a rank; 0 if the link has no such part
	strict uint64 // without ranks, tokens and typed words only; 0 if it has none
	bare   uint64 // for a link that is only a rank: see [partRoles.bare]
	place  uint32 // its ranks; 0 if it has none
	keyed  bool   // some part names the record
}

// onlyRank reports whether nothing but a count tells the link from its neighbours.
func (c core) onlyRank() bool { return c.place != 0 && !c.keyed }

// core reads a link by the roles known so far. hasReference says that the row shows a reference number. That identifies it
// well enough to leave out a part that repeats a choice in the form.
func (roles partRoles) core(parts []linkPart, hasReference bool) core {
	var c core
	var loose, strict uint64
	var hasSearchPart, hasRankOrVolatile bool
	for _, p := range parts {
		h, role := extend(0, p.name, p.value), roles[p.name]
		mayScopeKey := p.chosen && !hasReference // Case 12 of 2023 is not case 12 of 2024.
		switch {
		case role == rankPart:
			c.place += uint32(h)
			hasSearchPart, hasRankOrVolatile = true, true
		case role != commonPart || p.fixed || mayScopeKey:
			loose, strict, c.keyed = loose+h, strict+h, c.keyed || role == keyPart
		case p.isVolatile:
			hasSearchPart, hasRankOrVolatile = true, true
		default:
			strict, hasSearchPart = strict+h, true
		}
	}
	if hasSearchPart {
		c.loose = mix(loose, 1)
	}
	if hasRankOrVolatile {
		c.strict = mix(strict, 2)
	}
	return c
}

// neededParts are the names of the parts that some link has had on every page so far. A part that a
// whole page does without is not needed to reach a record: if "?at=3" leads to one, then the "shelf"
// of "?shelf=7&at=0" only repeats the search. It is nil before the first page with links.
type neededParts map[string]bool

// learn takes in a page's links, and reports whether a part has turned out not to be needed.
func (needed *neededParts) learn(links [][]linkPart) (changed bool) {
	onPage := neededParts{}
	for _, parts := range links {
		for _, p := range parts {
			onPage[p.name] = true
		}
	}
	if !onPage[hostPart] {
		return false // no row has a link
	}
	if *needed == nil {
		*needed = onPage
	}
	before := len(*needed)
	maps.DeleteFunc(*needed, func(name string, _ bool) bool { return !onPage[name] })
	return len(*needed) < before
}

// bare is what is left of a link that is only a rank, without all that repeats the search. Two rows
// that agree in it, and say the same, are one record.
//
// A choice that every link carries stays, since "?volume=7&n=1" and "?volume=8&n=1" may be two
// prefaces. It too is dropped if the row is distinctive: it shows a reference or a picture of its own.
func (roles partRoles) bare(parts []linkPart, needed neededParts, isDistinctive bool) uint64 {
	var sum uint64
	for _, p := range parts {
		role := roles[p.name]
		isScopingChoice := role == commonPart && p.chosen && !isDistinctive
		mayBeScope := needed[p.name] && (role == unknownPart || isScopingChoice)
		if mayBeScope || p.fixed && role != rankPart {
			sum += extend(0, p.name, p.value)
		}
	}
	return mix(sum, 1) // as [core.loose] is, which it equals for a link with nothing more to drop
}
