package paging

import (
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// LargestChoice sets a form's controls for the size of a page at their largest.
func LargestChoice(form *formmodel.Form) formmodel.Query {
	choice := formmodel.Query{}
	for _, field := range form.Fields {
		if field.Role != formmodel.RolePageSize || field.Type == "hidden" {
			continue
		}
		most := 0
		offers := field.Options
		if len(offers) == 0 {
			offers = []formmodel.Option{{Value: field.Max}}
		}
		for _, offer := range offers {
			if n := max(leadingNumber(offer.Value), leadingNumber(offer.Label)); n > most {
				most, choice[field.Name] = n, []string{offer.Value}
			}
		}
	}
	return choice
}

func leadingNumber(text string) int {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	n, _ := strconv.Atoi(first)
	return n
}

// SizeParameter is the one parameter by which the address larger asks for more than the records
// that the page at first had shown. It is empty if there is no such one.
func SizeParameter(first, larger string, shown int) (name, value string) {
	was, now := weburl.Parameters(first), weburl.Parameters(larger)
	for candidate := range now {
		if n, _ := strconv.Atoi(now.Get(candidate)); n > shown && now.Get(candidate) != was.Get(candidate) {
			if name != "" {
				return "", ""
			}
			name = candidate
		}
	}
	return name, now.Get(name)
}
