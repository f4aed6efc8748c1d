package archive

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func bracketed(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		if span.Match {
			span.Text = "[" + span.Text + "]"
		}
		text.WriteString(span.Text)
	}
	return text.String()
}

func TestSnippets(t *testing.T) {
	filler := func(n int) string { return strings.Repeat(" lorem", n) }
	for _, c := range []struct{ query, text, want string }{
		{"cafe strasse", "Le CAFÉ, <b>Straße</b>", "Le [CAFÉ], <b>[Straße]</b>"},
		{"café", "cafe\u0301 cafeteria", "[cafe\u0301] cafeteria"},
		{`"oak table" tab*`, "oak; an oak, table; tabs", "oak; an [oak, table]; [tabs]"},
		{"東京", "京都と東京タワー", "京都と[東京]タワー"},
		{"ガス", "都市ｶﾞｽ", "都市[ｶﾞｽ]"},
		{"oak", "oak" + filler(100), "[oak]" + filler(32) + "…"},
		{"oak leg", "oak" + filler(100) + " leg of oak", "…" + filler(6)[1:] + " [leg] of [oak]"},
		{"塔", strings.Repeat("東", 300) + "塔" + strings.Repeat("京", 300), "…" + strings.Repeat("東", 40) + "[塔]" + strings.Repeat("京", 159) + "…"},
		{"brown", "not here", "dark [brown]"},
		{"heading", "not here", "The [Heading]"},
		{"absent", "the start", "the start"},
	} {
		record := response.Record{Title: "The Heading", Text: c.text, Fields: map[string]string{"colour": "dark brown"}}
		if got := bracketed(snippet(&hiddenweb.Result{Record: record}, parseQuery(c.query).All)); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestSnippetsSeeTheIndexsTokens(t *testing.T) {
	for _, text := range []string{"Acme™ ½ ﬁn İstanbul ΟΔΟΣ", "น้ำดื่ม ภาษาไทย", "한국어 \u1112\u1161\u11ab", "हिन्दी العَرَبِيَّة", "ＡＢＣ㍿x ①"} {
		if got, _ := locateTokens(text); !slices.Equal(got, store.Tokens(text)) {
			t.Errorf("got %q, want %q", got, store.Tokens(text))
		}
	}
}

func BenchmarkSnippet(b *testing.B) {
	record := hiddenweb.Result{Record: response.Record{Text: strings.Repeat("An oak table, made in Besançon in 1920. ", 2500)}}
	b.SetBytes(int64(len(record.Text)))
	for b.Loop() {
		snippet(&record, parseQuery("oak besancon").All)
	}
}
