package proof

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A region that was cut is closed if its parts leave no value out, and each of them is closed. A record that
// has no value in the dimension is in no part, so every cut leaves that doubt until something rules it out.

// cuts judges a region by all the ways through it. A record that is blank in one field escapes the
// cuts by that field, but not a cut by another. So only the fields that every way relies on stay blank.
func (c *regionChecker) cuts(here Objection, inside []*ledger.Observation) standing {
	var ways []standing
	for _, cut := range here.Node.Cuts {
		ways = append(ways, c.cut(here, cut, inside))
	}
	slices.SortStableFunc(ways, func(a, b standing) int { return cmp.Compare(b.word(), a.word()) })
	s, reliedOn := ways[0], len(ways[0].blank)
	// If one way has found all that the others did, then no record was seen to lack its fields, not even
	// among those that lack another.
	oneHasAll := slices.ContainsFunc(ways, func(way standing) bool { return way.word() >= Estimated && len(way.strays) == 0 })
	for _, other := range ways[1:] {
		if other.word() < Estimated || len(s.blank) == 0 {
			break
		}
		s.blank = slices.DeleteFunc(s.blank, func(f *space.Field) bool { return !slices.Contains(other.blank, f) })
		s.objections = append(s.objections, other.objections...)
		s.addStrays(other.strays)
	}
	seenBlank := 0
	for _, n := range s.strays {
		seenBlank += n
	}
	switch {
	case len(s.blank) > 0 || reliedOn == 0: // no second way has ruled anything out
	case seenBlank > 0 && !oneHasAll: // where some records lack one field and some another, others may lack both
		s.objections = append(s.objections, here.assuming(NoneTwiceBlank, seenBlank))
	default:
		c.evidence.twoWays++
	}
	return s
}

// cut judges one way through a region.
func (c *regionChecker) cut(here Objection, cut *Cut, inside []*ledger.Observation) standing {
	here.Field, here.Label = cut.By, cut.By.Label
	parts, s := c.coverage(here, cut)
	var inParts ledger.Set
	isSorted := false
	for _, part := range parts {
		if part.Passed != nil {
			isSorted = true
			if hasUnshown(part.Region, inside) {
				s.objections = append(s.objections, here.because(Contradicted))
			}
			continue
		}
		itsOwn := within(part.Region, inside)
		for _, o := range itsOwn {
			inParts.Add(o.Records)
		}
		s.add(c.region(part, itsOwn))
	}
	if isSorted {
		s.addBlank(cut.By) // that the order holds to the end is no surer than that every record has a value
		for _, o := range inside {
			if o.Region.Without(cut.By.Name).Equals(here.Region.Without(cut.By.Name)) {
				inParts.Add(o.Records)
			}
		}
	}
	switch strays := here.Found - inParts.Len(); {
	case strays == 0 || s.word() < Estimated:
	case slices.Contains(s.blank, cut.By):
		s.addStrays(map[*space.Field]int{cut.By: strays})
	default:
		s.objections = append(s.objections, here.because(Contradicted))
	}
	c.evidence.noteCut(cut.By)
	return s
}

// hasUnshown reports whether a region has a record that no wider answer listed, though one is said to have passed it.
func hasUnshown(passed space.Region, observations []*ledger.Observation) bool {
	inside := within(passed, observations)
	if len(inside) == 0 {
		return false
	}
	var shown ledger.Set
	for _, o := range observations {
		if !slices.Contains(inside, o) {
			shown.Add(o.Records)
		}
	}
	return slices.ContainsFunc(inside, func(o *ledger.Observation) bool { return shown.Lacks(o.Records) > 0 })
}

func (s *standing) add(part standing) {
	s.objections = append(s.objections, part.objections...)
	s.skipped += part.skipped
	s.addStrays(part.strays)
	for _, field := range part.blank {
		s.addBlank(field)
	}
}

func (s *standing) addStrays(strays map[*space.Field]int) {
	for field, n := range strays {
		if s.strays == nil {
			s.strays = map[*space.Field]int{}
		}
		s.strays[field] += n
	}
}

func (s *standing) addBlank(field *space.Field) {
	if !slices.Contains(s.blank, field) {
		s.blank = append(s.blank, field)
	}
}

// coverage checks that the parts of a cut leave no value out. It returns those that have to be closed.
func (c *regionChecker) coverage(here Objection, cut *Cut) (parts []*Node, s standing) {
	name, whole := cut.By.Name, here.Region
	for _, part := range cut.Parts {
		// A part that is narrowed in some other dimension too does not stand for its values in this one.
		if part.Region.Bound(name) != nil && part.Region.Without(name).Equals(whole.Without(name)) {
			parts = append(parts, part)
		}
	}
	isComplete := false
	if len(parts) > 0 {
		switch bound := parts[0].Region.Bound(name).(type) {
		case space.Window:
			return c.windows(here, bound.Range, parts)
		case space.Choice:
			isComplete = hasEveryOption(bound.List, parts)
		case space.Prefixes:
			isComplete = hasEveryLetter(whole, name, parts)
		case space.Words:
			isComplete = rulesOutInTurn(name, parts)
		}
	}
	if !isComplete {
		s = objecting(here.because(NotAsked))
	}
	// A record may have no option, or one that the list has dropped, and a name may begin with any sign.
	s.addBlank(cut.By)
	return parts, s
}

func hasEveryOption(list *space.List, parts []*Node) bool {
	asked := map[int]bool{}
	for _, part := range parts {
		if choice, ok := part.Region.Bound(list.Name).(space.Choice); ok {
			asked[choice.Index] = true
		}
	}
	return len(asked) == list.Len
}

// hasEveryLetter reports whether the parts go on from the whole's stem in every way. Where the site
// wants two letters or more, that is every pair or triple.
func hasEveryLetter(whole space.Region, name string, parts []*Node) bool {
	stem := ""
	if prefixes, ok := whole.Bound(name).(space.Prefixes); ok {
		stem = prefixes.Stems[0]
	}
	endings := map[int]map[string]bool{} // by length
	for _, part := range parts {
		prefixes, _ := part.Region.Bound(name).(space.Prefixes)
		for _, longer := range prefixes.Stems {
			if ending, ok := strings.CutPrefix(longer, stem); ok && strings.Trim(ending, space.Letters) == "" {
				if endings[len(ending)] == nil {
					endings[len(ending)] = map[string]bool{}
				}
				endings[len(ending)][ending] = true
			}
		}
	}
	for length, asked := range endings {
		if length > 0 && float64(len(asked)) == math.Pow(float64(len(space.Letters)), float64(length)) {
			return true
		}
	}
	return false
}

// rulesOutInTurn reports whether each part is a word without those before it, and the last is the rest:
// "oak", "elm -oak", "-oak -elm".
func rulesOutInTurn(name string, parts []*Node) bool {
	var asked []string
	for _, part := range parts {
		words, ok := part.Region.Bound(name).(space.Words)
		if !ok || !slices.Equal(words.Without, asked) {
			return false
		}
		if words.Text == "" {
			return true
		}
		asked = append(asked, words.Text)
	}
	return false
}
