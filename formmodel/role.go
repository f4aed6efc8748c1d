package formmodel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file gives each field its role. The rules of one table look at a field alone. Then neighbours are
// joined into dates and conditions (parts.go) and into ranges (range.go).

// input is a field that a person fills in, with its first control and all that its page calls it.
type input struct {
	*Field
	control *htmlform.Control
	caption lang.Terms
}

// roleRules are tried in order; a field that meets none is a filter.
var roleRules = [...]struct {
	role    Role
	applies func(input) bool
}{
	{RoleSQL, takesSQL},
	{RoleNone, isNotSearchInput},
	{RoleNone, joinsConditions},
	{RoleNone, isConnectiveTickBox},
	{RoleNone, choosesColumns},
	{RolePageSize, isPageSize},
	{RoleSort, isSort},
	{RoleDate, isDate},
	{RoleNone, isReadOnlyBox},
	{RoleKeyword, isKeyword},
}

// assignRoles is given each field's first control.
func assignRoles(fields []*Field, controls []*htmlform.Control) {
	var narrowing, boxes []input
	for i, f := range fields {
		if !controls[i].IsFillable() {
			continue
		}
		s := input{f, controls[i], lang.TermsOf(withoutLength(f.Label), withoutLength(controls[i].Placeholder), htmlform.OwnName(f.Name))}
		f.Role = roleOf(s)
		if f.Role == RoleFilter || f.Role == RoleDate || f.Role == RoleKeyword {
			narrowing = append(narrowing, s)
			if s.control.IsBox() && len(f.Options) == 0 {
				boxes = append(boxes, s)
			}
		}
	}
	narrowing = markDates(narrowing)
	markConditions(narrowing)
	markRanges(slices.DeleteFunc(narrowing, func(s input) bool { return s.Role == RoleKeyword || s.Group != "" || comparesOnly(s) }))
	if len(boxes) == 1 && mayTakeKeywords(boxes[0]) {
		boxes[0].Role = RoleKeyword
	}
}

func roleOf(s input) Role {
	for _, rule := range roleRules {
		if rule.applies(s) {
			return rule.role
		}
	}
	return RoleFilter
}

