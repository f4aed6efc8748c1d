package formmodel

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel/internal/softmax"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// What the classifier sees of a form: its shape, and the topics and words of each of its parts.
// Shape and topics carry over to languages that training never met. After a change here, to a
// topic's words in internal/lang or to labels, run go generate.

const (
	groupPrior   = "prior"
	groupShape   = "it"
	groupLetters = "letters"
	says         = " says"
	isAbout      = " is about"
)

// maxControls bounds the work on a huge form. Refusal looks at every control.
const maxControls = 40

func featuresOf(f *Form) []softmax.Feature {
	m := f.source()
	s := surveyOf(f, m)
	list := append(make(featureList, 0, 256), softmax.Feature{Group: groupPrior, Value: 1})
	for _, shape := range s.shapes() {
		list = append(list, softmax.Feature{Group: groupShape, Name: shape, Value: 1})
	}
	var address terms
	if action := weburl.Split(f.Action); !m.noAction {
		address = termsOf(action.Path, action.Query)
	}
	markup, names, buttonMarkup := termsOf(m.evidence.attributes), termsOf(s.names...), termsOf(s.buttonMarkup)
	var purpose topicSet
	for _, part := range [...]struct {
		name   string
		text   terms
		weight float64 // of its words, next to a topic's 1
		titles bool    // it names the form as a whole
	}{
		{"its button", termsOf(s.button), 1, true},
		{"its button's markup", buttonMarkup, 0.5, true},
		{"its address", address, 0.7, true},
		{"its markup", markup, 0.7, true},
		{"its heading", termsOf(m.evidence.heading), 0.7, true},
		{"a label", termsOf(s.labels...), 1, false},
		{"a field's markup", names, 1, false},
		{"a hidden field", termsOf(s.hidden...), 0.7, false},
		{"an option", termsOf(s.options...), 0.7, false},
		{"a link", termsOf(m.evidence.links...), 0.5, false},
		{"its text", termsOf(clip(m.evidence.text, 300)), 0.5, false},
	} {
		found := topicsOf(part.text)
		if part.name == "its button" && s.impersonal() && lang.Consult.In(part.text) {
			found |= topicsOf(termsOf("search"))
		}
		if part.titles {
			purpose |= found
		}
		list.addTopics(part.name+isAbout, found)
		list.addBag(part.name+says, wordsOf(part.text), part.weight)
	}
	list.addTopics("it"+isAbout, purpose)
	list.addBag(groupLetters, letterRuns(address+markup+buttonMarkup+names), 2)
	return list
}

type featureList []softmax.Feature

func (l *featureList) addTopics(group string, found topicSet) {
	for i, topic := range topics {
		if found&(1<<i) != 0 {
			*l = append(*l, softmax.Feature{Group: group, Name: topic.name, Value: 1})
		}
	}
}

// addBag adds each name once, scaled so that a long text weighs no more than a short one.
func (l *featureList) addBag(group string, names []string, weight float64) {
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		*l = append(*l, softmax.Feature{Group: group, Name: name, Value: weight / math.Sqrt(float64(len(names)))})
	}
}

func wordsOf(text terms) []string {
	const maxWords = 60
	all := slices.DeleteFunc(text.Words(), func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	return all[:min(maxWords, len(all))]
}

// letterRuns finds the words within words that programmers run together: "frmlostpass".
func letterRuns(text terms) []string {
	const length, maxRuns = 4, 120
	var runs []string
	for _, word := range wordsOf(text) {
		if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			continue
		}
		for i := 0; i+length <= len(word) && len(runs) < maxRuns; i++ {
			runs = append(runs, word[i:i+length])
		}
	}
	return runs
}
