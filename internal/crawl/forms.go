package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// A job keeps every form that it notes, so a site has room for only so many.
const (
	maxSiteForms    = 200     // of other kinds than search: shops give every page one of its own
	maxSiteSearches = 1000    // forms in all, past which searches are left too
	largeForm       = 1000    // fields and options
	maxLargeForms   = 300_000 // the fields and options of all of a site's large forms
)

// unseenForms parses a page's forms, unless the site has shown them all before.
func (v *visit) unseenForms(ctx context.Context, resp *fetch.Response, forms []scan.Form) []*formmodel.Form {
	if !v.shown.add(resp.URL, forms) {
		return nil
	}
	return v.parseForms(ctx, resp)
}

// newForms notes the forms that are new, with mark before their IDs, and returns those to ask.
func (v *visit) newForms(ctx context.Context, models []*formmodel.Form, mark string, depth int) ([]*harvest, error) {
	var found []*harvest
	var noRoom error
	for _, model := range models {
		id := mark + formID(model)
		if v.forms[id] {
			continue
		}
		class, err := v.classify(ctx, model)
		if err != nil {
			return nil, err
		}
		if len(v.forms) >= maxSiteForms && class.Kind != formmodel.Search {
			continue
		}
		if err := v.makeRoom(model); err != nil {
			noRoom = cmp.Or(noRoom, fmt.Errorf("form %d was left: %w", model.Index, err))
			continue
		}
		v.forms[id] = true
		h := &harvest{visit: v, depth: depth, form: store.Form{
			ID: id, Site: v.site.Name(), Model: model, Class: class, Match: v.Table.Match(model),
		}}
		ask, err := v.weigh(ctx, h)
		if err != nil {
			return nil, err
		}
		if ask {
			found = append(found, h)
		}
	}
	if noRoom != nil {
		v.problem(ctx, models[0].Page, noRoom)
	}
	return found, nil
}

// makeRoom counts a new form against the site's limits.
func (v *visit) makeRoom(model *formmodel.Form) error {
	size := len(model.Fields)
	for _, field := range model.Fields {
		size += len(field.Options)
	}
	switch {
	case len(v.forms) >= maxSiteSearches:
		return fmt.Errorf("the site is over the limit of %d forms", maxSiteSearches)
	case size < largeForm:
	case v.largeForms+size > maxLargeForms:
		return fmt.Errorf("the site's large forms are over the limit of %d fields and options", maxLargeForms)
	default:
		v.largeForms += size
	}
	return nil
}

func (v *visit) classify(ctx context.Context, model *formmodel.Form) (formmodel.Class, error) {
	class, err := v.Classify(ctx, model)
	if err != nil {
		return class, fmt.Errorf("classify form %d of %s: %w", model.Index, model.Page, err)
	}
	return class, nil
}

// parseForms returns a page's forms, each narrowed to its search if it wraps the whole page.
func (v *visit) parseForms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	defer v.trees.enter(ctx, resp.Body)()
	models, err := formmodel.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		v.problem(ctx, resp.URL, err)
	}
	for i, model := range models {
		models[i] = model.Focus()
	}
	return models
}

// formID goes by where a form is sent, so that one that several sites show is one form.
func formID(model *formmodel.Form) string {
	sum := sha256.Sum256([]byte(weburl.Site(model.Action) + "\x00" + model.Key()))
	return hex.EncodeToString(sum[:6])
}

// claim reports whether this site is the first of the job to show a form.
func (v *visit) claim(ctx context.Context, id string) (bool, error) {
	if shared, ok := v.site.(store.SharedSite); ok {
		return shared.ClaimForm(ctx, id)
	}
	_, taken := v.formIDs.LoadOrStore(id, true)
	return !taken, nil
}

// weigh notes a new form, with the reason if it is skipped, and reports whether to ask it now.
func (v *visit) weigh(ctx context.Context, h *harvest) (ask bool, err error) {
	form := &h.form
	if ours, err := v.claim(ctx, form.ID); !ours {
		return false, err
	}
	refusal, obstacle := form.Model.Refusal(form.Class), v.obstacle(form.Model)
	suits := refusal == "" && form.Match.Relevant
	form.Skipped = cmp.Or(refusal, obstacle)
	if refusal == "" && !suits {
		form.Skipped = fmt.Sprintf("it does not suit the table (relevance %.2f is under its threshold)", form.Match.Relevance)
		if obstacle == "" && (isKeywordBox(form.Model) || hasOnlyAttributes(form)) {
			v.spare = append(v.spare, h)
		}
	}
	if suits && v.Locating {
		form.Skipped = ""
	}
	v.log.InfoContext(ctx, "form found", "form", form.ID, "page", weburl.Redact(form.Model.Page), "kind", form.Class.Kind, "skipped", form.Skipped)
	v.step.Forms = append(v.step.Forms, *form)
	if !suits {
		return false, nil
	}
	v.suited++
	return form.Skipped == "" && !v.Locating, v.values.Learn(ctx, matcher.Lesson{Form: form.Model})
}

// obstacle is why this job cannot submit a form, or empty.
func (v *visit) obstacle(model *formmodel.Form) string {
	if err := v.mayAsk(model.Action); err != nil {
		return fmt.Sprintf("it is sent to %s: %v", model.Action, err)
	}
	if model.Method != http.MethodGet && !v.AllowPOST {
		return errPOST.Error()
	}
	return ""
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
func hasOnlyAttributes(form *store.Form) bool {
	return len(form.Match.Attributes) > 1 && !slices.ContainsFunc(form.Model.Fields, func(f *formmodel.Field) bool {
		return f.Type != "hidden" && f.Role != formmodel.RoleSort && f.Role != formmodel.RolePageSize && form.Match.Attributes[f.Name] == ""
	})
}

// harvestSpare asks the forms that are too small to show their topic, on a site that the caller
// chose, if it has none that suits the table better.
func (v *visit) harvestSpare(ctx context.Context) error {
	if v.suited > 0 || v.Locating || !v.SeedSites[v.site.Name()] {
		return nil
	}
	for _, h := range v.spare {
		h.form.Skipped = ""
		if err := h.run(ctx); err != nil {
			return err
		}
	}
	return nil
}
