package formmodel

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

// topicSet has a bit for each of topics.
type topicSet uint32

// lookingTopics are those that a search may be about.
var lookingTopics = topicsOf(termsOf("search filter keyword"))

// topicMatcher finds every topic in one pass over a text.
var topicMatcher = sync.OnceValue(func() *lang.Matcher {
	var concepts []*lang.Concept
	for _, topic := range topics {
		concepts = append(concepts, topic.words)
	}
	return lang.NewMatcher(concepts...)
})

func topicsOf(t terms) topicSet { return topicSet(topicMatcher().Find(t)) }
