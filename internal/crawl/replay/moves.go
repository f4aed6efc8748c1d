package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Without a key, a record's ID comes from its address, so a site that gives its records new addresses
// seems to have lost them all and gained as many. A refresh therefore pairs each new record with a
// missing one that says the same, and the store goes on knowing it by the ID that it had.

// aliases give the store's ID for an ID as it is read from the site, where the two differ. A move
// swaps two IDs, so no two records ever share one, even if the old address comes into use again.
type aliases map[string]string

const aliasesKey = "aliases"

// movesJournal is the name of the journal with a site's aliases. It is written only by a run that
// finds a move, and a store keeps the last one.
func movesJournal(site store.Site) string { return "moves on " + site.Name() }

func loadAliases(ctx context.Context, site store.DurableSite) (aliases, error) {
	latest, err := site.Recall(ctx, movesJournal(site), aliasesKey)
	if err != nil {
		return nil, err
	}
	if latest == nil {
		for entry, err := range site.LastJournal(ctx, movesJournal(site)) {
			if err != nil {
				return nil, err
			}
			latest = entry
		}
	}
	a := aliases{}
	if latest != nil {
		if err := json.Unmarshal([]byte(latest.Text), &a); err != nil {
			return nil, fmt.Errorf("the store's list of moved records is damaged: %w", err)
		}
	}
	return a, nil
}

func (a aliases) entry(site store.Site) store.Entry {
	text, _ := json.Marshal(a) // strings always encode
	return store.Entry{Form: movesJournal(site), Key: aliasesKey, Text: string(text)}
}

func (a aliases) stored(id string) string {
	if alias, ok := a[id]; ok {
		return alias
	}
	return id
}

func (a aliases) allStored(ids []string) []string {
	stored := make([]string, len(ids))
	for i, id := range ids {
		stored[i] = a.stored(id)
	}
	return stored
}

func (a aliases) swap(one, other string) {
	a[one], a[other] = a.stored(other), a.stored(one)
	for _, id := range []string{one, other} {
		if a[id] == id {
			delete(a, id)
		}
	}
}

// byReadID turns what a store says of its own IDs into the same of IDs as they are read.
func byReadID[T any](a aliases, ids []string, found map[string]T) map[string]T {
	read := make(map[string]T, len(found))
	for _, id := range ids {
		if value, ok := found[a.stored(id)]; ok {
			read[id] = value
		}
	}
	return read
}

// maxCandidates bounds the missing records that are filed under one hash.
const maxCandidates = 16

// moveFinder files the IDs of missing records by hashes of what a move leaves as it is.
type moveFinder struct {
	changes   *Changes
	seed      maphash.Seed
	byContent map[uint64][]string
	byNumber  map[uint64][]string
	paired    map[string]bool
}

// findMoves pairs the held new records with missing ones, and reports whether there was a pair.
func (c *Changes) findMoves(ctx context.Context) (bool, error) {
	f := &moveFinder{c, maphash.MakeSeed(), map[uint64][]string{}, map[uint64][]string{}, map[string]bool{}}
	err := c.eachBatch(ctx, func(_ string, b *store.Held) error { return f.file(ctx, b.Missing) })
	if err != nil || len(f.byContent) == 0 {
		return false, err
	}
	err = c.eachReading(ctx, func(old, now *store.Result) error {
		if old != nil {
			return nil
		}
		return f.pair(ctx, now)
	})
	return len(f.paired) > 0, err
}

func (f *moveFinder) file(ctx context.Context, missing []string) error {
	for ids := range slices.Chunk(missing, lookupSize) {
		known, err := f.changes.Known(ctx, ids)
		if err != nil {
			return err
		}
		stored, err := f.changes.Stored(ctx, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			old := stored[id]
			if old == nil || known[id] {
				continue
			}
			if hash := f.content(old); len(f.byContent[hash]) < maxCandidates {
				f.byContent[hash] = append(f.byContent[hash], id)
			}
			if hash, ok := f.number(old); ok {
				f.byNumber[hash] = append(f.byNumber[hash], id)
			}
		}
	}
	return nil
}

// pair looks for the missing record that a new one is. One that was edited as it moved is still known
// by its title and the number in its address.
func (f *moveFinder) pair(ctx context.Context, now *store.Result) error {
	c := f.changes
	accept := func(id string) {
		f.paired[id] = true
		c.aliases.swap(now.ID, id)
	}
	if hash, ok := f.number(now); ok && len(f.byNumber[hash]) == 1 && !f.paired[f.byNumber[hash][0]] {
		accept(f.byNumber[hash][0])
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(f.byContent[f.content(now)]), func(id string) bool { return f.paired[id] })
	if len(candidates) == 0 {
		return nil
	}
	stored, err := c.Stored(ctx, candidates)
	for _, id := range candidates {
		if old := stored[id]; old != nil && c.rules.saysTheSame(*old, now) {
			accept(id)
			break
		}
	}
	return err
}

// saysTheSame compares texts whatever the queries were, since a title may be all else that two records share.
func (r Rules) saysTheSame(old store.Result, now *store.Result) bool {
	if len(now.Fields) == 0 || !isExcerpt(old.Text) && !isExcerpt(now.Text) {
		old.Query = now.Query
	}
	r.Columns = false
	return !r.compare(&old, now).certain
}

// content is a hash of a record's title and short fields.
func (f *moveFinder) content(r *store.Result) uint64 {
	parts := []string{r.Title}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		if value := r.Fields[name]; len(value) <= maxFact && !rankingName.MatchString(name) && !timeOfDay.MatchString(value) {
			parts = append(parts, name, value)
		}
	}
	return maphash.String(f.seed, strings.Join(parts, "\x00"))
}

// number is a hash of a record's title and of the words with digits in its address, or else of the end of its path.
func (f *moveFinder) number(r *store.Result) (_ uint64, ok bool) {
	if r.URL == "" {
		return 0, false
	}
	address := strings.TrimPrefix(r.URL, weburl.Split(r.URL).Origin())
	parts := slices.DeleteFunc(words.Split(address), func(word string) bool { return !words.HasDigit(word) })
	if len(parts) == 0 {
		parts = []string{path.Base(address)}
	}
	return maphash.String(f.seed, r.Title+"\x00"+strings.Join(parts, " ")), true
}
