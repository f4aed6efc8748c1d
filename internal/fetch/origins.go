package fetch

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/robots"
)

const (
	forgetOrigin = time.Hour // how long an idle origin's rules are kept
	// maxCachedBytes bounds the files whose rules are kept. Past it, the least lately used go first.
	maxCachedBytes = 16 << 20
	entryBytes     = 512 // what an origin counts for besides its file
)

// origins is the cache of robots.txt files.
type origins struct {
	mu     sync.Mutex
	byName map[string]*origin
	swept  time.Time
	size   int // of them all
}

type origin struct {
	used time.Time // guarded by origins.mu
	size int       // likewise

	lock    chan struct{} // guards the rest; a mutex could not be given up on cancellation
	rules   *robots.Rules
	err     error
	askedBy *Client
	expires time.Time
	closure time.Duration
}

// get finds or makes an origin's entry, and now and then drops those of idle origins.
func (all *origins) get(name string) *origin {
	all.mu.Lock()
	defer all.mu.Unlock()
	now := time.Now()
	if now.Sub(all.swept) > time.Minute {
		all.swept = now
		for name, o := range all.byName {
			if now.Sub(o.used) > forgetOrigin {
				all.drop(name)
			}
		}
	}
	o := all.byName[name]
	if o == nil {
		o = &origin{lock: make(chan struct{}, 1)}
		all.byName[strings.Clone(name)] = o
	}
	o.used = now
	return o
}

// drop forgets an origin, unless its file is being fetched.
func (all *origins) drop(name string) {
	if o := all.byName[name]; len(o.lock) == 0 {
		all.size -= o.size
		delete(all.byName, name)
	}
}

// weigh notes the size of an origin's file, and makes room for it.
func (all *origins) weigh(name string, fileBytes int) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if o := all.byName[name]; o != nil {
		all.size += entryBytes + fileBytes - o.size
		o.size = entryBytes + fileBytes
	}
	if all.size <= maxCachedBytes {
		return
	}
	byUse := func(a, b string) int { return all.byName[a].used.Compare(all.byName[b].used) }
	for _, name := range slices.SortedFunc(maps.Keys(all.byName), byUse) {
		if all.size > maxCachedBytes*3/4 { // enough that sorting is rare
			all.drop(name)
		}
	}
}
