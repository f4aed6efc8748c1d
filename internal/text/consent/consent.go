// Package consent reads what pressing a control would say on its user's behalf: that they accept a
// site's terms, or that they are somebody in particular.
package consent

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Statement is what a control says for the one who presses it.
type Statement uint8

// The statements.
const (
	None     Statement = iota
	Terms              // "I accept"
	Identity           // "I am over 18", "I agree, and certify that I am a lawyer"
)

// Entries are folded words joined by _. With * at its end, an entry's last word may go on.
var (
	agreeing = list(`accept agree acknowledge i_understand i_have_read i_consent akzeptiere* zustimmen stimme_zu stimme_den einverstanden
		annehmen accepte accepter d_accord acepto aceptar de_acuerdo aceito aceitar concordo accetto accetta acconsento akkoord accepteer
		accepteren akceptuję akceptuj zgadzam zapoznałem* godkänn* accepterar godtar aksepterer hyväksyn souhlasím elfogadom
		принимаю принять согласен согласна 同意*`)
	declining = list(`not don_t dont no decline disagree nicht ablehnen ne pas refuse* não non niet nie inte ikke en_hyväksy не`)
	// speaking are the words that may stand before the verb in a statement, as no headline's do.
	speaking = words.Set(words.Fold(`i yes ok ich ja j je oui sí si yo estoy he eu sim li ho io ik ga tak jag jeg ano я да`))
	// objects may follow a bare "accept", and tell "Accept and continue" from "Accept payments online".
	objects    = list(`and und et y e en i och all these this`)
	proceeding = list(`continue proceed enter ok weiter fortfahren continuer entrer accéder continuar entrar continua prosegui
		doorgaan verder dalej kontynuuj przejdź fortsätt fortsæt продолжить`)
	// binding is how a notice says that to go on is to agree.
	binding = list(`you_agree you_accept you_acknowledge akzeptieren_sie stimmen_sie erklären_sie vous_acceptez acepta aceita accetti
		gaat_u_akkoord akceptujesz godkänner_du`)
	terms = list(`terms conditions disclaimer* warrant* liabilit* liable agreement legal_notice notice policy as_is
		nutzungsbedingung* bedingungen haftung* gewähr* hinweis* avertissement garantie* responsab* mentions_légales
		términos condiciones aviso termos condições termini condizioni avvertenz* voorwaarden gebruiksvoorwaarden aansprakelijk*
		regulamin* warunki warunków zastrzeżeni* odpowiedzialnoś* villkor* användarvillkor* vilkår* käyttöehdot podmínk* услови* соглашени* 規約* 条款*`)
	cookies = list(`cookie* ciasteczk* kakor`)
	ofAge   = list(`over_18 over_21 least_18 least_21 18_years 21_years 18_or 21_or years_of_age years_old legal_age 18_jahre* volljährig* 18_ans majeur
		18_años mayor_de_edad 18_anos 18_anni maggiorenne 18_jaar 18_lat pełnoletni* 18_år`)
	ofSelf = list(`i_am i_m you_are_a you_are_an ich_bin je_suis certifie_être soy sou sono_un sono_una di_essere ik_ben jestem jag_är jeg_er
		robot captcha`)
)

// maxStatement is the most bytes of a label that are read.
const maxStatement = 400

// Of reads a control's label. notice is the text just before the control. To accept cookies is no
// statement about terms.
func Of(label, notice string) Statement {
	said := read(label[:min(len(label), maxStatement)])
	agrees := agreeing.in(said) && isStatement(said)
	switch {
	case agrees && declines(said):
		return None
	case ofAge.in(said) && ofSelf.in(said):
		return Identity
	case !agrees && !isProceeding(said):
		return None
	}
	before := read(notice)
	switch {
	case !agrees && !binding.in(before), cookies.in(said):
		return None
	case cookies.in(before) && !terms.in(said) && strings.Count(string(before), " cookie") >= terms.count(before):
		return None
	case ofSelf.in(said), ofAge.in(said), ofSelf.in(before), ofAge.in(before):
		return Identity
	}
	return Terms
}

// MayState is a quick test, which holds for each label of which [Of] may find anything.
func MayState(label string) bool {
	for word := range strings.FieldsFuncSeq(label, isSeparator) {
		word = words.Fold(word)
		return speaking[word] || openers[word] || len(word) > 4 && openers[word[:5]]
	}
	return false
}

// Mentioned is a quick test of a whole page, which holds if it may ask its reader to agree.
func Mentioned(page []byte) bool {
	page = bytes.ToLower(page)
	return slices.ContainsFunc(stems, func(stem string) bool { return bytes.Contains(page, []byte(stem)) })
}

var stems = strings.Fields(`accept agree acknowledg understand akzept stimme einverst annehm accord acept acuerdo aceit concord accett
	acconsent akkoord akcept zgadzam godk godtar aksept hyv souhlas elfogad приним принят соглас 同意`)

// AboutTerms reports whether a text speaks of terms of use or a disclaimer.
func AboutTerms(text string) bool { return terms.in(read(text)) }

// Proceeds reports whether a label only says to go on.
func Proceeds(label string) bool { return isProceeding(read(label)) }

// Declines reports whether a label says no.
func Declines(label string) bool { return declines(read(label)) }

func declines(said text) bool {
	const reach = 4 // words: further on, "not" is part of what is agreed to
	all := strings.Fields(string(said))
	return declining.in(text(" " + strings.Join(all[:min(reach, len(all))], " ") + " "))
}

func isProceeding(said text) bool {
	const maxWords = 4
	all := strings.Fields(string(said))
	return len(all) > 0 && len(all) <= maxWords && proceeding.in(text(" "+all[0]+" "))
}

// isStatement tells "I agree" and "Accept the terms" from "Ministers agree on a budget".
func isStatement(said text) bool {
	all := strings.Fields(string(said))
	return len(all) == 1 || speaking[all[0]] || terms.in(said) || objects.in(text(" "+all[1]+" ")) ||
		len(all) == 2 && (all[1] == "sie" || all[0] == "de" || all[0] == "d")
}

// text is folded words, each between spaces.
type text string

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func read(s string) text {
	return text(" " + strings.Join(strings.FieldsFunc(words.Fold(s), isSeparator), " ") + " ")
}

type phrases []string

func list(entries string) (all phrases) {
	for entry := range strings.FieldsSeq(words.Fold(entries)) {
		all = append(all, strings.TrimSuffix(" "+strings.ReplaceAll(entry, "_", " ")+" ", "* "))
	}
	return all
}

func (p phrases) in(t text) bool {
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.Contains(string(t), phrase) })
}

func (p phrases) count(t text) (n int) {
	for _, phrase := range p {
		n += strings.Count(string(t), phrase)
	}
	return n
}

// openers are the first words of the phrases that a statement may begin with, or their first five bytes.
var openers = func() map[string]bool {
	set := map[string]bool{}
	for _, phrase := range slices.Concat(agreeing, proceeding, ofSelf, terms) {
		word := strings.Fields(phrase)[0]
		set[word[:min(5, len(word))]] = true
	}
	return set
}()
