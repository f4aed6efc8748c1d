package api

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A parameter is a field if it is blank, or if something shows that it searches or sorts. Any other is
// sent as it stands, as a hidden input is: it may say which register is meant, or what is to be done.

// FieldsOf works out the fields of a call, given the records that it lists.
func FieldsOf(c Call, paging recipe.Paging, records []response.Record, choices Choices) map[string]recipe.Field {
	fields, all := map[string]recipe.Field{}, c.Parameters()
	for _, p := range all {
		isPaging := slices.Contains([]string{paging.Page, paging.Offset, paging.Cursor, paging.Size, paging.End}, p.Name)
		isDocument := p.Name == "query" && c.isGraphQL()
		if isPaging || isDocument || !mayBeChanged(p.Name) || isOneOfMany(p, all) || isCursor(p) {
			continue
		}
		if field, ok := fieldOf(p, records, choices); ok {
			fields[p.Name] = field
		}
	}
	return fields
}

func fieldOf(p Parameter, records []response.Record, choices Choices) (field recipe.Field, ok bool) {
	value := p.Value()
	switch {
	case reversed(value) != "":
		return recipe.Field{Label: "Sort order", Options: recipe.Values{value, reversed(value)}}, true
	case isoDate.MatchString(value), value == "" && boundsDates(p.Name, records):
		return recipe.Field{Type: "date"}, true
	case isCalled(p.Name, lang.Sort), isCalled(p.Name, lang.ShownPart), isCalled(p.Name, lang.LayoutField), namesSize(p.Name) && !isBound(p.Name):
		return field, false
	case value == "true" || value == "false":
		return recipe.Field{Options: recipe.Values{"false", "true"}}, isCalled(p.Name, lang.FilterParameter)
	}
	field, isListed := choices.For(p.Name)
	if isListed && !namesKeyword(p.Name) && (value == "" || slices.Contains(field.Options, value) || isCalled(p.Name, lang.FilterParameter)) {
		return field, true
	}
	searches := namesKeyword(p.Name) || isCalled(p.Name, lang.FilterParameter) || otherDate.MatchString(value) || isBound(p.Name) || isColumn(p.Name, records)
	return recipe.Field{}, value == "" && p.kind != array || value != "" && searches
}

// isBound finds "priceMin", but not "min" or "from" alone, which may be about rows.
func isBound(name string) bool {
	return len(ownWords(name)) > 1 && (isCalled(name, lang.Low) || isCalled(name, lang.High)) && !isCalled(name, lang.Listed)
}

// isColumn reports whether records have a field that is named like a parameter.
func isColumn(name string, records []response.Record) bool {
	stem := stemOf(ownWords(name))
	return stem != "" && len(records) > 0 && slices.ContainsFunc(slices.Collect(maps.Keys(records[0].Fields)), func(column string) bool {
		return stemOf(ownWords(column)) == stem
	})
}

// boundsDates reports whether a name is that of a column of dates, with a word such as "from" added.
func boundsDates(name string, records []response.Record) bool {
	rest := slices.DeleteFunc(lang.NameWords(name), func(word string) bool { return lang.Low.Has(word) || lang.High.Has(word) })
	if len(records) == 0 || len(rest) == len(lang.NameWords(name)) {
		return false
	}
	for column, value := range records[0].Fields {
		if isoDate.MatchString(value) && slices.ContainsFunc(ownWords(column), func(word string) bool { return slices.Contains(rest, word) }) {
			return true
		}
	}
	return false
}

var direction = regexp.MustCompile(`(?i)(^|[\s,:|_])(asc|desc)(ending)?$`)

// reversed is the opposite of an order such as "name asc", or empty if a value is none.
func reversed(value string) string {
	at := direction.FindStringSubmatchIndex(value)
	if at == nil {
		return ""
	}
	opposites := map[string]string{"asc": "desc", "desc": "asc", "ASC": "DESC", "DESC": "ASC", "Asc": "Desc", "Desc": "Asc"}
	return value[:at[4]] + opposites[value[at[4]:at[5]]] + value[at[5]:]
}

// isOneOfMany reports whether a parameter is repeated for each element of an array, as the settings of a grid's columns are.
func isOneOfMany(p Parameter, all []Parameter) bool {
	shape := digits.ReplaceAllString(p.Name, "0")
	isInArray := slices.ContainsFunc(pathOf(p.Name), jsonNumber.MatchString)
	return isInArray && slices.ContainsFunc(all, func(other Parameter) bool {
		return other.Name != p.Name && digits.ReplaceAllString(other.Name, "0") == shape
	})
}

// labelOf is what a person would call a parameter: "Issued from" for filter.issuedFrom, and "Search" for search[value].
func labelOf(name string) string {
	path := slices.DeleteFunc(pathOf(name), jsonNumber.MatchString)
	said := ownWords(name)
	if len(path) > 1 && len(said) == 1 {
		if outer := lang.NameWords(path[len(path)-2]); lang.OptionValue.Has(said[0]) {
			said = outer
		} else if lang.Low.Has(said[0]) || lang.High.Has(said[0]) {
			said = append(outer, said...)
		}
	}
	label := []rune(strings.Join(said, " "))
	if len(label) == 0 {
		return name
	}
	return strings.ToUpper(string(label[0])) + string(label[1:])
}
