// Package lang holds the words by which the library reads pages, in every language that it knows, and
// the one matcher that finds them.
//
// Code asks about a [Concept], such as [Payment] or [NoResults], and never about a word. What a concept
// is called in a language stands in that language's file, in the directory data. Here is a part of pl.txt:
//
//	payment: numer karty, karta kredytowa
//	sign in: zaloguj*
//	refusal: co najmniej _ znak*, nie podano
//
// With it, this holds:
//
//	lang.Refusal.In(lang.Read("Wpisz co najmniej 3 znaki.").Terms)
//
// A concept is the sum of its entries in all the files. A page's language is not asked for, since pages
// mix languages and often declare the wrong one. So an entry must not be a common word of another
// language: the Danish for "save" is "gem", and only "gem søgning" is listed. The names that programmers
// give to classes and parameters belong to no language, and are in markup.txt.
//
// Entries are parted by commas, and go on in lines that begin with a tab. Case and accents do not matter.
//
//	cart          a whole word
//	log in        words in a row
//	regist*       a word that begins so
//	*suche*       any part of a word, which is also how to write a script without spaces
//	no _ found    a gap of up to four words, or none
//
// [Concept.In] looks for the entries in a text. Some concepts are instead compared with a single name or
// a whole label, by [Concept.Has]. Stems and gaps do not reach further there, so write each form out.
//
// No code lists the languages, so adding one is adding a file. The tests print the concepts that each
// language lacks, and fail if it lacks one of those in safety.go.
package lang

import (
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Concept is one meaning, with all the ways to say it. It is safe for concurrent use. Its tables are
// built when they are first needed.
type Concept struct {
	name     string     // in the data files
	includes []*Concept // whose entries are also its own
	safety   bool

	spellings lazy[map[string]bool] // each entry, folded or not; true where it is written so
	asWords   lazy[*Matcher]
	asParts   lazy[*Matcher]
}

// concepts are all that are declared, against which the tests check the data files.
var concepts []*Concept

func concept(name string, includes ...*Concept) *Concept {
	c := &Concept{name: name, includes: includes}
	concepts = append(concepts, c)
	return c
}

func safety(name string) *Concept {
	c := concept(name)
	c.safety = true
	return c
}

// Entries returns the concept's entries as they are written, file by file.
func (c *Concept) Entries() []string {
	var entries []string
	for _, f := range files() {
		entries = append(entries, f.entries(c.name)...)
	}
	for _, included := range c.includes {
		entries = append(entries, included.Entries()...)
	}
	return entries
}

// In reports whether a text has one of the entries.
func (c *Concept) In(t Terms) bool { return c.matcher().any(string(t)) }

// Count returns the number of places in a text at which an entry stands.
func (c *Concept) Count(t Terms) int {
	n, last := 0, -1
	for at := range c.matcher().matches(string(t)) {
		if at != last {
			n, last = n+1, at
		}
	}
	return n
}

// Opens reports whether a text starts with one of the entries. An entry that begins with * may stand
// anywhere, since a script without spaces does not show where its first word ends.
func (c *Concept) Opens(t Terms) bool {
	for at, p := range c.matcher().matches(string(t)) {
		if at == 0 || p.head[0] != ' ' {
			return true
		}
	}
	return false
}

// Within reports whether an entry, as it is written, is any part of a text in lower case. It suits a
// quick look at raw markup, which is not worth folding and splitting into words.
func (c *Concept) Within(lower string) bool {
	return c.asParts.get(func() *Matcher {
		m := &Matcher{}
		for _, entry := range c.Entries() {
			m.add(pattern{head: entry})
		}
		return m
	}).any(lower)
}

// Has reports whether a text in lower case, with its accents or folded, is an entry and nothing more.
func (c *Concept) Has(text string) bool {
	_, ok := c.table()[text]
	return ok
}

// HasSpelling is [Concept.Has] where accents count, so that "fur" is not taken for "für".
func (c *Concept) HasSpelling(text string) bool { return c.table()[text] }

// Set returns a new table of the texts for which [Concept.Has] holds.
func (c *Concept) Set() map[string]bool {
	set := make(map[string]bool, len(c.table()))
	for text := range c.table() {
		set[text] = true
	}
	return set
}

func (c *Concept) table() map[string]bool {
	return c.spellings.get(func() map[string]bool {
		table := map[string]bool{}
		for _, entry := range c.Entries() {
			if entry != "*" { // Alone it is no stem, but the sign itself.
				entry = strings.Trim(entry, "*")
			}
			table[entry] = true
			if folded := words.Fold(entry); !table[folded] {
				table[folded] = false
			}
		}
		return table
	})
}

func (c *Concept) matcher() *Matcher {
	return c.asWords.get(func() *Matcher { return NewMatcher(c) })
}

// lazy is a value that is built once, by its first user.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}
