package webgen

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	recordPath   = "/item/"
	nothingFound = "<p>No results found. Please try again.</p>"
	menuSize     = 4
)

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == "/robots.txt":
		s.serveRobots(w)
	case path != "" && path == s.sitemap.index:
		s.serveSitemapIndex(w)
	case path != "" && path == s.sitemap.list:
		s.serveSitemap(w)
	case strings.HasSuffix(path, ".pdf"):
		fmt.Fprint(w, "%PDF-1.4\n")
	default:
		if p := s.find(r.URL); p != nil {
			s.render(w, p, r.URL)
		} else {
			http.NotFound(w, r)
		}
	}
}

// find returns the page at u, or nil.
func (s *site) find(u *url.URL) *page {
	here := *u
	here.Path = sessionID.ReplaceAllString(u.Path, "")
	for _, key := range []string{here.RequestURI(), here.Path} {
		if p := s.pages[key]; p != nil {
			return p
		}
	}
	switch segment := firstSegment(here.Path); {
	case s.search != nil && here.Path == s.search.action:
		answer := s.search.answer(randomFor(s.seed, s.host), s.topic, u.Query())
		return &page{path: here.Path, title: "Results", form: s.search.html + answer}
	case s.search != nil && strings.HasPrefix(here.Path, recordPath):
		return &page{path: here.Path, title: "About this " + s.topic.thing}
	case here.Path == siteSearchPath:
		return &page{path: here.Path, title: "Site search", form: nothingFound}
	case s.traps[segment] != nil:
		// All the pages of a trap have one path here, and so one text.
		return &page{path: segment, title: segment, links: s.traps[segment](&here)}
	}
	return s.pages[strings.TrimSuffix(here.Path, "/")]
}

func (s *site) render(w http.ResponseWriter, p *page, u *url.URL) {
	var id string
	if s.session != "" {
		r := randomFor(s.seed, u.RequestURI())
		id = fmt.Sprintf("%016x%08x", r.Uint64(), r.Uint32())
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!doctype html><html lang="en"><title>%s - %s</title><header><nav>`, p.title, s.name)
	writeLink(w, link{s.session.stamp("/", id), s.name})
	for _, section := range s.articles[1 : 1+menuSize] {
		writeLink(w, link{s.session.stamp(section.path, id), section.title})
	}
	r := randomFor(s.seed, s.host+p.path)
	fmt.Fprintf(w, "</nav></header><main><h1>%s</h1><p>%s.</p>%s<ul>", p.title, s.topic.text(r, 30+r.IntN(90), s.focus), p.form)
	for _, l := range p.links {
		fmt.Fprint(w, "<li>")
		writeLink(w, link{s.session.stamp(l.href, id), l.text})
	}
	fmt.Fprintf(w, "</ul></main><footer>%s</footer></html>", s.furnish)
}

func writeLink(w io.Writer, l link) {
	fmt.Fprintf(w, "<a href=\"%s\">%s</a>\n", html.EscapeString(l.href), html.EscapeString(l.text))
}
