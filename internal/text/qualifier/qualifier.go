// Package qualifier finds the words by which a query sets a filter, such as "status:open".
package qualifier

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Qualifier is a filter's name and a value for it. The name is empty where the value is typed alone.
type Qualifier struct{ Name, Value string }

// String is what is typed.
func (q Qualifier) String() string { return strings.TrimPrefix(q.Name+":"+q.Value, ":") }

// Quoted is the qualifier as [In] finds it in a text. A lone word is one only between backquotes.
func (q Qualifier) Quoted() string { return "`" + q.String() + "`" }

// SaysAll reports whether the value seems to lift the filter.
func (q Qualifier) SaysAll() bool {
	return q.Value == "*" || lang.AllOption.Has(strings.ToLower(q.Value))
}

// written matches a whole word, so that neither an address nor a time of day is taken for one.
var written = regexp.MustCompile(`^(\p{Ll}[\p{Ll}_-]{1,19}):(\pL[\pL_-]{0,19}|\*)$`)

// In returns the different qualifiers of a text, in their order.
func In(text string) (all []Qualifier) {
	const most = 50
	for word := range strings.FieldsSeq(text) {
		if q, ok := parse(word); ok && len(all) < most && !slices.Contains(all, q) {
			all = append(all, q)
		}
	}
	return all
}

func parse(word string) (q Qualifier, ok bool) {
	if !strings.ContainsAny(word, ":`") {
		return q, false
	}
	bare := strings.Trim(word, "\"'`“”‘’„«»()[].,;!?")
	if m := written.FindStringSubmatch(bare); m != nil {
		return Qualifier{m[1], m[2]}, true
	}
	q.Value = bare
	return q, bare != "*" && word == q.Quoted() && q.SaysAll()
}

// setApart matches a word that markup sets apart in the middle of a sentence.
var setApart = regexp.MustCompile(`[\pL,] <(?:b|code|em|kbd|samp|strong|tt)>(\p{Ll}{2,8})</\w+>[ ,.]`)

// Shown returns, quoted, the words for "all" that a page shows as something to type: "Enter <b>any</b> for closed cases too."
func Shown(page []byte) string {
	var quoted []string
	for _, m := range setApart.FindAllSubmatch(page, -1) {
		if q := (Qualifier{Value: string(m[1])}); q.SaysAll() {
			quoted = append(quoted, q.Quoted())
		}
	}
	return strings.Join(quoted, " ")
}
