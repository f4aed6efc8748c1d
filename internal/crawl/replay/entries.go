package replay

import (
	"context"
	"fmt"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// entries are those of one form's journal, in this run.
type entries struct {
	site     store.DurableSite
	form     string
	live     Live
	mayExist bool // the store may have some already; a new form is spared the look-ups
}

// recall returns the entry with a key, or nil.
func (e *entries) recall(ctx context.Context, key string) (*store.Entry, error) {
	if !e.mayExist {
		return nil, nil
	}
	return e.site.Recall(ctx, e.form, key)
}

// write adds an entry to the next commit, which holds all that has come of it too.
func (e *entries) write(key string, entry store.Entry) {
	entry.Form, entry.Key = e.form, key
	e.live.Write(entry)
}

// ofLastRun yields the entries that the run before this one has left.
func (e *entries) ofLastRun(ctx context.Context) iter.Seq2[*store.Entry, error] {
	return e.site.LastJournal(ctx, e.form)
}

// laterLook begins the keys of what a refresh asks again in a fresh HTTP session.
const laterLook = "look "

// keys name the entries. A strategy that runs again asks the same things in the same order, so a key is what was
// asked and how often, as in "page 2 of q=oak #1". Where the site has to be asked anew, a prefix makes the keys new.
type keys struct {
	times    map[string]int // how often each thing has been asked in this session
	sessions int            // how many have been begun
	look     int            // a refresh adds one whenever it asks anew what it has asked
	walk     int            // the number of the incremental walk that is under way, or 0
}

func (k *keys) beginSession() { k.sessions, k.times = k.sessions+1, map[string]int{} }

// next names the next time that something is asked.
func (k *keys) next(what string) string {
	k.times[what]++
	key := fmt.Sprintf("%s #%d", what, k.times[what])
	switch {
	case k.walk > 0:
		return fmt.Sprint(walkPrefix, k.walk, ".", k.sessions, ": ", key)
	case k.look > 0:
		return fmt.Sprint(laterLook, k.look, ": ", key)
	}
	return key
}
