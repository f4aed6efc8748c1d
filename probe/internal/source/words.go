package source

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// What a field is called. That only ranks guesses about it: the site's answers decide.
var (
	// codeLabels mark text fields that no word will satisfy.
	codeLabels = words.Set("zip zipcode postal postcode plz code number no id date email phone vin isbn")
	// wordLabels mark those that take words as well: "Title, author or ISBN".
	wordLabels = words.Set("keyword keywords title name author word words")
	// generalLabels mark a box that searches more than a name.
	generalLabels = words.Set("keyword keywords word words title text or")
	// nameLabels mark the boxes that registers match by their start.
	nameLabels = words.Set(`name names surname lastname last starts begins beginning nom patronyme commence nachname familienname
		beginnt firma nombre apellido apellidos empieza nome cognome apelido inizia naam achternaam begint nazwisko nazwa namn efternamn
		navn etternavn nimi jméno příjmení фамилия`)
	personLabels = words.Set(`surname lastname last first nachname familienname patronyme apellido cognome achternaam nazwisko efternamn`)

	endLabels   = words.Set("min max minimum maximum from to low high start end after before von bis de a")
	moneyLabels = words.Set("price prices cost rent salary preis prix precio prezzo")
	yearLabels  = words.Set("year years yr jahr baujahr année año anno ano")
	dateLabels  = words.Set("date dates datum fecha data")

	anyWordLabels = words.Set("or any oder ou")
	allWordLabels = words.Set("and all und et")
	// layoutWords are the settings that change an answer's look, and not its order.
	layoutWords = words.Set("list table grid gallery tiles thumbnails compact detailed liste raster")
	// arrangingNames are the parameters by which a link sorts an answer, sizes its pages, or shows it in another language or format.
	arrangingNames = words.Set(`sort sortby sorting sorted order orderby ordering dir direction asc desc reverse sortierung tri orden
		limit size pagesize perpage rows lang language locale uselang hl format output export print printable theme skin`)

	// Operators that hold for every record: with no value, and with a value that none has.
	presenceOperators = []string{"not blank", "not null", "not empty", "is set", "exists"}
	negationOperators = []string{"!=", "≠", "<>", "not equal", "does not contain", "doesn't contain", "not like"}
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
