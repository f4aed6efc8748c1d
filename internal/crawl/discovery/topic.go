package discovery

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// Topic is a job's topic as rankers take it: each of its words, and each of its table's attributes
// with the aliases and values. The table may be nil.
func Topic(words string, table *matcher.Table) [][]string {
	var topic [][]string
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		topic = append(topic, []string{word})
	}
	if table == nil {
		return topic
	}
	for _, attribute := range table.Attributes() {
		if attribute.Learned {
			continue
		}
		var values []string
		for _, value := range attribute.Values {
			if !value.Learned {
				values = append(values, value.Text)
			}
		}
		slices.Sort(values) // learning changes their order
		topic = append(topic, slices.Concat([]string{attribute.Name}, attribute.Aliases, values))
	}
	return topic
}
