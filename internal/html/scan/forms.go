package scan

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// forms digests a page's forms. As in a browser, a form owns the controls up to its end tag
// wherever they stand in the tree, and a <form> tag inside an unclosed form counts for nothing.
type forms struct {
	found  []form
	isOpen bool               // the last one found
	remote map[string]*fields // controls that name their form, by its id
	loose  fields             // controls of no form
	last   *fields            // where the last control went
}

type form struct {
	id, action string
	post       bool
	fields     *fields
}

type fields struct {
	digest    digest // of the controls that are not hidden
	hidden    []parameter
	searchBox bool
	nameless  bool  // a box or a list has no name, so only a script can read it
	options   []int // of each select
}

// parameter is a hidden field. It has its value only if that may say what is searched.
type parameter struct{ name, value string }

func (fs *forms) open(a *attributes) {
	if !fs.isOpen {
		fs.isOpen = true
		fs.found = append(fs.found, form{string(a.id), string(a.action), bytes.EqualFold(a.method, []byte("post")), &fields{}})
	}
}

func (fs *forms) close() { fs.isOpen = false }

func (fs *forms) addControl(tag atom.Atom, a *attributes) {
	owner := fs.owner(a.form)
	fs.last = owner
	kind := strings.ToLower(string(a.kind))
	if tag == atom.Input && (!fs.isOpen || a.form != nil) {
		owner.searchBox = owner.searchBox || isSearchBox(kind, a)
	}
	name := string(a.name)
	if tag == atom.Select {
		owner.options = append(owner.options, 0)
	}
	if name == "" && (tag == atom.Select || tag == atom.Input && (kind == "" || kind == "text" || kind == "search")) {
		owner.nameless = true
	}
	if isRandom(name) {
		name = ""
	}
	if tag != atom.Input || kind != "hidden" {
		owner.digest.add(tag.String(), kind, name)
		return
	}
	hidden := parameter{name: name}
	if isChoice(name, string(a.value)) {
		hidden.value = string(a.value)
	}
	owner.hidden = append(owner.hidden, hidden)
}

// addOption counts a select's option. Values are left out: they are often the page's own URL.
func (fs *forms) addOption() {
	if fs.last == nil {
		return
	}
	fs.last.digest.add("option")
	if n := len(fs.last.options); n > 0 {
		fs.last.options[n-1]++
	}
}

func (fs *forms) owner(id []byte) *fields {
	switch {
	case len(id) > 0:
		if fs.remote == nil {
			fs.remote = map[string]*fields{}
		}
		if fs.remote[string(id)] == nil {
			fs.remote[string(id)] = &fields{}
		}
		return fs.remote[string(id)]
	case fs.isOpen:
		return fs.found[len(fs.found)-1].fields
	}
	return &fs.loose
}

// describe lists the forms of the page at url.
func (fs *forms) describe(url, base string, resolver *weburl.Resolver) []Form {
	var all []Form
	for _, f := range fs.found {
		d, hidden := f.fields.digest, f.fields.hidden
		if remote := fs.remote[f.id]; remote != nil {
			d, hidden = d^digest(mix(uint64(remote.digest))), slices.Concat(hidden, remote.hidden)
		}
		controls := d
		for _, p := range hidden {
			d.add(p.name, p.value)
		}
		action := url
		if f.action != "" {
			action, _ = resolver.Resolve(f.action) // empty if it is a script
		}
		d.addAction(weburl.Split(action), f.post)
		all = append(all, Form{uint64(d), uint64(controls), base, f.action, f.post, hidden})
	}
	return all
}

func (fs *forms) hasLooseSearchBox() bool {
	ids := map[string]bool{}
	for _, f := range fs.found {
		ids[f.id] = true
	}
	for id, remote := range fs.remote {
		if remote.searchBox && !ids[id] {
			return true
		}
	}
	return fs.loose.searchBox
}

func isSearchBox(kind string, a *attributes) bool {
	if kind != "" && kind != "text" {
		return kind == "search"
	}
	clues := bytes.Join([][]byte{a.name, a.id, a.placeholder, a.label()}, []byte(" "))
	return lang.SearchField.Has(string(a.name)) || mentions(string(clues), lang.SearchStem)
}

// MentionsSearch reports whether a text has a word for searching.
func MentionsSearch(text string) bool { return mentions(text, lang.SearchStem) }

// isChoice reports whether a fixed parameter may say what is searched, as "in=books" does. Tokens,
// times, record numbers and addresses to return to do not.
func isChoice(name, value string) bool {
	const maxLength, maxDigits = 24, 2
	return len(value) <= maxLength && countDigits(value) <= maxDigits && !strings.Contains(value, "/") &&
		!isRandom(value) && !weburl.MentionsToken(name) && !mentions(name, lang.PassingName)
}

// isRandom reports whether text is long, and keeps changing between digits, capitals and the rest.
func isRandom(text string) bool {
	const minLength, maxRun = 16, 4 // the mean length of a run
	if len(text) < minLength || strings.ContainsAny(text, "[$%:") {
		return false
	}
	runs := 1
	for i := 1; i < len(text); i++ {
		if isDigit(text[i]) != isDigit(text[i-1]) || isUpper(text[i]) && !isUpper(text[i-1]) {
			runs++
		}
	}
	return runs*maxRun > len(text) || strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func countDigits(text string) int {
	n := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			n++
		}
	}
	return n
}

func mentions(text string, parts *lang.Concept) bool { return parts.Within(strings.ToLower(text)) }

// digest is a running hash that is the same in every process.
type digest uint64

func (d *digest) add(parts ...string) {
	for _, part := range parts {
		for i := range len(part) {
			*d = digest(mix(uint64(*d) ^ uint64(part[i])))
		}
		*d = digest(mix(uint64(*d)))
	}
}

// addAction adds where a form is sent, without session ids and record numbers.
func (d *digest) addAction(action weburl.Parts, post bool) {
	d.add(action.Host, action.Port)
	path, _, _ := strings.Cut(action.Path, ";")
	for segment := range strings.SplitSeq(path, "/") {
		if countDigits(segment) < len(segment) && !isRandom(segment) && !strings.HasSuffix(segment, "))") {
			d.add(segment)
		}
	}
	if !post {
		return // the fields replace the query
	}
	d.add("post")
	for pair := range strings.SplitSeq(action.Query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" && isChoice(name, value) {
			d.add(pair)
		}
	}
}
