package archive

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// spelled writes a search as its phrases with commas between, exclusions last.
func spelled(search store.Search) string {
	var phrases []string
	for i, phrase := range slices.Concat(search.All, search.None) {
		text := strings.Join(phrase.Tokens, " ")
		if i >= len(search.All) {
			text = "-" + text
		}
		if phrase.Prefix {
			text += "*"
		}
		phrases = append(phrases, text)
	}
	for _, p := range search.InFields {
		phrases = append(phrases, fmt.Sprintf("%s%s in %s", map[bool]string{true: "not "}[p.Absent], p.Tokens, p.Name))
	}
	return strings.Join(phrases, ",")
}

var typedQueries = map[string]string{
	"  Oak\ttable\u3000leg ":       "oak,table,leg",
	`"oak table" leg`:              "oak table,leg",
	`“oak table” „a b“ «c d»`:      "oak table,a b,c d",
	`-pine oak -"flat pack"`:       "oak,-pine,-flat pack",
	`tab* "oak ta"* "oak ta*" -p*`: "tab*,oak ta*,oak ta*,-p*",
	`"oak table`:                   "oak,table",
	`12" vinyl 7" single`:          "12,vinyl,7,single",
	`e-mail - o'brien`:             "e mail,o brien",
	"c++ title:oak NEAR(a b)":      "c,oak,near a,b,[oak] in [title]",
	"castle Subject:History":       "castle,history,[history] in [subject]",
	`a -Subject:"Art history"`:     "a,not [art history] in [subject]",
	`"Last name":sm* x`:            "sm*,x,[sm] in [last name]",
	`“Last name”:"van d"*`:         "van d*,[van d] in [last name]",
	`Note: :a b:: "c":`:            "note,a,b,c",
	"oak AND table and OR":         "oak,table,and,or",
	"AND":                          "and",
	`?! "" * - -* ( ^`:             "",
	"-oak":                         "-oak",
	"CAFÉ Straße":                  "cafe,strasse",
	"東京タワー iPhone手机":               "東 京 タ ワ ー,iphone 手 机",
	"a\x00b \xff":                  "a b",
	strings.Repeat("a ", 1000):     strings.Repeat("a,", maxQueryTokens-1) + "a",
}

func TestParseQuery(t *testing.T) {
	for text, want := range typedQueries {
		if got := spelled(parseQuery(text)); got != want {
			t.Errorf("%.40q is read as %q, want %q", text, got, want)
		}
	}
}

func FuzzParseQuery(f *testing.F) {
	for text := range typedQueries {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		search, tokens := parseQuery(text), 0
		for _, phrase := range slices.Concat(search.All, search.None) {
			tokens += len(phrase.Tokens)
			if len(phrase.Tokens) == 0 || tokens > maxQueryTokens || strings.ContainsAny(strings.Join(phrase.Tokens, ""), "\" *\x00") {
				t.Fatalf("the index is asked for %q", spelled(search))
			}
		}
		text = strings.ToValidUTF8(text, "?")
		var quoted strings.Builder
		for _, span := range snippet(&hiddenweb.Result{Record: response.Record{Text: text}}, search.All) {
			quoted.WriteString(span.Text)
		}
		got := strings.Trim(quoted.String(), "…")
		if !strings.Contains(text, got) || !utf8.ValidString(got) || utf8.RuneCountInString(got) > snippetLength {
			t.Errorf("the snippet is %q", got)
		}
	})
}
