package acting

import (
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// On an ordinary page a verb such as "hold" may be a title, so [Link] takes it for a command only if its
// link has something to act on. A link on the answer to a search always has: the search, or a record.
// So this file reads its words one by one, as the text of a link that names a record.

// LinkOnAnswer reports whether the words of a link on an answer give any sign that it does more than
// show a page. It reads only what the link's address adds to the page's, which may itself be a search
// for "delete".
func LinkOnAnswer(page, url, text string) bool {
	if mentionsAct(text) || hasOuterVerb(text) || addsVerb(page, url) {
		return true
	}
	return Command(text) != None || Link(weburl.Root(page), text)
}

// mentionsAct looks for the safety concepts, which every language has, whereas some lack the verbs of links.
func mentionsAct(text string) bool {
	said := lang.Read(text).Terms
	return lang.Watch.Opens(said) || said.HasAny(lang.Withdraw, lang.Save, lang.Delete, lang.Subscribe)
}

// actsOnRecord reports whether a word would be a command on a link to a record.
func actsOnRecord(word string) bool { return Link("/?id=1", word) }

// hasOuterVerb holds for "Clear search history" and "Suche speichern", and for a tally such as "3 votes".
func hasOuterVerb(text string) bool {
	said := words.Split(strings.TrimRight(text, " ()0123456789")) // without a count
	if len(said) == 0 {
		return false
	}
	first, last := said[0], said[len(said)-1]
	if _, err := strconv.Atoi(first); err == nil {
		return actsOnRecord(strings.TrimSuffix(last, "s"))
	}
	// "Order" may also open "Order by date", which only the whole text can tell.
	return actsOnRecord(first) && Command(first) != Possible || Command(last) == Sure
}

// addsVerb holds if a link adds a verb to the page's address, as "/search/save" and "?hold=7" do.
// A parameter with a word for its value, such as "place=York", only narrows the search.
func addsVerb(page, url string) bool {
	if linkPath := weburl.PlainPath(url); linkPath != weburl.PlainPath(page) {
		if said := lang.NameWithoutNumbers(linkPath); len(said) > 0 && actsOnRecord(said[len(said)-1]) {
			return true
		}
	}
	here := weburl.Parameters(page)
	for name, values := range weburl.Parameters(url) {
		if _, err := strconv.Atoi(values[0]); err != nil || here.Has(name) {
			continue
		}
		if said := lang.NameWithoutNumbers(name); len(said) > 0 && actsOnRecord(said[0]) {
			return true
		}
	}
	return false
}
