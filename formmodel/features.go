package formmodel

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel/internal/softmax"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/formtopic"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file says what the classifier sees of a form: its shape, and the topics and words of each of its
// parts. Shape and topics carry over to languages that training never met. After a change here, to a
// topic's words in internal/lang or to labels, run go generate.

// The groups of features. They are worded so that a group and a feature's name make a sentence.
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
	const maxText, letterWeight = 300, 2
	m := markupOf(f)
	s := surveyOf(f, m)
	list := append(make(featureList, 0, 256), softmax.Feature{Group: groupPrior, Value: 1})
	for _, shape := range s.shapes() {
		list = append(list, softmax.Feature{Group: groupShape, Name: shape, Value: 1})
	}
	var address lang.Terms
	if action := weburl.Split(f.Action); !m.NoAction {
		address = lang.TermsOf(action.Path, action.Query)
	}
	markup, names, buttonMarkup := lang.TermsOf(m.Evidence.Attributes), lang.TermsOf(s.names...), lang.TermsOf(s.buttonMarkup)
	var purpose formtopic.Set
	for _, part := range [...]struct {
		name   string
		text   lang.Terms
		weight float64 // of its words, next to a topic's 1
		titles bool    // it names the form as a whole
	}{
		{"its button", lang.TermsOf(s.button), 1, true},
		{"its button's markup", buttonMarkup, 0.5, true},
		{"its address", address, 0.7, true},
		{"its markup", markup, 0.7, true},
		{"its heading", lang.TermsOf(m.Evidence.Heading), 0.7, true},
		{"a label", lang.TermsOf(s.labels...), 1, false},
		{"a field's markup", names, 1, false},
		{"a hidden field", lang.TermsOf(s.hidden...), 0.7, false},
		{"an option", lang.TermsOf(s.options...), 0.7, false},
		{"a link", lang.TermsOf(m.Evidence.Links...), 0.5, false},
		{"its text", lang.TermsOf(words.Clip(m.Evidence.Text, maxText)), 0.5, false},
	} {
		found := formtopic.Of(part.text)
		if part.name == "its button" && s.impersonal() && lang.Consult.In(part.text) {
			found |= formtopic.Searching // On a register's button, "Consultar" means to search.
		}
		if part.titles {
			purpose |= found
		}
		list.addTopics(part.name+isAbout, found)
		list.addBag(part.name+says, wordsOf(part.text), part.weight)
	}
	list.addTopics("it"+isAbout, purpose)
	list.addBag(groupLetters, letterRuns(address+markup+buttonMarkup+names), letterWeight)
	return list
}

type featureList []softmax.Feature

func (l *featureList) addTopics(group string, found formtopic.Set) {
	for name := range found.Names {
		*l = append(*l, softmax.Feature{Group: group, Name: name, Value: 1})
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

// wordsOf are the first words of a text, without numbers, which say nothing about another site.
func wordsOf(text lang.Terms) []string {
	const maxWords = 60
	all := slices.DeleteFunc(text.Words(), func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	return all[:min(maxWords, len(all))]
}

// letterRuns finds the words within words that programmers run together: "frmlostpass".
func letterRuns(text lang.Terms) []string {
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
