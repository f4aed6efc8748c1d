// Site serves one crawl on loopback. It prints its URL, and when its standard input ends, how many
// distinct pages it has served and their size in bytes.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
)

// A site returns the page at a path and query, or nil. served is how many it has given before.
type site func(target string, served int) []byte

func main() {
	kind := flag.String("kind", "shop", "the kind of site")
	pages := flag.Int("pages", 10_000, "pages of a generated site")
	corpora := flag.String("corpora", "", "the `directory` of the real pages")
	flag.Parse()

	s := server{seen: map[string]bool{}}
	var err error
	if *kind == "real" {
		s.site, err = realSite(*corpora)
	} else {
		s.site, err = generatedSite(*kind, *pages)
	}
	if err != nil {
		log.Fatal(err)
	}
	listener := httptest.NewServer(&s)
	fmt.Println(listener.URL + "/")
	_, _ = io.Copy(io.Discard, os.Stdin)
	listener.Close()
	fmt.Println(len(s.seen), s.bytes)
}

type server struct {
	mu    sync.Mutex
	site  site
	seen  map[string]bool
	bytes int
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page := s.page(r.RequestURI)
	if page == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	_, _ = w.Write(page)
}

func (s *server) page(target string) []byte {
	if target == "/robots.txt" || target == "/sitemap.xml" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	page := s.site(target, len(s.seen))
	if page != nil && !s.seen[target] {
		s.seen[target] = true
		s.bytes += len(page)
	}
	return page
}
