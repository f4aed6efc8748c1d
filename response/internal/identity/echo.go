package identity

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// Sites pass the search on to a record's page, to highlight words or to lead back, under names of their own:
// "/book?id=7&hl=oak". Such a parameter is called an echo here. This file drops the echoes that one answer is enough
// to tell from keys, so that they never reach an ID. In doubt a parameter stays, and the registry weighs it against
// other answers.

// search is what was sent for an answer, which its links may echo, and what those links have in common.
type search struct {
	sent   map[parameter]bool
	names  map[string]bool // of the parameters that were sent; true for one that was typed
	words  map[string]bool // that were typed
	values map[string]bool // that were sent
	page   string          // the page's number

	links       int               // how many the page has
	pathsDiffer bool              // no two neighbouring links have the same path
	carried     map[parameter]int // how many links have each parameter
	ranked      map[parameter]int // the same for a number less its link's place in the list, which is constant for a rank
}

// readSearch compares a page's links with what was sent. recalled says that the answer comes from a store.
func (x *Answer) readSearch(links []link, recalled bool) *search {
	s := &search{
		sent: map[parameter]bool{}, names: map[string]bool{}, words: map[string]bool{}, values: map[string]bool{}, page: strconv.Itoa(max(x.Page, 1)),
		links: len(links), pathsDiffer: true, carried: map[parameter]int{}, ranked: map[parameter]int{},
	}
	sent := slices.Collect(parameters(weburl.Split(x.RequestURL).Query))
	if x.RequestURL == "" {
		sent = slices.Collect(parameters(weburl.Split(x.URL).Query))
	}
	if recalled && len(sent) == 0 {
		sent = x.hiddenValuesIn(links)
	}
	for name, values := range x.Query {
		for _, value := range values {
			sent = append(sent, parameter{name, value})
		}
	}
	for _, p := range sent {
		s.sent[p], s.names[p.name] = true, textkind.IsTyped(x.Form, p.name, p.value)
		s.values[p.value] = true
		if s.names[p.name] {
			for _, word := range lang.Read(p.value).Words {
				s.words[word] = true
			}
		}
	}
	for i, l := range links {
		s.pathsDiffer = s.pathsDiffer && (i == 0 || l.path != links[i-1].path)
		for j, p := range l.keys {
			if j == 0 || l.keys[j-1] != p {
				s.carried[p]++
			}
			if start, ok := p.minus(i); ok {
				s.ranked[start]++
			}
		}
	}
	return s
}

// hiddenValuesIn finds again what a GET form's hidden fields sent, as far as all the links repeat it.
// A stored answer lacks those values, since its address is cut short of anything like a token. Without
// them its links would be read otherwise than when it was fetched, and its records would seem new.
func (x *Answer) hiddenValuesIn(links []link) (sent []parameter) {
	if x.Form == nil || x.Form.Method == http.MethodPost || len(links) == 0 {
		return nil
	}
	for _, p := range links[0].keys {
		field := x.Form.Field(p.name)
		lacksIt := func(l link) bool { return !slices.Contains(l.keys, p) }
		if field != nil && field.Type == "hidden" && !slices.ContainsFunc(links, lacksIt) {
			sent = append(sent, p)
		}
	}
	return sent
}

// minus subtracts n from the parameter's value. It reports false if that is no small number.
func (p parameter) minus(n int) (parameter, bool) {
	if len(p.value) > 6 || strings.ContainsFunc(p.value, unicode.IsLetter) {
		return p, false
	}
	value, err := strconv.Atoi(p.value)
	return parameter{p.name, strconv.Itoa(value - n)}, err == nil
}

// dropFragment drops a fragment such as "#q=oak" that repeats the search.
func (s *search) dropFragment(l *link) {
	for p := range parameters(l.fragment) {
		name := strings.ToLower(p.name)
		describesSearch := lang.ContextParameter.Has(name) || lang.VisitParameter.Has(name)
		if !describesSearch || p.value != "" && !s.values[p.value] {
			return
		}
	}
	l.fragment = ""
}

// dropEchoes removes the echoes from the nth link of the page.
func (s *search) dropEchoes(l *link, nth int) {
	l.keys = slices.DeleteFunc(l.keys, s.holdsQueryString)
	named := slices.ContainsFunc(l.keys, func(p parameter) bool { return lang.KeyParameter.Has(strings.ToLower(p.name)) })
	// If something else names the record, a parameter can be dropped with little risk.
	keyed := named
	if !named && len(l.keys) > 0 {
		keyed = s.pathsDiffer && l.pathHasKey()
	}
	repeated := 0
	for _, p := range l.keys {
		if s.sent[p] {
			repeated++
		}
	}
	l.keys = slices.DeleteFunc(l.keys, func(p parameter) bool {
		name := strings.ToLower(p.name)
		if lang.KeyParameter.Has(name) || lang.ScopeParameter.Has(name) {
			return false
		}
		common := s.carried[p] == s.links
		if !keyed && (!common || s.links == 1) {
			return false
		}
		start, counts := p.minus(nth)
		isRank := counts && s.links > 2 && s.ranked[start] == s.links
		hasPageNumber := p.value == s.page || s.sent[p]
		switch {
		case s.repeatsWords(p), common && lang.PageParameter.Has(name) && hasPageNumber:
			return true
		case isRank && (named || s.pathsDiffer):
			return true
		case s.sent[p] && repeated+len(l.context) > 1: // The link carries the whole search.
			return true
		case common && (s.sent[p] || isToken(p.value)):
			l.needsTitle = true
			return true
		}
		return false
	})
}

// holdsQueryString reports whether a value is the request's query string, or an address with it, as in "back=/search?q=oak".
func (s *search) holdsQueryString(p parameter) bool {
	if !strings.Contains(p.value, "=") {
		return false
	}
	found := false
	for inner := range parameters(p.value[strings.IndexByte(p.value, '?')+1:]) {
		_, known := s.names[inner.name]
		name := strings.ToLower(inner.name)
		belongsToSearch := known || lang.PageParameter.Has(name) || lang.ContextParameter.Has(name)
		if inner.value != "" && !belongsToSearch {
			return false
		}
		found = found || s.sent[inner]
	}
	return found
}

// repeatsWords reports whether a value is made of words that were typed.
func (s *search) repeatsWords(p parameter) bool {
	if s.names[p.name] && s.sent[p] {
		return true
	}
	if len(s.words) == 0 || !strings.ContainsFunc(p.value, unicode.IsLetter) && s.carried[p] < s.links {
		return false
	}
	said := lang.Read(p.value).Words
	return len(said) > 0 && !slices.ContainsFunc(said, func(word string) bool { return !s.words[word] })
}

// pathHasKey reports whether a step of the path is a number or spells the title.
func (l link) pathHasKey() bool {
	title := strings.Join(lang.Read(l.title).Words, "")
	for step := range strings.SplitSeq(l.path, "/") {
		step = strings.TrimSuffix(step, ".html")
		if step != "" && (strings.Trim(step, "0123456789") == "" || strings.Join(lang.Read(step).Words, "") == title) {
			return true
		}
	}
	return false
}

// isToken reports whether a value looks random: it is long, and changes often between letters and digits.
func isToken(value string) bool {
	return len(value) >= 16 && !strings.ContainsAny(value, " /.") && len(lang.Read(value).Words)*5 > len(value)
}
