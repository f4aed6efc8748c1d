// Package qualifier finds the words by which a query sets a filter, such as "status:open".
package qualifier

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Qualifier is a filter's name and a value for it.
type Qualifier struct{ Name, Value string }

func (q Qualifier) String() string { return q.Name + ":" + q.Value }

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
		if !strings.Contains(word, ":") {
			continue
		}
		m := written.FindStringSubmatch(strings.Trim(word, "\"'`“”‘’„«»()[].,;!?"))
		if m != nil && len(all) < most && !slices.Contains(all, Qualifier{m[1], m[2]}) {
			all = append(all, Qualifier{m[1], m[2]})
		}
	}
	return all
}
