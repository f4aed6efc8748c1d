package lang

import (
	"slices"
	"strings"
	"testing"
)

// listed returns a concept with these entries, in place of those of the files.
func listed(entries ...string) *Concept {
	c, m := &Concept{}, &Matcher{}
	for _, entry := range entries {
		m.add(compile(entry, 1))
	}
	c.asWords.get(func() *Matcher { return m })
	return c
}

func TestEntriesMatch(t *testing.T) {
	for _, test := range []struct {
		entry, text string
		in, opens   bool
	}{
		{"cart", "Your CART (2)", true, false},
		{"cart", "Cartography", false, false},
		{"log in", "Log-in here", true, true},
		{"log in", "log into", false, false},
		{"regist*", "Registrieren", true, true},
		{"regist*", "Unregistered", false, false},
		{"*rechner", "Ihr Zinsrechner", true, true},
		{"*rechner", "Rechnern", false, false},
		{"*検索*", "商品を検索する", true, true},
		{"riprova* più tardi", "Riprovare piu tardi", true, true},
		{"no _ found", "No found", true, true},
		{"no _ found", "Sorry, no a b c d found", true, false},
		{"no _ found", "no a b c d e found", false, false},
		{"no _ match*", "no", false, false},
		{"не найдено", "Не найдено", true, true},
		{"δεν βρέθηκ*", "ΔΕΝ ΒΡΕΘΗΚΑΝ", true, true},
		{"a*", "the apple", true, false},
		{"a*", "banana", false, false},
		{"cart", "", false, false},
	} {
		c, said := listed(test.entry), Read(test.text).Terms
		if in, opens := c.In(said), c.Opens(said); in != test.in || opens != test.opens {
			t.Errorf("%q in %q: got In %t and Opens %t, want %t and %t", test.entry, test.text, in, opens, test.in, test.opens)
		}
	}
}

func TestOtherQuestions(t *testing.T) {
	for question, holds := range map[string]bool{
		"the package's example":         Refusal.In(Read("Wpisz co najmniej 3 znaki.").Terms),
		"a place counts once":           listed("terms", "term*").Count(Read("terms and more terms").Terms) == 2,
		"Has takes either spelling":     Delete.Has("löschen") && Delete.Has("loschen"),
		"Has wants nothing more":        !Delete.Has("delete key"),
		"HasSpelling minds accents":     StopWord.HasSpelling("für") && !StopWord.HasSpelling("fur"),
		"a lone star is itself":         AnyValue.Has("*") && !AnyValue.Has(""),
		"a concept includes another":    ActingVerb.Has("usuń"),
		"Within looks inside words":     SearchStem.Within("sitesearchbox") && !SearchStem.Within("sear ch"),
		"Within finds short entries":    PlainKeyName.Within("docid"),
		"Find has a bit for each":       NewMatcher(SignIn, Order, Search).Find(Read("Log in or search").Terms) == 0b101,
		"letters go by any of its tags": Letters("nb") == "æøå" && Letters("no") == "æøå" && Letters("xx") == "",
	} {
		if !holds {
			t.Errorf("not so: %s", question)
		}
	}
}

func TestFileIsRead(t *testing.T) {
	f := parseFile("xx", "# A comment: no list\r\norder: buy now, cart*,\r\n\tbasket\r\n\r\norder: pay")
	if got, want := f.entries("order"), []string{"buy now", "cart*", "basket", "pay"}; !slices.Equal(got, want) || len(f.lists) != 1 {
		t.Errorf("got %q among %d lists, want only %q", got, len(f.lists), want)
	}
}

func TestFilesAreWellFormed(t *testing.T) {
	known := map[string]bool{lettersKey: true, tagsKey: true}
	for _, c := range concepts {
		if known[c.name] {
			t.Errorf("two concepts are called %q", c.name)
		}
		known[c.name] = true
		if len(c.Entries()) == 0 {
			t.Errorf("no file has %q", c.name)
		}
	}
	for _, f := range files() {
		for key := range f.lists {
			if !known[key] {
				t.Errorf("%s.txt: no concept is called %q", f.tag, key)
			}
			for _, entry := range f.entries(key) {
				if fault := faultOf(entry); fault != "" {
					t.Errorf("%s.txt: %s: %q %s", f.tag, key, entry, fault)
				}
			}
		}
	}
}

func faultOf(entry string) string {
	parts := strings.Fields(entry)
	switch {
	case entry != strings.ToLower(entry):
		return "is not in lower case"
	case parts[0] == "_", parts[len(parts)-1] == "_":
		return "has a gap at an end"
	case strings.Contains(entry, " *"):
		return "has a * before a word other than the first"
	}
	return ""
}

// Run with -v, this is the list of what is left to translate.
func TestNoLanguageLacksASafetyConcept(t *testing.T) {
	const markup = "markup"
	spoken := map[string]bool{}
	languages := slices.DeleteFunc(slices.Clone(files()), func(f file) bool { return f.tag == markup })
	for _, f := range languages {
		for key := range f.lists {
			spoken[key] = true
		}
	}
	for _, f := range languages {
		var lacking []string
		for _, c := range concepts {
			switch {
			case len(f.entries(c.name)) > 0:
			case c.safety:
				t.Errorf("%s.txt lacks the safety concept %q", f.tag, c.name)
			case spoken[c.name]:
				lacking = append(lacking, c.name)
			}
		}
		t.Logf("%s lacks %d: %s", f.tag, len(lacking), strings.Join(lacking, ", "))
	}
}

func FuzzAMatcherFindsWhatEachConceptDoes(f *testing.F) {
	for _, text := range []string{"No results found", "Удалить запись", "検索結果はありません", "Tìm kiếm", "Suche: 12Treffer"} {
		f.Add(text)
	}
	concepts := []*Concept{Search, NoResults, Delete}
	matcher := NewMatcher(concepts...)
	f.Fuzz(func(t *testing.T, text string) {
		line := Read(text)
		if !slices.Equal(line.Terms.Words(), line.Words) {
			t.Errorf("the words %q became the terms %q", line.Words, line.Terms)
		}
		found := matcher.Find(line.Terms)
		for i, concept := range concepts {
			if got, want := found&(1<<i) != 0, concept.In(line.Terms); got != want {
				t.Errorf("concept %d in %q: the matcher says %v, and the concept %v", i, line.Terms, got, want)
			}
		}
	})
}