// mayTakeKeywords holds for the only box of a form, unless it asks for a quantity or for words to leave out.
func mayTakeKeywords(box input) bool {
	return box.Role == RoleFilter && !lang.Quantity.In(box.caption) && !lang.Excluding.In(lang.TermsOf(box.Label))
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

func isNotSearchInput(s input) bool {
	switch c := s.control; {
	case s.Type == "file", s.Type == "color":
		return true
	case c.IsSecret(), c.AsksEmail(), c.IsMessage(): // It asks about its user.
		return true
	case c.OrdersChange(), c.Statement() != consent.None: // It does or says something for them.
		return true
	default:
		return c.IsTwin // A widget fills it from the box that a person sees.
	}
}

// isConnectiveTickBox finds a tick box that says only "not" or "or", beside a condition.
func isConnectiveTickBox(s input) bool {
	return s.Type == "checkbox" && len(s.Options) == 1 && lang.Connective.Has(strings.ToLower(s.Label))
}

// isReadOnlyBox comes after isDate among the rules, since a date picker makes its box read-only.
func isReadOnlyBox(s input) bool { return s.control.ReadOnly && len(s.Options) == 0 }

func isPageSize(s input) bool {
	if s.control.IsCheckable() && len(s.Options) < 2 {
		return false
	}
	if lang.PageSize.In(s.caption) || len(s.Options) > 0 && lang.PageSize.In(lang.TermsOf(s.Options[0].Label)) {
		return true
	}
	name, label := lang.TermsOf(htmlform.OwnName(s.Name)), lang.TermsOf(s.Label)
	if len(s.Options) == 0 {
		return isRowLimit(name) || isRowLimit(label)
	}
	// Otherwise it is a list of round numbers, under a name that says no more than "Show" or "Results".
	namesCount := lang.Count.In(label) || lang.Count.Has(strings.TrimSpace(string(name)))
	return namesCount && !lang.Quantity.In(label) && offersPageSizes(s.Options)
}

// offersPageSizes allows one option that is no size, such as a last "All". A filter would have that first.
func offersPageSizes(options []Option) bool {
	const maxSize = 1000
	sizes := 0
	for _, o := range options {
		n, ok := words.LeadingInt(o.Value)
		isRound := n%5 == 0 || n%12 == 0 // A grid of pictures goes by dozens.
		if isInRange := ok && n > 0 && n <= maxSize; isInRange && isRound {
			sizes++
		}
	}
	return sizes >= max(2, len(options)-1) && !options[0].Any
}

// isRowLimit finds "limit", "size limit" and "max rows returned", but not "speed limit".
func isRowLimit(t lang.Terms) bool {
	all := t.Words()
	for _, word := range all {
		if !lang.Count.Has(word) && !lang.LimitFiller.Has(word) {
			return false
		}
	}
	if t == " rows " || lang.Limit.In(t) {
		return true
	}
	return slices.Contains(all, "max") && lang.Listed.In(t)
}

// choosesColumns finds "Columns to show".
func choosesColumns(s input) bool {
	said := lang.TermsOf(s.Label, htmlform.OwnName(s.Name))
	return lang.ShownPart.In(said) && lang.Display.In(said) || lang.TermsOf(htmlform.OwnName(s.Name)) == " columns "
}

// comparesOnly reports whether a group of radio buttons says how to take the dates on either side of it.
func comparesOnly(s input) bool {
	return s.control.IsCheckable() && slices.ContainsFunc(s.Options, func(o Option) bool { return operatorSigns[o.Value] })
}

// isSort finds a field that sets the order or the layout of the answer, by its name or by what it offers.
func isSort(s input) bool {
	if len(s.Options) == 0 {
		return lang.SortBy.In(s.caption) || lang.TermsOf(htmlform.OwnName(s.Name)) == " sort " && s.Label == ""
	}
	if lang.Sort.In(s.caption) {
		return true
	}
	const sample = 8 // options
	sorts, layouts := 0, 0
	for _, o := range s.Options[:min(sample, len(s.Options))] {
		t := lang.TermsOf(o.Value, o.Label)
		if lang.SortOption.In(t) || strings.Contains(string(t), " sort") {
			sorts++
		} else if lang.Layout.In(t) {
			layouts++
		}
	}
	// A name such as "order" or "view" may also be a filter's, so one option has to bear it out.
	if lang.LayoutField.Has(strings.ToLower(htmlform.OwnName(s.Name))) {
		return sorts+layouts > 0 || slices.ContainsFunc(s.Options, func(o Option) bool { return lang.SortKey.In(lang.TermsOf(o.Value, o.Label)) })
	}
	return sorts >= 2 || layouts >= 2 && layouts == len(s.Options)
}

// dateShape matches a whole date or its pattern, as a placeholder or a preset value has it.
var dateShape = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d|1\d\d[./-][01]\d[./-][0-3]\d|[\ddmtj]{1,2}[./-][\ddm]{1,2}[./-][\dyja]{4})$`)

// dateFormat finds "dd/mm/yyyy" or "YYYY MM DD" in a sentence.
var dateFormat = regexp.MustCompile(`(?i)\b(?:(?:dd|tt|jj|gg|mm)[ ./-](?:mm|dd)[ ./-](?:yy|jj|aa|rr)|(?:yyyy|jjjj|aaaa|rrrr)[ ./-]?mm)`)

func isDate(s input) bool {
	switch s.Type {
	case "date", "month", "week", "datetime-local":
		return true
	case "text":
		return lang.Date.In(s.caption) || strings.Contains(strings.ToLower(s.control.Attributes), "datepicker") || showsDateFormat(s)
	}
	return false
}

// showsDateFormat reports whether a box holds a date, or has the pattern of one in its label or its nearest hint.
func showsDateFormat(s input) bool {
	if dateShape.MatchString(s.control.Placeholder) || dateShape.MatchString(s.control.Value) {
		return true
	}
	nearestHint, _, _ := strings.Cut(s.Hint, ";")
	return dateFormat.MatchString(s.Label) || dateFormat.MatchString(nearestHint)
}

func isKeyword(s input) bool {
	if !s.control.IsBox() && s.Type != "textarea" {
		return false
	}
	label := lang.TermsOf(s.Label)
	if len(s.Options) > 0 || lang.Excluding.In(label) {
		return false
	}
	name := htmlform.OwnName(s.Name)
	if s.Type == "search" || lang.KeywordField.Has(strings.ToLower(name)) || lang.FreeText.In(label) {
		return true
	}
	// In search[city] and search_city, only the last word says what the box takes.
	parts, last := lang.TermsOf(name).Words(), ""
	if len(parts) > 0 {
		last = parts[len(parts)-1]
	}
	if lang.TermsOf(s.Label, s.control.Placeholder, last).HasAny(lang.Keyword, lang.Search) {
		return true
	}
	return len(parts) > 1 && lang.Search.In(lang.TermsOf(parts[0])) && lang.FreeText.In(lang.TermsOf(parts[1])) // search_text
}
