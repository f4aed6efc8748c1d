// Package textkind tells what kind of thing a short text is by its look: a name, a date, a reference number,
// a label. The readers of titles and fields ask this, and so does the code that gives records their IDs, so a
// change here may change stored IDs.
package textkind

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// MaxLabel is the length of the longest label, button or badge, in bytes.
const MaxLabel = 32

// IsName reports whether text could be what a person calls a record.
func IsName(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !region.IsAddress(text)
}

// IsLabel reports whether text could name a value, as "Date of issue" does: up to three words, with no number and no
// punctuation of a sentence.
func IsLabel(text string) bool {
	isShort := len(text) <= MaxLabel && strings.Count(text, " ") < 3
	if !isShort || !IsName(text) {
		return false
	}
	return !strings.ContainsAny(text, `,"“(<0123456789`) && text[0] != '.'
}

// DatePattern matches a date in digits or with an English month, such as "2024-03-31", "31.3.2024" and "March 31,
// 2024".
var DatePattern = regexp.MustCompile(`\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?, )?\d{4})\b`)

// IsDigit reports whether r is one of the ASCII digits.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsCode reports whether a value looks like a reference number. "May 2024" does not.
func IsCode(value string) bool {
	const longest = 31 // bytes
	if len(value) > longest || !strings.ContainsFunc(value, unicode.IsDigit) {
		return false
	}
	hasWords := strings.Contains(value, " ") && value != strings.ToUpper(value)
	return !hasWords && codeShape.MatchString(value)
}

// IsDate reports whether text is a date, perhaps with a time, and no more.
func IsDate(text string) bool {
	if len(text) > MaxLabel || !strings.ContainsFunc(text, IsDigit) {
		return false
	}
	if date := DatePattern.FindString(text); date != "" {
		return !IsName(timeOfDay.ReplaceAllString(strings.Replace(text, date, "", 1), ""))
	}
	return otherDate.MatchString(text)
}

var (
	timeOfDay = regexp.MustCompile(`(?i)\d\d?:\d\d(:\d\d)? ?([ap]m)?`)
	// otherDate matches "3. März 2021", "3 de marzo de 2021" and "03-03-2021".
	otherDate  = regexp.MustCompile(`^[0-3]?\d(\.? (\pL{2} )?\pL+\.? (\pL{2} )?|[-.] ?[0-3]?\d[-.] ?)(19|20)\d\d$`)
	fileFormat = regexp.MustCompile(`(?i)^[\[(]?\.?(pdf|docx?|xlsx?|rtf|odt|epub|mobi|csv|zip|tiff?)[\])]?[ ,]*([\[(]?[\d.,]+ ?[kmg]?i?[bo][\])]?)?$`)
)

// IsFileFormat reports whether text only says what kind of file a link leads to, as "PDF (120 KB)" does.
func IsFileFormat(text string) bool { return len(text) <= MaxLabel && fileFormat.MatchString(text) }

// IsGeneric reports whether a link's text could stand in any record.
func IsGeneric(text string) bool {
	return len(text) <= MaxLabel && lang.GenericLabel.Has(strings.ToLower(strings.Trim(text, " .…»›>→")))
}

var codeShape = regexp.MustCompile(`^(\pL[\pL./ -]{0,7}\d{3,}[\w./-]*|\d+[/-]\pL+[/-]?\d{3,})$`) // "AB-10432", "24-cv-1187"

// IsTyped reports whether a parameter of a request came from a text box. Without the form, its name must suggest
// that.
func IsTyped(form *formmodel.Form, name, value string) bool {
	if form == nil {
		return lang.KeywordParameter.Has(strings.ToLower(strings.Trim(name, "_"))) && IsName(value)
	}
	field := form.Field(name)
	return field != nil && (field.Type == "text" || field.Type == "search")
}
