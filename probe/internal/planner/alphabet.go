package planner

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A walk through prefixes never sees a name whose first letters it does not ask for, so the names that it
// finds cannot supply its whole alphabet. Further letters come from the page's language, the site's text
// and the records' other fields. Even so a foreign name may lack from it, so where a site has letters
// beyond a to z, and tells them from those without accents, a walk by itself proves nothing.

// languageLetters are those beyond a to z that names in a language commonly have.
var languageLetters = map[string]string{
	"bg": "абвгдежзийклмнопрстуфхцчшщъьюя", "bs": "čćđšž", "ca": "àçèéíïòóúü", "cs": "áčďéěíňóřšťúůýž", "da": "æøå", "de": "äöüß",
	"el": "αάβγδεέζηήθιίκλμνξοόπρστυύφχψωώ", "es": "áéíñóúü", "et": "äõöüšž", "fi": "äöå", "fr": "àâçèéêëîïôü", "hr": "čćđšž",
	"hu": "áéíóöőúüű", "is": "áæðéíóöúýþ", "it": "àèéìòù", "lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž", "nb": "æøå", "nl": "éëïöü", "nn": "æøå",
	"no": "æøå", "pl": "ąćęłńóśźż", "pt": "áâãçéêíóôõú", "ro": "ăâîșțşţ", "ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
	"sk": "áäčďéíľĺňóôŕšťúýž", "sl": "čćšž", "sv": "åäöé", "tr": "çğıöşü", "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
}

// spelling is what a site shows of its letters, apart from the names that a walk has found.
type spelling struct {
	ofLanguage string
	shown      map[rune]bool // in its text, and anywhere in its records
}

// readPage takes in the letters of the form's page.
func (s *spelling) readPage(p *planner) {
	language, _, _ := strings.Cut(strings.ToLower(p.session.Form().Language), "-")
	s.ofLanguage = languageLetters[language]
	s.read(p.said())
}

func (s *spelling) read(text string) {
	for _, letter := range text {
		if letter >= utf8.RuneSelf && (unicode.IsLower(letter) || unicode.IsUpper(letter)) && letter != 'İ' { // whose lower case is i
			if s.shown == nil {
				s.shown = map[rune]bool{}
			}
			s.shown[unicode.ToLower(letter)] = true
		}
	}
}

// learnOtherLetters takes in the letters of all the fields of some records.
func (x *prefixes) learnOtherLetters(records []response.Record) {
	for i := 0; x.tested && i < len(records); i++ {
		x.spelling.read(records[i].Title)
		x.spelling.read(records[i].Text)
	}
}

// otherLetters are those of the language, and those that the site shows in the script of its names.
func (x *prefixes) otherLetters() []rune {
	letters := []rune(x.spelling.ofLanguage)
	for _, script := range []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek} {
		inNames := false
		for letter := range x.letters {
			inNames = inNames || unicode.Is(script, letter)
		}
		for letter := range x.spelling.shown {
			if inNames && unicode.Is(script, letter) && !x.isReachedWithoutAccent(letter) {
				letters = append(letters, letter)
			}
		}
	}
	slices.Sort(letters)
	return slices.DeleteFunc(slices.Compact(letters), func(letter rune) bool { return x.plain[letter] != 0 })
}

func (x *prefixes) isReachedWithoutAccent(letter rune) bool {
	return len(x.plain) > 0 && strings.ContainsAny(words.Fold(string(letter)), latin)
}

// doubtAlphabet says so if a walk that no total has checked may have lacked a letter.
func (x *prefixes) doubtAlphabet(p *planner) {
	if slices.ContainsFunc(x.otherLetters(), func(letter rune) bool { return !x.isReachedWithoutAccent(letter) }) {
		p.session.Doubt("the site has letters beyond a to z, and nothing shows that %q was asked for all that its names begin with", fieldName(x.field))
	}
}

// isStray reports whether a letter is too rare in the names to be worth a query after every prefix.
func (x *prefixes) isStray(letter rune) bool {
	count := x.letters[letter]
	return count > 0 && count*oneLetterIn <= x.letters['a'] && !strings.ContainsRune(x.spelling.ofLanguage, letter)
}
