package storetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

var searchTests = map[string]func(*harness){
	"words, phrases, prefixes and exclusions": func(h *harness) {
		h.index(
			document("oak", "English oak", "A slow tree, and not a small one", "Wood", "hard pale", "Zone", "north"),
			document("yew", "Yew", "A small slow tree of churchyards near oak woods"),
			document("cafe", "Café Straße", "Crème brûlée in C++"),
			document("tokyo", "東京都の地図", "Москва"),
			document("kyoto", "京都と東北", ""),
		)
		for _, test := range []struct {
			all, none []store.Phrase
			want      []string
		}{
			{all: phrases("slow", "small"), want: []string{"oak", "yew"}},
			{all: phrases("slow", "churchyards"), want: []string{"yew"}},
			{all: phrases("small slow"), want: []string{"yew"}},
			{all: phrases("church")},
			{all: phrases("church*"), want: []string{"yew"}},
			{all: phrases("tree of ch*"), want: []string{"yew"}},
			{all: phrases("tree"), none: phrases("english", "pine"), want: []string{"yew"}},
			{all: phrases("tree"), none: phrases("slow small"), want: []string{"oak", "yew"}},
			{all: phrases("hard pale"), want: []string{"oak"}},
			{all: phrases("pale north")},
			{all: phrases("oak a slow")},
			{all: phrases("zone")},
			{all: phrases("AND", "NOT"), want: []string{"oak"}},
			{all: phrases("NEAR"), want: []string{"yew"}},
			{all: phrases("cafe strasse", "BRULEE", "c++"), want: []string{"cafe"}},
			{all: phrases("東京", "москва"), want: []string{"tokyo"}},
			{all: phrases("京都"), want: []string{"kyoto", "tokyo"}},
		} {
			found := h.search(store.Search{All: test.all, None: test.none})
			lists(h, strings.Join(test.all[0].Tokens, " "), slices.Sorted(slices.Values(found)), test.want...)
		}
	},

	"a phrase may be bound to a field": func(h *harness) {
		h.index(
			document("history", "Castle", "", "Subject", "Local History"),
			document("art", "Castle", "Subject: history", "Subject", "Art", "Note", "history"),
			document("bare", "Castle", "Its subject, history"),
			document("apart", "Castle history", "Another subject"),
		)
		in := store.FieldPhrase{Name: []string{"subject"}, Phrase: phrases("history")[0]}
		found := h.search(store.Search{All: phrases("castle", "history"), InFields: []store.FieldPhrase{in}})
		lists(h, "in the field", slices.Sorted(slices.Values(found)), "bare", "history")
		in.Absent = true
		found = h.search(store.Search{All: phrases("castle"), InFields: []store.FieldPhrase{in}})
		lists(h, "not in the field", slices.Sorted(slices.Values(found)), "apart", "art")
	},

	"phrases are found anywhere in a long record": func(h *harness) {
		var numbers strings.Builder
		for i := range 17_000 {
			fmt.Fprint(&numbers, i%1000, " ")
		}
		h.index(
			document("common", "", strings.Repeat("the sea and ", 500)+"the lighthouse"),
			document("apart", "", strings.Repeat("the sea and ", 500)+"lighthouse"),
			document("long", "", numbers.String()+"old harbour wall"),
			document("unspaced", "", strings.Repeat("東の海と京の山", 3000)+"東京"),
		)
		for text, want := range map[string][]string{
			"the lighthouse": {"common"}, "the light*": {"common"}, "old harbour": {"long"}, "東京": {"unspaced"},
			"the light": nil, "harbour old": nil, "381 wall": nil, "京東": nil,
		} {
			lists(h, text, h.search(store.Search{All: phrases(text)}), want...)
		}
		lists(h, "without", h.search(store.Search{All: phrases("sea"), None: phrases("the lighthouse")}), "apart")
		lists(h, "without what it lacks", h.search(store.Search{All: phrases("wall"), None: phrases("381 wall")}), "long")
	},

	"titles count most, and pages follow each other": func(h *harness) {
		h.index(
			document("text", "some other words", "oak and more"),
			document("none", "some other words", "elm and more"),
			document("title", "oak and more", "some other words"),
		)
		lists(h, "all", h.search(store.Search{All: phrases("oak")}), "title", "text")
		for offset, want := range [][]string{{"title"}, {"text"}, nil} {
			lists(h, "page", h.search(store.Search{All: phrases("oak"), Limit: 1, Offset: offset}), want...)
		}
	},

	"any tokens make a valid query": func(h *harness) {
		h.index(document("oak", "oak", "tree"))
		for _, token := range []string{"", `"`, `'`, "*", "(", "title:", "^x", "x & !y", `\`, "¶", "\x00", "\xff", "\u0301", strings.Repeat("x", 40_000)} {
			odd := []store.Phrase{{Tokens: []string{token}}, {Tokens: []string{token, token}, Prefix: true}, {}}
			lists(h, "found", h.search(store.Search{All: odd}))
			lists(h, "found without", h.search(store.Search{All: phrases("oak"), None: odd}), "oak")
		}
		lists(h, "found by many", h.search(store.Search{All: phrases(manyIDs()...), None: phrases(manyIDs()...)}))
	},
}

func document(id, title, text string, fields ...string) store.Result {
	r := result("a", id)
	r.Title, r.Text, r.Fields = title, text, map[string]string{}
	for field := range slices.Chunk(fields, 2) {
		r.Fields[field[0]] = field[1]
	}
	return r
}

// phrases makes a phrase of each text. A final star marks a prefix.
func phrases(texts ...string) (phrases []store.Phrase) {
	for _, text := range texts {
		phrases = append(phrases, store.Phrase{Tokens: store.Tokens(text), Prefix: strings.HasSuffix(text, "*")})
	}
	return phrases
}

func (h *harness) index(results ...store.Result) {
	h.Helper()
	h.crawl(spec("job", "a"), map[string][]store.Step{"a": {{Results: results}}})
}

// search returns the IDs of the hits, and checks that their scores fall and that Matches has the same.
func (h *harness) search(search store.Search) (ids []string) {
	h.Helper()
	search.Limit = cmp.Or(search.Limit, 10)
	hits, err := h.backend.Search(h.Context(), search)
	is(h, err, nil)
	for i, hit := range hits {
		if ids = append(ids, hit.ID); i > 0 && hit.Score > hits[i-1].Score {
			h.Errorf("hit %d scores %v, after %v", i, hit.Score, hits[i-1].Score)
		}
	}
	if search.Offset == 0 && len(ids) < search.Limit {
		lists(h, "matches", slices.Sorted(slices.Values(h.matches(search))), slices.Sorted(slices.Values(ids))...)
	}
	return ids
}
