package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// This file words the checker's findings for a person: the evidence of a proof, and each doubt or assumption.

// evidence counts what a proof rests on, so that it can be told to a person.
type evidence struct {
	answers   int // that were closed by reading them
	totals    int // regions that were closed by their totals
	twoWays   int // regions that were gone through by two different fields
	variants  int // that were shown to add nothing
	longest   int // the rows of the longest answer, if narrower ones have confirmed it
	confirmed int // how many of its records they brought back
	cutBy     []string
}

func (e *evidence) noteCut(by *space.Field) {
	if label := fmt.Sprintf("%q", by.Label); !slices.Contains(e.cutBy, label) {
		e.cutBy = slices.Insert(e.cutBy, 0, label) // an outer cut is judged after its inner ones
	}
}

func (e *evidence) sentences(found int) (all []string) {
	say := func(holds bool, format string, args ...any) {
		if holds {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	say(len(e.cutBy) > 0, "The search was cut by %s into parts that leave no value out.", strings.Join(e.cutBy, " and "))
	say(e.answers > 0, "Every page of %s was read, and %s came in all.", english.Count(e.answers, "answer"), english.Count(found, "record"))
	say(e.totals > 0, "Just as many records were found as the site counts, by %s that it states.", english.Count(e.totals, "exact total"))
	say(e.confirmed > 0, "Narrower searches brought back %s of the %s in the longest answer, and no other, so no cap cut it short.",
		english.Number(e.confirmed), english.Count(e.longest, "record"))
	say(e.twoWays > 0, "A second way through the search, by other fields, leaves no room for a record that is blank in a field that it was cut by.")
	say(e.variants > 0, "Nothing further came from %s that the search offers.", english.Count(e.variants, "other choice"))
	return all
}

// Explain puts a doubt or an assumption into words. It is empty for a loss, which is told as a gap.
func (o Objection) Explain(s *space.Space) string {
	asked := s.Query(o.Region)
	switch o.Reason {
	case Unlisted:
		return "no query lists every record, and the answers give no basis for an estimate"
	case Contradicted:
		return fmt.Sprintf("other queries found records that %s should have listed", asked)
	case Unchecked:
		return fmt.Sprintf("no answer has more than %s, which may be a cap that the site does not mention", english.Count(o.Answer.Rows, "row"))
	case Untried:
		return fmt.Sprintf("%q may show further records, and was not tried", o.Label)
	case MissingVariant:
		return fmt.Sprintf("%q shows further records, and not all of its settings were gone through", o.Label)
	case Endless:
		return fmt.Sprintf("%q was asked with %s: others may have more records", o.Label, english.Count(o.Found, "value"))
	case Withheld:
		return o.Label
	case NoneBlank:
		if s.Box(o.Field.Name) != nil {
			return fmt.Sprintf("Every record can be found by %q with the letters a to z, or with others that the site shows.", o.Label)
		}
		return fmt.Sprintf("Every record has a value for %q that the form can ask for.", o.Label)
	case NoneTwiceBlank:
		return "Some records lack a value in one of the fields that the search was cut by, but none lacks it in two."
	case NoneBeyond:
		return fmt.Sprintf("No record lies beyond the dates that %q was asked for, where the records had run out or the site took no more.", o.Label)
	case NotCapped:
		return fmt.Sprintf("The longest answer, of %s, was not cut short by a cap. Too few narrower searches could check that.", english.Count(o.Answer.Rows, "row"))
	case SilenceIsEmpty:
		return "A page that lists no records, and does not say why, means that nothing matches."
	case TotalIsGuess:
		return "The site only guesses its totals, so an answer that falls short of one lacks nothing."
	case AddsNothing:
		return fmt.Sprintf("%q shows no further records. It showed none where it could be tried.", o.Label)
	case OthersAddNothing:
		return fmt.Sprintf("The other choices beside %q show no further records. The few that were tried showed none.", o.Label)
	case NotFollowed:
		return fmt.Sprintf("%q shows no further records. It was not followed, since it needs a script, is forbidden, or may act on the site.", o.Label)
	case MatchesAll:
		return fmt.Sprintf("%s matches every record.", asked)
	case Sampled:
		return "No query lists every record, so the search went by words. The records that no word found are as few as the repeats in its last answers suggest."
	}
	return ""
}
