package source

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// What a field is called. That only ranks guesses about it: the site's answers decide.
var (
	// codeLabels mark text fields that no word will satisfy.
	codeLabels = lang.CodeLabel.Set()
	// wordLabels mark those that take words as well: "Title, author or ISBN".
	wordLabels = lang.WordLabel.Set()
	// generalLabels mark a box that searches more than a name.
	generalLabels = lang.GeneralLabel.Set()
	// nameLabels mark the boxes that registers match by their start.
	nameLabels   = lang.NameLabel.Set()
	personLabels = lang.PersonLabel.Set()

	endLabels   = lang.EndLabel.Set()
	moneyLabels = lang.MoneyLabel.Set()
	yearLabels  = lang.YearLabel.Set()
	dateLabels  = lang.DateLabel.Set()

	anyWordLabels = lang.AnyWord.Set()
	allWordLabels = lang.AllWords.Set()
	// layoutWords are the settings that change an answer's look, and not its order.
	layoutWords = lang.Layout.Set()
	// arrangingNames are the parameters by which a link sorts an answer, sizes its pages, or shows it in another language or format.
	arrangingNames = lang.ArrangingParameter.Set()

	// Operators that hold for every record: with no value, and with a value that none has.
	presenceOperators = lang.PresenceOperator.Entries()
	negationOperators = lang.NegationOperator.Entries()
)

// mentions reports whether a field's name or label has one of the words.
func mentions(field *formmodel.Field, set map[string]bool) bool {
	return has(field.Name+" "+field.Label, set)
}

func has(text string, set map[string]bool) bool {
	return slices.ContainsFunc(words.Split(text), func(word string) bool { return set[word] })
}

func wantsCode(field *formmodel.Field) bool {
	return mentions(field, codeLabels) && !mentions(field, wordLabels)
}
