// Package formtopic tells which of a few topics, such as searching or logging in, a part of a form speaks
// of, in any language that is known. The topics' names are features of the form classifier's model, so
// run go generate ./formmodel after a change to them.
package formtopic

import (
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// topics are what the classifier can tell that a text is about, in any language that is known.
var topics = [...]struct {
	name  string
	words *lang.Concept
}{
	{"searching", lang.Search},
	{"filtering", lang.Filter},
	{"keywords", lang.Keyword},
	{"logging in", lang.SignIn},
	{"signing up", lang.SignUp},
	{"recovering an account", lang.RecoverAccount},
	{"passwords", lang.Password},
	{"getting in touch", lang.Contact},
	{"sending", lang.Send},
	{"subscribing", lang.Subscribe},
	{"buying", lang.Order},
	{"changing or exporting something", lang.Change},
	{"quotes, bookings or sums", lang.Service},
	{"display settings", lang.Setting},
	{"e-mail", lang.Email},
	{"personal details", lang.PersonalDetail},
}

// Set has a bit for each topic.
type Set uint32

// Searching is the set that the word "Search" has.
var Searching = Of(lang.TermsOf("search"))

// looking are the topics that a search may be about.
var looking = Of(lang.TermsOf("search filter keyword"))

// topicMatcher finds every topic in one pass over a text.
var topicMatcher = sync.OnceValue(func() *lang.Matcher {
	var concepts []*lang.Concept
	for _, topic := range topics {
		concepts = append(concepts, topic.words)
	}
	return lang.NewMatcher(concepts...)
})

// Of returns the topics of a text.
func Of(text lang.Terms) Set { return Set(topicMatcher().Find(text)) }

// Looking reports whether one of the topics is searching, filtering or keywords.
func (s Set) Looking() bool { return s&looking != 0 }

// OnlyLooking reports whether the set has no other topic than those. An empty one has none.
func (s Set) OnlyLooking() bool { return s&^looking == 0 }

// Names yields the name of each topic in the set.
func (s Set) Names(yield func(string) bool) {
	for i, topic := range topics {
		if s&(1<<i) != 0 && !yield(topic.name) {
			return
		}
	}
}
