// Package recipeinfo answers the questions that a crawl asks of a recipe, and words the errors of a
// recipe that does not fit its site. A caller needs neither, so they are not methods of the recipe.
package recipeinfo

import (
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// All returns the recipe, and then those under its Also.
func All(r *recipe.Recipe) []*recipe.Recipe {
	all := []*recipe.Recipe{r}
	for i := range r.Also {
		all = append(all, &r.Also[i])
	}
	return all
}

// IsLearned reports whether a crawl wrote a top-level key, such as "button".
func IsLearned(r *recipe.Recipe, key string) bool { return recipefile.IsLearned(r.Learned, key) }

// IsRelative reports whether the recipe's page is relative to each seed, so that it serves many sites.
func IsRelative(r *recipe.Recipe) bool { return recipefile.IsRelative(r.Page) }

// IsToken reports whether a value has to be fetched, and so is more than a fixed text.
func IsToken(v recipe.Value) bool { return v.Cookie != "" || v.From != "" || v.After != "" }

// Errorf returns an error about the entry at a path, with its line. If a crawl wrote that entry,
// [MayRelearn] is true of the error.
func Errorf(r *recipe.Recipe, path, format string, args ...any) *recipe.Error {
	err := FinalErrorf(r, path, format, args...)
	private.Of(err).Learned = recipefile.IsLearned(r.Learned, path)
	return err
}

// FinalErrorf is [Errorf] for a fault that learning the entry again would not mend.
func FinalErrorf(r *recipe.Recipe, path, format string, args ...any) *recipe.Error {
	origin := private.Of(r)
	return &recipe.Error{File: origin.File, Line: origin.Line(path), Path: path, Message: fmt.Sprintf(format, args...)}
}

// MayRelearn reports whether an error is about an entry that a crawl wrote, and may write again.
func MayRelearn(err *recipe.Error) bool { return private.Of(err).Learned }
