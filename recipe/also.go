package recipe

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
)

const maxAlso = 100 // further recipes

// placeAlso tells each further recipe where in the file it stands, for its errors.
func (r *Recipe) placeAlso() {
	whole := private.Of(r)
	for i := 0; whole.Lines != nil && i < min(len(r.Also), maxAlso); i++ {
		further, at := private.Of(&r.Also[i]), within("also", i)
		further.File, further.Lines = whole.File, map[string]int{"page": whole.Lines[at]}
		for path, line := range whole.Lines {
			if own, ok := strings.CutPrefix(path, at+"."); ok {
				further.Lines[own] = line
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
			c.require(recipefile.IsRelative(further.Page) == recipefile.IsRelative(c.Page), within(within("also", i), "page"), "either all of a recipe's pages are relative to the seed, or none is")
		}
	}
}
