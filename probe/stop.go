package probe

import "cmp"

var explanations = map[Stop]string{
	"":          "cut short",
	Complete:    "all of the form's records were found",
	Exhausted:   "no query was left that would pay",
	Covered:     "the target coverage was reached",
	BudgetSpent: "the budget was spent",
	Blocked:     "the site blocked the crawl",
	Forbidden:   "its answers may not be fetched",
	Failing:     "the site answers only with errors",
	NoValue:     "a required field has no value",
	Static:      "its answer never changes",
	Duplicate:   "another form has given its records",
}

// Explain gives the reason in words for a person, such as "the budget was spent". They may change.
func (s Stop) Explain() string { return cmp.Or(explanations[s], string(s)) }
