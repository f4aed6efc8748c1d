package crawl

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// maxSiteForms bounds a site that gives every page a form of its own, as shops do.
const maxSiteForms = 200

// newForms notes the forms of a page that the site has not shown before, and returns those to ask.
func (v *visit) newForms(ctx context.Context, resp *fetch.Response, digests []uint64) ([]*harvest, error) {
	unseen := false
	for _, digest := range digests {
		unseen = unseen || !v.digests[digest]
		v.digests[digest] = true
	}
	if !unseen {
		return nil, nil
	}
	var found []*harvest
	for _, model := range v.parseForms(ctx, resp) {
		id := v.formID(model)
		if v.forms[id] {
			continue
		}
		class, err := v.Classify(ctx, model)
		if err != nil {
			return nil, fmt.Errorf("classify form %d of %s: %w", model.Index, model.Page, err)
		}
		if len(v.forms) >= maxSiteForms && class.Kind != formmodel.Search {
			continue
		}
		v.forms[id] = true
		h := &harvest{visit: v, form: store.Form{
			ID: id, Site: v.site.Name(), Model: model, Class: class, Match: v.Table.Match(model),
		}}
		if err := v.weigh(ctx, h); err != nil {
			return nil, err
		}
		v.step.Forms = append(v.step.Forms, h.form)
		if h.form.Skipped == "" {
			found = append(found, h)
		}
	}
	return found, nil
}

// parseForms returns a page's forms, each narrowed to its search if it wraps the whole page.
func (v *visit) parseForms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	models, err := formmodel.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		v.problem(ctx, resp.URL, err)
	}
	for i, model := range models {
		models[i] = model.Focus()
	}
	return models
}

func (v *visit) formID(model *formmodel.Form) string {
	sum := sha256.Sum256([]byte(v.site.Name() + "\x00" + model.Key()))
	return hex.EncodeToString(sum[:6])
}

// weigh decides whether a new form is asked, and says why if it is not.
func (v *visit) weigh(ctx context.Context, h *harvest) error {
	form := &h.form
	form.Skipped = v.obstacle(form)
	if form.Skipped == "" && !form.Match.Relevant {
		form.Skipped = fmt.Sprintf("it does not suit the table (relevance %.2f)", form.Match.Relevance)
		if isKeywordBox(form.Model) {
			v.spare = append(v.spare, h)
		}
	}
	v.log.InfoContext(ctx, "form found", "form", form.ID, "page", form.Model.Page, "kind", form.Class.Kind, "skipped", form.Skipped)
	if form.Skipped != "" {
		return nil
	}
	v.suited++
	return v.values.Learn(ctx, matcher.Lesson{Form: form.Model})
}

// obstacle is why a form must not be submitted, or empty.
func (v *visit) obstacle(form *store.Form) string {
	if refusal := form.Model.Refusal(form.Class); refusal != "" {
		return refusal
	}
	if err := v.mayAsk(form.Model.Action); err != nil {
		return fmt.Sprintf("it is sent to %s: %v", form.Model.Action, err)
	}
	if form.Model.Method != http.MethodGet && !v.AllowPOST {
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

// harvestSpare asks the plain keyword boxes of a site that the caller chose, if it has no form
// that suits the table better.
func (v *visit) harvestSpare(ctx context.Context) error {
	if v.suited > 0 || !v.SeedSites[v.site.Name()] {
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
