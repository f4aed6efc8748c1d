package formmodel

import "strings"

// topics are what the classifier can tell that a text is about, in any language of the vocabularies.
var topics = [...]struct {
	name  string
	words vocabulary
}{
	{"searching", searchWords},
	{"filtering", filterWords},
	{"keywords", keywordWords},
	{"logging in", loginWords},
	{"signing up", registerWords},
	{"recovering an account", recoveryWords},
	{"passwords", passwordWords},
	{"getting in touch", contactWords},
	{"sending", sendWords},
	{"subscribing", newsletterWords},
	{"buying", orderWords},
	{"changing or exporting something", changeWords},
	{"quotes, bookings or sums", serviceWords},
	{"display settings", settingWords},
	{"e-mail", emailWords},
	{"personal details", personalWords},
}

// topicSet has a bit for each of topics.
type topicSet uint32

// lookingTopics are those that a search may be about.
var lookingTopics = topicsOf(termsOf("search filter keyword"))

type topicPattern struct {
	text  string
	topic topicSet
}

const patternKey = 3 // bytes; no pattern is shorter

// topicPatterns are filed under their first bytes, so that one pass over a text finds every topic.
var topicPatterns = func() map[string][]topicPattern {
	index := map[string][]topicPattern{}
	for i, topic := range topics {
		for _, text := range topic.words.patterns() {
			index[text[:patternKey]] = append(index[text[:patternKey]], topicPattern{text, 1 << i})
		}
	}
	return index
}()

func topicsOf(t terms) topicSet {
	var found topicSet
	for text := string(t); len(text) >= patternKey; text = text[1:] {
		for _, p := range topicPatterns[text[:patternKey]] {
			if strings.HasPrefix(text, p.text) {
				found |= p.topic
			}
		}
	}
	return found
}
