package acting

import "testing"

func TestEachPlaceWantsItsOwnProof(t *testing.T) {
	onAnswer := func(text string) bool {
		return LinkOnAnswer("http://a.test/s?q=oak", "http://a.test/s?q=oak&x=y", text)
	}
	for name, test := range map[string]struct {
		acts          func(string) bool
		acting, inert []string
	}{
		"button":    {Button, []string{"Find and delete", "Save this search", "Log in"}, []string{"Search the register", "Go"}},
		"option":    {Option, []string{"Delete the matches"}, []string{"Remove duplicates", "Show"}},
		"tick box":  {TickBox, []string{"Save this search"}, []string{"Remove duplicates", "Exact match"}},
		"lone tick": {LoneTickBox, []string{"Put the results in my folder"}, []string{"Detroit, MI"}},
		"heading":   {Heading, []string{"Create an alert"}, []string{"Find a firm"}},
		"answer":    {onAnswer, []string{"Clear search history", "Suche speichern", "3 votes"}, []string{"Order by date", "Next"}},
		"parameter": {ParameterName, []string{"clear_history"}, []string{"page"}},
		"hidden":    {Saves, []string{"do_save", "update_prefs"}, []string{"do_search"}},
	} {
		for want, texts := range map[bool][]string{true: test.acting, false: test.inert} {
			for _, text := range texts {
				if test.acts(text) != want {
					t.Errorf("%s %q: acts is %t", name, text, !want)
				}
			}
		}
	}
}
