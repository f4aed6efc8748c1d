// Package command knows the common commands of buttons, links and options, such as "delete" and
// "reserve", in several languages. Forms and links share it, so that neither lacks a word that the
// other has.
package command

import (
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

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

// Of says how surely a text is a command. The verb opens it, or closes it as in German and Dutch.
func Of(text string) Strength {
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

func strength(verb string, rest []string) Strength {
	const maxRest = 4 // words around a verb that may also open a title
	hasObject := func(but *lang.Concept) bool {
		return len(rest) <= maxRest && slices.ContainsFunc(rest, func(word string) bool { return lang.CommandObject.Has(word) && (but == nil || !but.Has(word)) })
	}
	switch {
	case lang.SureCommand.Has(verb):
		return Sure
	case len(rest) > 0 && lang.AfterOrder.Has(rest[0]) && strings.HasPrefix(verb, "ord"):
		return None
	case lang.PossibleCommand.Has(verb) && hasObject(nil), lang.SendCommand.Has(verb) && hasObject(lang.QueryObject):
		return Sure
	case lang.PossibleCommand.Has(verb):
		return Possible
	case lang.SendCommand.Has(verb):
		return Submits
	}
	return None
}
