package probenotes

import "cmp"

var explanations = map[string]string{
	"":          "cut short",
	"complete":  "all of the form's records were found",
	"exhausted": "no query was left that would pay",
	"covered":   "the target coverage was reached",
	"budget":    "the budget was spent",
	"blocked":   "the site blocked the crawl",
	"forbidden": "its answers may not be fetched",
	"failing":   "the site answers only with errors",
	"no-value":  "a required field has no value",
	"static":    "its answer never changes",
	"duplicate": "another form has given its records",
}

// Explain gives a probe.Stop in words for a person, such as "the budget was spent".
func Explain[Stop ~string](stop Stop) string { return cmp.Or(explanations[string(stop)], string(stop)) }
