package formmodel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
)

// subject is a field with what its page calls it.
type subject struct {
	*Field
	control *control
	caption terms
}

// roleRules are tried in order; a field that meets none is a filter.
var roleRules = [...]struct {
	role    Role
	applies func(subject) bool
}{
	{RoleSQL, takesSQL},
	{RoleNone, isNotSearchInput},
	{RoleNone, joinsConditions},
	{RoleNone, func(s subject) bool {
		return s.Type == "checkbox" && len(s.Options) == 1 && lang.Connective.Has(strings.ToLower(s.Label))
	}},
	{RoleNone, choosesColumns},
	{RolePageSize, isPageSize},
	{RoleSort, isSort},
	{RoleDate, isDate},
	{RoleNone, func(s subject) bool { return s.control.readOnly && len(s.Options) == 0 }},
	{RoleKeyword, isKeyword},
}

func assignRoles(fields []*Field, controls []*control) {
	var subjects, boxes []subject
	for i, f := range fields {
		if !controls[i].fillable() {
			continue
		}
		s := subject{f, controls[i], termsOf(withoutLength(f.Label), withoutLength(controls[i].placeholder), ownName(f.Name))}
		f.Role = RoleFilter
		for _, rule := range roleRules {
			if rule.applies(s) {
				f.Role = rule.role
				break
			}
		}
		if f.Role == RoleFilter || f.Role == RoleDate || f.Role == RoleKeyword {
			subjects = append(subjects, s)
		}
		asksOfRecords := f.Role != RoleNone && f.Role != RoleSQL && !f.arranges()
		if s.control.isBox() && asksOfRecords && len(f.Options) == 0 {
			boxes = append(boxes, s)
		}
	}
	subjects = markDates(subjects)
	markConditions(subjects)
	markRanges(slices.DeleteFunc(subjects, func(s subject) bool { return s.Role == RoleKeyword || s.Group != "" || s.comparesOnly() }))
	// The only box of a form is its keyword box, unless it asks for a quantity.
	if len(boxes) == 1 && boxes[0].Role == RoleFilter && !lang.Quantity.In(boxes[0].caption) && !lang.Excluding.In(termsOf(boxes[0].Label)) {
		boxes[0].Role = RoleKeyword
	}
}

var (
	// lengthRule finds "2 characters" and "3 premières lettres".
	lengthRule = regexp.MustCompile(`(?i)\d\s*(\pL+ )?(chars?\b|charact|car[aá]c?t|car\.|lett[er]|letra|zeichen|buchstab|zna[kc]|liter[yę]|teken|tecken|tegn|символ|букв)`)
	limitWord  = regexp.MustCompile(`(?i)\b(m[ií]n|m[aá]x)(\b|im\pL*)`)
)

// withoutLength drops the "minimum" of "Name (2 letters minimum)", which bounds the text and no quantity.
func withoutLength(label string) string {
	if strings.ContainsAny(label, "123456789") && lengthRule.MatchString(label) {
		return limitWord.ReplaceAllString(label, "")
	}
	return label
}

func isNotSearchInput(s subject) bool {
	return s.control.isSecret() || s.control.asksEmail() || s.control.isMessage() || s.Type == "file" || s.Type == "color" ||
		s.control.ordersChange() || s.control.twinned || s.control.statement() != consent.None
}

func isPageSize(s subject) bool {
	if s.control.checkable() && len(s.Options) < 2 {
		return false
	}
	if lang.PageSize.In(s.caption) || len(s.Options) > 0 && lang.PageSize.In(termsOf(s.Options[0].Label)) {
		return true
	}
	name := termsOf(ownName(s.Name))
	if len(s.Options) == 0 {
		return isRowLimit(name) || isRowLimit(termsOf(s.Label))
	}
	// Round counts, under a name that says nothing else.
	round := 0
	for _, o := range s.Options {
		if n, ok := leadingInt(o.Value); ok && n > 0 && n <= 1000 && (n%5 == 0 || n%12 == 0) {
			round++
		}
	}
	label := termsOf(s.Label)
	counts := lang.Count.In(label) || lang.Count.Has(strings.TrimSpace(string(name)))
	return counts && !lang.Quantity.In(label) && round >= max(2, len(s.Options)-1) && !s.Options[0].Any
}

