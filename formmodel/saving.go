package formmodel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// The settings of a search have all of its words, and may have its very fields. These signs of acting
// find the forms that save them.

var (
	// preferenceWords leave out "options", which heads a part of many a search.
	preferenceWords = newVocabulary(`*preferences prefs *prefs *settings *einstellungen préférences paramètres réglages preferencias
		ajustes configuración preferências configurações preferenze impostazioni *voorkeuren *instellingen ustawienia preferencje
		nastavení *inställningar *indstillinger *innstillinger *asetukset beállítások ayarlar* настройки *设置* *設定* *설정*`)
	// savingVerbs act whatever else a field's name or value says.
	savingVerbs = words.Set(`save dosave delete dodelete destroy purge`)
	// changingVerbs act on preferences, but "update_results" and "set_filter" only search.
	changingVerbs = newVocabulary(`save* update* set store change edit`)
	offValues     = words.Set(`0 false no n off`)
)

// savingField finds a hidden field that is a switch, as do_save=1 is, or that names an operation of
// several words, as action=update_prefs does.
func (s submission) savingField() string {
	for _, c := range s.inFocus {
		if c.kind != "hidden" || !c.isField() {
			continue
		}
		name := termsOf(ownName(c.name))
		// An empty switch beside a button that searches is there for another button's script to set.
		isOff := offValues[strings.ToLower(c.value)] || c.value == "" && s.saysSearch()
		if saves(name) && !isOff {
			return fmt.Sprintf("its hidden field %q tells the site to change something", c.name)
		}
		namesOperation := slices.ContainsFunc(name.words(), func(word string) bool { return commandNames[word] })
		if namesOperation && saves(termsOf(c.value)) {
			return fmt.Sprintf("it tells the site to %q", c.value)
		}
	}
	return ""
}

func saves(said terms) bool {
	return slices.ContainsFunc(said.words(), func(word string) bool { return savingVerbs[word] }) ||
		changingVerbs.in(said) && preferenceWords.in(said)
}

// preferences finds a form that its heading, its markup or its address calls settings. A button that
// says it searches outweighs them, since a search may have a part that is headed "Search settings".
func (s submission) preferences() string {
	if s.saysSearch() {
		return ""
	}
	if preferenceWords.in(termsOf(s.evidence.heading, s.evidence.attributes)) || preferenceWords.in(s.addressEnd()) {
		return "it seems to change settings, and no button of it says that it searches"
	}
	return ""
}
