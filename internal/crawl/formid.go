package crawl

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// idOf tells apart the work of two recipes on one form, where the later one makes other choices on its way
// there or asks for another part.
func (f *siteForms) idOf(model *formmodel.Form) string {
	id := f.inRegister(formID(model))
	if f.visit.turns.place == 0 {
		return id
	}
	r := f.visit.recipe()
	own := recipe.Recipe{Before: r.Before}
	if !recipeinfo.IsLearned(r, "fixed") {
		own.Fixed = r.Fixed
	}
	if !recipeinfo.IsLearned(r, "each") {
		own.Each = r.Each
	}
	if len(own.Before)+len(own.Fixed)+len(own.Each) == 0 {
		return id
	}
	text, _ := json.Marshal(own) // plain data always encodes
	return fmt.Sprintf("%s-%.3x", id, sha256.Sum256(text))
}

// inRegister tells a form from the same one at another seed of a fleet.
func (f *siteForms) inRegister(id string) string {
	if f.visit.run.plan.Register == "" {
		return id
	}
	return fmt.Sprintf("%s-%.4x", id, sha256.Sum256([]byte(f.visit.run.plan.Register)))
}

// formID goes by where a form is sent, so that one that several sites show is one form. Behind each
// choice of a first form, it is another.
func formID(model *formmodel.Form) string {
	parts := []string{weburl.Site(model.Action), model.Key()}
	for _, step := range model.Before {
		if isChoice(step) {
			parts = append(parts, step.Form+url.Values(step.Values).Encode())
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
