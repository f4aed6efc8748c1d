package matcher

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// label is a name cut down to the words that say what it names, so that "Please choose a make",
// "ddlMake" and "Makes" are alike.
type label struct {
	terms  []term
	joined string         // the words run together, as in "zipcode"
	end    formmodel.Role // the end of a range that it speaks of, if any
}

type term struct{ word, stem string }

const (
	maxLabelBytes  = 200  // the rest of a longer label is prose
	typoLikeness   = 0.85 // of two words that are a slip apart
	vagueWeight    = 0.3  // of a vague word, where others have 1
	otherHeadShare = 0.95 // "Model year" is more a year than a model
)

var (
	// Labels that share only a vague word, as "Promo code" and "Zip code" do, are not alike.
	vague = stems(lang.VagueLabel)
)

func stems(list *lang.Concept) map[string]bool {
	set := map[string]bool{}
	for _, word := range list.Entries() {
		set[words.Stem(word)] = true
	}
	return set
}

func parseLabel(text string) label {
	all := words.Split(words.Fold(spaceOut(text[:min(len(text), maxLabelBytes)])))
	var l label
	var kept []string
	for _, word := range all {
		switch {
		case lang.LowEnd.Has(word):
			l.end = formmodel.RoleRangeLow
		case lang.HighEnd.Has(word):
			l.end = formmodel.RoleRangeHigh
		case !lang.LabelFiller.Has(word) && !lang.StopWord.HasSpelling(word) && hasLetter(word):
			kept = append(kept, word)
		}
	}
	if kept == nil { // a journey's "From" is the name itself
		kept, l.end = all, formmodel.RoleNone
	}
	for _, word := range kept {
		l.terms = append(l.terms, term{word, words.Stem(word)})
	}
	l.joined = strings.Join(kept, "")
	return l
}

// spaceOut parts the words of an identifier: "maxZIPCode2" becomes "max ZIP Code 2".
func spaceOut(text string) string {
	var out strings.Builder
	chars := []rune(text)
	for i, r := range chars {
		if i > 0 {
			before, rest := chars[i-1], chars[i+1:]
			opensWord := len(rest) > 1 && unicode.IsLower(rest[0]) && unicode.IsLower(rest[1])
			if unicode.IsUpper(r) && (unicode.IsLower(before) || opensWord) || unicode.IsDigit(r) != unicode.IsDigit(before) {
				out.WriteByte(' ')
			}
		}
		out.WriteRune(r)
	}
	return out.String()
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// key is the same for labels that have the same stems.
func (l label) key() string {
	list := make([]string, len(l.terms))
	for i, t := range l.terms {
		list[i] = t.stem
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

// likeness is from 0, for labels with nothing in common, to 1. Word order hardly counts.
func (l label) likeness(other label) float64 {
	if l.joined == "" || other.joined == "" || l.end != "" && other.end != "" && l.end != other.end {
		return 0
	}
	if l.joined == other.joined {
		return 1
	}
	score := (l.shareIn(other) + other.shareIn(l)) / 2
	if score < 1 && l.head().likeness(other.head()) == 0 {
		score *= otherHeadShare
	}
	return score
}

func (l label) head() term { return l.terms[len(l.terms)-1] }

// shareIn is how much of l is found in other.
func (l label) shareIn(other label) float64 {
	var found, total float64
	telling := false
	for _, t := range l.terms {
		var best float64
		for _, u := range other.terms {
			best = max(best, t.likeness(u))
		}
		weight := vagueWeight
		if !vague[t.stem] {
			weight, telling = 1, telling || best > 0
		}
		found, total = found+best*weight, total+weight
	}
	if !telling && found < total {
		return 0
	}
	return found / total
}

func (t term) likeness(u term) float64 {
	switch {
	case t.stem == u.stem:
		return 1
	case isSlip(t.word, u.word):
		return typoLikeness
	}
	return 0
}

// isSlip reports whether one word is the other mistyped. Short words get little room, since
// "motel" is no model.
func isSlip(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a) < 4 || len(a)-len(b) > 2 || a[0] != b[0] || lang.Lookalike.Has(a) && lang.Lookalike.Has(b) {
		return false
	}
	switch levenshtein.ComputeDistance(a, b) {
	case 1:
		return len(a) >= 6 || len(a) == 5 && len(b) == 4
	case 2:
		return len(a) >= 11 || isSwap(a, b)
	}
	return false
}

// isSwap reports whether two different words differ only in the order of two neighbouring letters.
func isSwap(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
