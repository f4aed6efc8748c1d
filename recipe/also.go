package recipe

import (
	"strings"
)

const maxAlso = 100 // further recipes

// All returns the recipe, and then those under Also.
func (r *Recipe) All() []*Recipe {
	all := []*Recipe{r}
	for i := range r.Also {
		all = append(all, &r.Also[i])
	}
	return all
}

// placeAlso tells each further recipe where in the file it stands, for its errors.
func (r *Recipe) placeAlso() {
	for i := 0; r.lines != nil && i < min(len(r.Also), maxAlso); i++ {
		further, at := &r.Also[i], within("also", i)
		further.file, further.lines = r.file, map[string]int{"page": r.lines[at]}
		for path, line := range r.lines {
			if own, ok := strings.CutPrefix(path, at+"."); ok {
				further.lines[own] = line
			}
		}
	}
}

const nestedAlso = "only the first recipe may have further ones: list them all there"

func (c *checker) also() {
	c.require(len(c.Also) <= maxAlso, "also", "it has more than %d recipes", maxAlso)
	for i := range c.Also {
		if further := &c.Also[i]; len(further.Also) > 0 {
			c.require(false, within(within("also", i), "also"), nestedAlso)
		} else if err := further.Validate(); err != nil {
			c.errs = append(c.errs, err)
		} else {
			c.require(further.IsRelative() == c.IsRelative(), within(within("also", i), "page"), "either all of a recipe's pages are relative to the seed, or none is")
		}
	}
}
