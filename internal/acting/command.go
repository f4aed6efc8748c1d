package acting

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file grades a short text by its verb. Many verbs that act are also nouns or begin titles, so the
// answer is a strength, and each of the other questions decides how much is enough.

// Strength is how surely a text is a command.
type Strength int

// The strengths, weakest first.
const (
	None     Strength = iota
	Submits           // it says "send", as any form's button may
	Possible          // its verb is also a noun or opens titles: "Order", "Salvar al soldado"
	Sure              // "Résilier", or a possible verb with something to act on: "Pagar mi factura"
)

// firstWords are those that the verbs begin with. Few texts do, and the rest need no closer look.
var firstWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, verbs := range []*lang.Concept{lang.SureCommand, lang.PossibleCommand, lang.SendCommand} {
		for verb := range verbs.Set() {
			first, _, _ := strings.Cut(verb, " ")
			set[first] = true
		}
	}
	return set
})

// Command says how surely a text is a command. The verb opens it, or closes it as in German and Dutch.
func Command(text string) Strength {
	const maxLength = 200 // bytes; more is prose
	if len(text) > maxLength {
		return None
	}
	said := words.Split(words.Fold(text))
	if len(said) == 0 {
		return None
	}
	best, last := None, len(said)-1
	if strings.HasSuffix(said[last], "en") || said[last] == "opslaan" { // an infinitive of those languages
		best = strength(said[last], said[:last])
	}
	if last > 0 && lang.CommandLeadIn.Has(said[0]) {
		said = said[1:]
	}
	if !firstWords()[said[0]] {
		return best
	}
	const maxPhrase = 3 // words
	for n := 1; n <= min(maxPhrase, len(said)); n++ {
		best = max(best, strength(strings.Join(said[:n], " "), said[n:]))
	}
	return best
}

// strength grades a verb together with the rest of its text.
func strength(verb string, rest []string) Strength {
	switch {
	case lang.SureCommand.Has(verb):
		return Sure
	case len(rest) > 0 && lang.AfterOrder.Has(rest[0]) && strings.HasPrefix(verb, "ord"):
		return None // "Order by date" sorts.
	case lang.PossibleCommand.Has(verb) && hasObject(rest, lang.CommandObject.Has):
		return Sure
	case lang.SendCommand.Has(verb) && hasObject(rest, isMoreThanQuery):
		return Sure
	case lang.PossibleCommand.Has(verb):
		return Possible
	case lang.SendCommand.Has(verb):
		return Submits
	}
	return None
}

// hasObject reports whether a verb has something to act on. With many words around it, it rather opens a title.
func hasObject(rest []string, isObject func(string) bool) bool {
	const maxRest = 4
	return len(rest) <= maxRest && slices.ContainsFunc(rest, isObject)
}

// isMoreThanQuery holds for the objects of "send" other than a query, which every search form sends.
func isMoreThanQuery(word string) bool {
	return lang.CommandObject.Has(word) && !lang.QueryObject.Has(word)
}

// isVerb reports whether a word is one of the verbs of links and addresses, of whatever kind.
func isVerb(word string) bool { return linkVerbs()[word] }

var linkVerbs = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for _, kind := range []*lang.Concept{lang.DestroyVerb, lang.VoteVerb, lang.ChangeVerb, lang.Imperative, lang.MildVerb} {
		maps.Copy(all, kind.Set())
	}
	return all
})
