package simsite

// What a site remembers from one request to the next, apart from the fields that describe it.

import (
	"net/url"
	"slices"
	"sync"
)

// State is what a [Site] builds at its first request and remembers after it. The zero value is ready.
type State struct {
	once    sync.Once
	catalog *catalog
	err     error // what is wrong with the site's fields

	tokens tokens
	faults faults
	log    requestLog
}

// Request is an entry in a site's log.
type Request struct {
	Method  string
	Path    string
	Values  url.Values // from the URL and the body
	Status  int        // 0 if the connection was dropped
	Records int        // how many the answer listed
}

type requestLog struct {
	mu      sync.Mutex
	entries []Request
}

func (l *requestLog) add(entry Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, entry)
}

func (l *requestLog) all() []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}
