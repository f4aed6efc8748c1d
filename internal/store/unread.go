package store

import (
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A job's word is about the site, so a search that gave no records of its own must be accounted for.
// Most are side forms: a box for a record's number, or the search of the site's news. But one may be the
// main search, which was not understood, while a side form was proven. So such a form is compared with
// the one that gave most. If that is plainly the main search, it is an assumption that the other hides
// nothing more. If not, the other is a gap.

// leastOfMainSearch is the fewest records that show a form to be a site's main search. A side form may well
// list a few things, such as the site's departments.
const leastOfMainSearch = 10

// IsSideSearch reports whether a form has run out of queries with only a handful of records and no sign of
// more, beside one that gave a hundred times as many. It is then accounted for like one that gave none.
func IsSideSearch(form, best probe.Report) bool {
	const mainOverSideSearch = 100
	isHandful := form.Records < leastOfMainSearch && form.Records*mainOverSideSearch <= best.Records
	return isHandful && form.Completeness == probe.Unknown && len(form.Gaps) == 0
}

// MayBeMainSearch reports whether a form without records of its own may matter more than best, which gave most.
func MayBeMainSearch(form, best Form) bool {
	if form.State == JumpMenu {
		return false
	}
	if best.Report.Records < leastOfMainSearch {
		return true
	}
	// A longer form that is sent to the same place is the advanced view of the same search.
	return form.Model.Action != best.Model.Action && criteria(form.Model) > criteria(best.Model)
}

// criteria counts the fields by which a form selects records.
func criteria(model *formmodel.Form) (n int) {
	for _, field := range model.Fields {
		if field.Type != "hidden" && field.Role != formmodel.RoleSort && field.Role != formmodel.RolePageSize {
			n++
		}
	}
	return n
}

// asksLessThan reports whether a form can send nothing that another cannot: it goes to the same place, and
// has only boxes that the other has too. A hidden field or a choice might select another register.
func asksLessThan(form, other *formmodel.Form) bool {
	if form.Action != other.Action || len(form.Before)+len(other.Before) > 0 {
		return false
	}
	for _, field := range form.Fields {
		isBox := field.Type != "hidden" && len(field.Options) == 0
		if twin := other.Field(field.Name); !isBox || twin == nil || twin.Type == "hidden" {
			return false
		}
	}
	// The other's hidden fields might select one too.
	return !slices.ContainsFunc(other.Fields, func(field *formmodel.Field) bool { return field.Type == "hidden" })
}

// Outline is a form with only what [Assess] needs, since the options and curves of all a job's forms could
// fill the memory.
func Outline(form *Form) Form {
	bare := *form
	bare.Report.Curve, bare.Report.Best, bare.Report.Recipe = nil, nil, nil
	bare.Model = &formmodel.Form{Page: form.Model.Page, Action: form.Model.Action, Method: form.Model.Method, Before: form.Model.Before}
	for _, field := range form.Model.Fields {
		options := slices.Clone(field.Options[:min(len(field.Options), 1)])
		bare.Model.Fields = append(bare.Model.Fields, &formmodel.Field{Name: field.Name, Type: field.Type, Role: field.Role, Options: options})
	}
	return bare
}

// accountFor lowers the standing for a search that gave no records of its own, and is not known to have
// none. best is the form that gave most, or nil if none gave any.
func (s *Standing) accountFor(form Form, best *Form) {
	if form.State == UnreadList {
		s.accountForList(form)
		return
	}
	what := nameOf(form) + ", which"
	switch {
	case form.Skipped != "":
		what += " was not sent (" + form.Skipped + ")"
	case form.State == JumpMenu:
		what += " lists only what its page shows anyway"
	case form.Report.Stop == probe.Forbidden:
		what += " is forbidden by robots.txt or the scope"
	case form.Report.Stop == probe.Static:
		what += " gave the same answer to every query"
	case form.Report.Records > 0:
		what += " gave only " + english.Count(form.Report.Records, "record")
	default:
		what += " gave no record"
	}
	switch {
	case best != nil && asksLessThan(form.Model, best.Model):
		// It is a copy, and as complete as its original.
	case form.State == Withheld:
		s.addGap(probe.Gap{Cause: probe.GapNotAsked, Detail: what})
	case best == nil:
		s.lower(probe.Unknown)
	case MayBeMainSearch(form, *best):
		s.addGap(probe.Gap{Cause: probe.GapNotAsked, Detail: what + ", may be the site's main search"})
	default:
		s.lower(probe.Estimated)
		s.Assumptions = withNew(s.Assumptions, []string{"No further record is behind " + what + "."})
	}
}

// accountForList lowers the standing for a list that was seen and not read. One that counts its rows or has
// parts is plainly a register. Any other may be a table of fees.
func (s *Standing) accountForList(list Form) {
	if list.Stated > 0 || len(list.Model.Fields) > 0 {
		s.addGap(probe.Gap{Cause: probe.GapNotAsked, Detail: nameOf(list) + " was not read: to read it, give a recipe with that page"})
		return
	}
	s.lower(probe.Estimated)
	s.Assumptions = withNew(s.Assumptions, []string{"No record of the register is only in " + nameOf(list) + ", which was not read."})
}

func nameOf(form Form) string {
	if form.IsList {
		return "the list on " + form.Model.Page
	}
	return fmt.Sprintf("the search %s %s on %s", form.Model.Method, form.Model.Action, form.Model.Page)
}

func (s *Standing) addGap(gap probe.Gap) {
	s.lower(probe.Incomplete)
	s.Gaps, s.Estimate = append(s.Gaps, gap), probe.Estimate{} // nothing shows how much it hides
}
