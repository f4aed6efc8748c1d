package formmodel

import (
	"regexp"
	"slices"
	"strings"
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
	{RoleNone, isNotSearchInput},
	{RolePageSize, isPageSize},
	{RoleSort, isSort},
	{RoleDate, isDate},
	{RoleNone, func(s subject) bool { return s.control.readOnly }},
	{RoleKeyword, isKeyword},
}

func assignRoles(fields []*Field, controls []*control) {
	var subjects, boxes []subject
	for i, f := range fields {
		if !controls[i].fillable() {
			continue
		}
		s := subject{f, controls[i], termsOf(f.Label, controls[i].placeholder, ownName(f.Name))}
		f.Role = RoleFilter
		for _, rule := range roleRules {
			if rule.applies(s) {
				f.Role = rule.role
				break
			}
		}
		if f.Role == RoleFilter || f.Role == RoleDate {
			subjects = append(subjects, s)
		}
		if s.control.isBox() && f.Role != RoleNone {
			boxes = append(boxes, s)
		}
	}
	markRanges(subjects)
	// The only box of a form is its keyword box, unless it asks for a quantity.
	if len(boxes) == 1 && boxes[0].Role == RoleFilter && !quantityWords.in(boxes[0].caption) {
		boxes[0].Role = RoleKeyword
	}
}

func isNotSearchInput(s subject) bool {
	return s.control.isSecret() || s.control.asksEmail() || s.control.isMessage() || s.Type == "file" || s.Type == "color" ||
		s.control.ordersChange()
}

func isPageSize(s subject) bool {
	if s.control.checkable() && len(s.Options) < 2 {
		return false
	}
	if pageSizeWords.in(s.caption) || len(s.Options) > 0 && pageSizeWords.in(termsOf(s.Options[0].Label)) {
		return true
	}
	name := termsOf(ownName(s.Name))
	if len(s.Options) == 0 {
		return name == " limit " || name == " rows "
	}
	// Round counts, under a name that says nothing else.
	round := 0
	for _, o := range s.Options {
		if n, ok := leadingInt(o.Value); ok && n > 0 && n <= 1000 && (n%5 == 0 || n%12 == 0) {
			round++
		}
	}
	label := termsOf(s.Label)
	counts := countWords.in(label) || countWords.whole[strings.TrimSpace(string(name))]
	return counts && !quantityWords.in(label) && round >= max(2, len(s.Options)-1) && !s.Options[0].Any
}

func isSort(s subject) bool {
	if len(s.Options) == 0 {
		return false
	}
	if sortWords.in(s.caption) {
		return true
	}
	const sample = 8
	sorts, layouts := 0, 0
	for _, o := range s.Options[:min(sample, len(s.Options))] {
		t := termsOf(o.Value, o.Label)
		if sortOptionWords.in(t) || strings.Contains(string(t), " sort") {
			sorts++
		} else if layoutOptionWords.in(t) {
			layouts++
		}
	}
	if layoutNames[strings.ToLower(ownName(s.Name))] {
		return sorts+layouts > 0 || slices.ContainsFunc(s.Options, func(o Option) bool { return orderKeyWords.in(termsOf(o.Value, o.Label)) })
	}
	return sorts >= 2 || layouts >= 2 && layouts == len(s.Options)
}

var dateShape = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d|[\ddmtj]{1,2}[./-][\ddm]{1,2}[./-][\dyja]{4})$`)

func isDate(s subject) bool {
	switch s.Type {
	case "date", "month", "week", "datetime-local":
		return true
	case "text":
		return dateWords.in(s.caption) || strings.Contains(strings.ToLower(s.control.attributes), "datepicker") ||
			dateShape.MatchString(s.control.placeholder) || dateShape.MatchString(s.control.value)
	}
	return false
}

func isKeyword(s subject) bool {
	if !s.control.isBox() && s.Type != "textarea" {
		return false
	}
	// In search[city] and search_city, the last word is the subject.
	name := termsOf(ownName(s.Name)).words()
	last := ""
	if len(name) > 0 {
		last = name[len(name)-1]
	}
	said := termsOf(s.Label, s.control.placeholder, last)
	return s.Type == "search" || keywordNames[strings.ToLower(ownName(s.Name))] || keywordWords.in(said) || searchWords.in(said)
}
