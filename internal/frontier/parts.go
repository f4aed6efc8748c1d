package frontier

import "strings"

// A part is a term that also counts inside longer ones in a URL, as "car" does in "usedcars".
type part struct {
	text, feature string
	pairs         pairSet
}

func newParts(texts []string) []part {
	parts := make([]part, len(texts))
	for i, text := range texts {
		parts[i] = part{text, urlSpace + text, pairsOf(text)}
	}
	return parts
}

// appendParts adds the features of the parts that a term holds.
func appendParts(features []string, t term, parts []part) []string {
	for i := range parts {
		if p := &parts[i]; p.pairs&^t.pairs == 0 && holdsPart(t.stem(), p.text) {
			features = appendNew(features, p.feature)
		}
	}
	return features
}

// pairSet has a bit for each pair of neighbouring bytes in a text. A term that lacks one of a part's
// bits cannot hold it, which spares nearly every search.
type pairSet uint64

func pairsOf(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		set |= 1 << ((text[i-1]*11 + text[i]) % 64)
	}
	return set
}

func holdsPart(term, part string) bool {
	return len(part) >= minPart && len(term) > len(part) && strings.Contains(term, part)
}

// withParts adds the parts that the terms contain.
func withParts(terms, parts []string) []string {
	for _, term := range terms {
		for _, part := range parts {
			if holdsPart(term, part) {
				terms = append(terms, part)
			}
		}
	}
	return terms
}