// isRowLimit finds "limit", "size limit" and "max rows returned", but not "speed limit".
func isRowLimit(t terms) bool {
	all := t.Words()
	for _, word := range all {
		if !lang.Count.Has(word) && !lang.LimitFiller.Has(word) {
			return false
		}
	}
	return t == " rows " || lang.Limit.In(t) || slices.Contains(all, "max") && lang.Listed.In(t)
}

// choosesColumns finds "Columns to show".
func choosesColumns(s subject) bool {
	said := termsOf(s.Label, ownName(s.Name))
	return lang.ShownPart.In(said) && lang.Display.In(said) || termsOf(ownName(s.Name)) == " columns "
}

// comparesOnly reports whether a group of radio buttons says how to take the dates on either side of it.
func (s subject) comparesOnly() bool {
	return s.control.checkable() && slices.ContainsFunc(s.Options, func(o Option) bool { return operatorSigns[o.Value] })
}

func isSort(s subject) bool {
	if len(s.Options) == 0 {
		return lang.SortBy.In(s.caption) || termsOf(ownName(s.Name)) == " sort " && s.Label == ""
	}
	if lang.Sort.In(s.caption) {
		return true
	}
	const sample = 8
	sorts, layouts := 0, 0
	for _, o := range s.Options[:min(sample, len(s.Options))] {
		t := termsOf(o.Value, o.Label)
		if lang.SortOption.In(t) || strings.Contains(string(t), " sort") {
			sorts++
		} else if lang.Layout.In(t) {
			layouts++
		}
	}
	if lang.LayoutField.Has(strings.ToLower(ownName(s.Name))) {
		return sorts+layouts > 0 || slices.ContainsFunc(s.Options, func(o Option) bool { return lang.SortKey.In(termsOf(o.Value, o.Label)) })
	}
	return sorts >= 2 || layouts >= 2 && layouts == len(s.Options)
}

var dateShape = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d|1\d\d[./-][01]\d[./-][0-3]\d|[\ddmtj]{1,2}[./-][\ddm]{1,2}[./-][\dyja]{4})$`)

// dateFormat finds "dd/mm/yyyy" or "YYYY MM DD" in a sentence.
var dateFormat = regexp.MustCompile(`(?i)\b(?:(?:dd|tt|jj|gg|mm)[ ./-](?:mm|dd)[ ./-](?:yy|jj|aa|rr)|(?:yyyy|jjjj|aaaa|rrrr)[ ./-]?mm)`)

func isDate(s subject) bool {
	switch s.Type {
	case "date", "month", "week", "datetime-local":
		return true
	case "text":
		return lang.Date.In(s.caption) || strings.Contains(strings.ToLower(s.control.attributes), "datepicker") ||
			dateShape.MatchString(s.control.placeholder) || dateShape.MatchString(s.control.value) ||
			dateFormat.MatchString(s.Label) || dateFormat.MatchString(strings.SplitN(s.Hint, ";", 2)[0])
	}
	return false
}

func isKeyword(s subject) bool {
	if !s.control.isBox() && s.Type != "textarea" {
		return false
	}
	if len(s.Options) > 0 || lang.Excluding.In(termsOf(s.Label)) {
		return false
	}
	// In search[city] and search_city, the last word is the subject.
	name := termsOf(ownName(s.Name)).Words()
	last := ""
	if len(name) > 0 {
		last = name[len(name)-1]
	}
	said := termsOf(s.Label, s.control.placeholder, last)
	return s.Type == "search" || lang.KeywordField.Has(strings.ToLower(ownName(s.Name))) || lang.Keyword.In(said) || lang.Search.In(said) ||
		lang.FreeText.In(termsOf(s.Label)) || len(name) > 1 && lang.Search.In(termsOf(name[0])) && lang.FreeText.In(termsOf(name[1]))
}
