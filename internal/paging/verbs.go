package paging

import (
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/command"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// On an ordinary page a verb such as "hold" may be a title, so the frontier takes it for a command only
// if its link has something to act on. A link on an answer always has: the search, or a record. So its
// words are put to the frontier one by one, as the text of a link that names a record.

// isVerb reports whether a word would be a command on a link to a record.
func isVerb(word string) bool {
	return frontier.Acts(frontier.Link{URL: "/?id=1", Anchor: word})
}

// labelHasVerb holds for "Clear search history" and "Suche speichern", and for a tally such as "3 votes".
func labelHasVerb(label string) bool {
	// Every language has these concepts, which the frontier's verbs do not.
	if terms := lang.Read(label).Terms; lang.Save.In(terms) || lang.Delete.In(terms) || lang.Subscribe.In(terms) {
		return true
	}
	said := words.Split(strings.TrimRight(label, " ()0123456789")) // without a count
	if len(said) == 0 {
		return false
	}
	first, last := said[0], said[len(said)-1]
	if _, err := strconv.Atoi(first); err == nil {
		return isVerb(strings.TrimSuffix(last, "s"))
	}
	// "Order" may also open "Order by date", which only the whole label can tell.
	return isVerb(first) && command.Of(first) != command.Possible || command.Of(last) == command.Sure
}

// addressHasVerb holds if a link adds a verb to the page's address, as "/search/save" and "?hold=7" do.
// A parameter with a word for its value, such as "place=York", only narrows the search.
func addressHasVerb(page, link string) bool {
	if path := nameWords(pathOf(link)); pathOf(link) != pathOf(page) && len(path) > 0 && isVerb(path[len(path)-1]) {
		return true
	}
	here := weburl.Parameters(page)
	for name, values := range weburl.Parameters(link) {
		_, err := strconv.Atoi(values[0])
		if said := nameWords(name); err == nil && !here.Has(name) && len(said) > 0 && isVerb(said[0]) {
			return true
		}
	}
	return false
}
