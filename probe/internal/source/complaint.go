package source

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Blamed returns the name of the only field whose label is in a site's complaint, or nothing.
func Blamed(form *formmodel.Form, complaint string) (name string) {
	message := " " + strings.Join(words.Split(complaint), " ") + " "
	for _, field := range form.Fields {
		label := words.Split(field.Label)
		// A range's second box may be labelled only "to".
		isTelling := slices.ContainsFunc(label, func(word string) bool { return !endLabels[word] })
		if isTelling && strings.Contains(message, " "+strings.Join(label, " ")+" ") {
			if name != "" {
				return ""
			}
			name = field.Name
		}
	}
	return name
}
