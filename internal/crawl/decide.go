package crawl

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// decision is what is to become of a form.
type decision struct {
	suits    bool   // it is a search that the job is after, even if it cannot be asked
	fallback bool   // it is asked if its site turns out to have none that suits
	skipped  string // why it is not asked now; empty if it is
	state    store.State
}

// decide is the one rule for a form, whether it has just been found or comes from the store.
// refusal is the safety rules' objection, and obstacle the job's own, if they have any.
func decide(form store.Form, refusal string, obstacle error, locating bool) decision {
	switch {
	case refusal != "" && form.Match.Relevant && mayBeSearch(form):
		return decision{skipped: refusal, state: store.Unsure}
	case refusal != "":
		return decision{skipped: refusal}
	case !form.Match.Relevant:
		return decision{
			fallback: obstacle == nil && (isKeywordBox(form.Model) || hasOnlyAttributes(form)),
			skipped:  fmt.Sprintf("it does not suit the table (relevance %.2f is under its threshold)", form.Match.Relevance),
		}
	case obstacle == nil || locating:
		return decision{suits: true}
	case errors.Is(obstacle, client.ErrScope): // the scope narrows what the job claims
		return decision{suits: true, skipped: obstacle.Error()}
	}
	return decision{suits: true, skipped: obstacle.Error(), state: store.Withheld}
}

// mayBeSearch reports whether a form that the safety rules refuse shows no sign of acting: they would
// pass it if its kind were certain, or it has no address because a script sends it.
func mayBeSearch(form store.Form) bool {
	if form.Class.Kind != formmodel.Search {
		return false
	}
	_, noAddress := weburl.Resolve(form.Model.Page, form.Model.Action)
	return noAddress != nil || form.Model.Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 1}) == ""
}

// refusalOf is the safety rules' objection to a form, or empty. A form that only chooses what to search,
// such as a term or a register, is no search itself, and has passed rules of its own.
func refusalOf(form store.Form) string {
	if _, isFirstStep := formops.SoleChoice(form.Model); isFirstStep {
		return ""
	}
	return form.Model.Refusal(form.Class)
}

// isKeywordBox reports whether a form has too few filters to show what it is about.
func isKeywordBox(model *formmodel.Form) bool {
	boxes, filters := 0, 0
	for _, field := range model.Fields {
		switch field.Role {
		case formmodel.RoleKeyword:
			boxes++
		case formmodel.RoleFilter, formmodel.RoleRangeLow, formmodel.RoleRangeHigh, formmodel.RoleDate:
			filters++
		}
	}
	return boxes > 0 && filters <= 1
}

// hasOnlyAttributes reports whether a form has several fields to fill, and the table knows them all.
func hasOnlyAttributes(form store.Form) bool {
	return len(form.Match.Attributes) > 1 && !slices.ContainsFunc(form.Model.Fields, func(f *formmodel.Field) bool {
		narrows := f.Type != "hidden" && f.Role != formmodel.RoleSort && f.Role != formmodel.RolePageSize
		return narrows && form.Match.Attributes[f.Name] == ""
	})
}

func visibleFields(form *formmodel.Form) []*formmodel.Field {
	return slices.DeleteFunc(slices.Clone(form.Fields), func(f *formmodel.Field) bool { return f.Type == "hidden" })
}
