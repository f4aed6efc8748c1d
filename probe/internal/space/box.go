package space

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Nonsense is a word that no record has.
const Nonsense = words.Nonsense

// Wildcards are the signs that boxes take for "anything".
const Wildcards = "%*"

// Letters are those that a cut by prefixes must go through, by how many names begin with each.
const Letters = "smbchdpaglrtfkwjenvoiuzyqx"

// Box is a dimension that takes text.
type Box struct {
	Field
	Preset    string // what the page has typed into it
	Help      string // what the page says beside it
	MinLength int
	Column    Column

	// What its label suggests. That only decides what is tried first.
	ForNames   bool // so it may match the start of one
	SaysPrefix bool // its help says as much
	ForPeople  bool // so no name begins with a digit
	ForCodes   bool // so no word will satisfy it
	ForAnyText bool // so it searches more than one column

	// Stated is the length of the prefixes that a recipe asks for, or 0.
	Stated int
}

// Pattern is how a box takes the start of a name.
type Pattern struct{ Before, After string }

// Prefixes narrows a box to the names that begin with any of some stems. Most boxes take only one.
type Prefixes struct {
	Box     *Box
	Pattern Pattern
	Stems   []string
}

// Name is the box's.
func (p Prefixes) Name() string { return p.Box.Name }

func (p Prefixes) holds(b Bound) bool {
	other, ok := b.(Prefixes)
	isOutside := func(theirs string) bool {
		return !slices.ContainsFunc(p.Stems, func(ours string) bool { return strings.HasPrefix(theirs, ours) })
	}
	return ok && other.Pattern == p.Pattern && !slices.ContainsFunc(other.Stems, isOutside)
}

// write joins several stems as a filter of RFC 4515 does: "(|(name=a*)(name=b*))".
func (p Prefixes) write(q Query) {
	text := p.Pattern.Before + p.Stems[0] + p.Pattern.After
	if len(p.Stems) > 1 {
		before := "(" + strings.TrimPrefix(p.Pattern.Before, "(")
		text = "(|" + before + strings.Join(p.Stems, "*)"+before) + "*))"
	}
	q[p.Box.Name] = []string{text}
}

// Words narrows a box to the records that match a text, and that have none of some other words.
type Words struct {
	Box     *Box
	Text    string
	Not     string // what is written before a word to rule it out
	All     string // what is written for every record where there is no Text, if "not" cannot stand first
	Without []string
}

// Name is the box's.
func (w Words) Name() string { return w.Box.Name }

func (w Words) holds(b Bound) bool {
	other, ok := b.(Words)
	if !ok || w.Text != "" && w.Text != other.Text {
		return false
	}
	return !slices.ContainsFunc(w.Without, func(word string) bool { return !slices.Contains(other.Without, word) })
}

func (w Words) write(q Query) {
	var text strings.Builder
	text.WriteString(cmp.Or(w.Text, w.All))
	for _, word := range w.Without {
		text.WriteString(" " + w.Not + word)
	}
	q[w.Box.Name] = []string{strings.TrimSpace(text.String())}
}
