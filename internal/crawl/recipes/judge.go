package recipes

import (
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// StatesRows reports whether a recipe's selectors for rows are to be used. Learned ones are only
// compared with what the judge finds, since one that still picks some rows would lose the rest unseen.
func StatesRows(r *recipe.Recipe) bool {
	own := r.Records
	return own.Rows != "" && (!r.IsLearned("records") || own.Link+own.Title+own.Next != "")
}

// Judge returns base as the recipe would have it read answers.
func Judge(r *recipe.Recipe, base response.Judge) response.Judge {
	stated := *r
	if !StatesRows(r) {
		stated.Records.Rows = ""
	}
	return stated.Judge(base)
}
