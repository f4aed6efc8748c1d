package scan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

func lexedTags(markup string) (tags []string) {
	for l := (lex.Lexer{Rest: []byte(markup)}); len(l.Rest) > 0; {
		_, t := l.Next()
		if t.Name == 0 {
			continue
		}
		var a attributes
		if !t.End {
			a.read(l.Attributes)
		}
		tags = append(tags, fmt.Sprintf("%s %t %q %q", t.Name, t.End, a.href, a.title))
		if !t.End && holdsRawText(t.Name) {
			l.RawText(t.Name)
		}
	}
	return tags
}

func tokenizedTags(markup string) (tags []string) {
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		t := z.Token()
		if t.DataAtom == 0 || len(t.Data) > 16 {
			continue
		}
		if !holdsRawText(t.DataAtom) {
			z.NextIsNotRawText()
		}
		values := map[string]string{}
		for _, a := range t.Attr {
			values[a.Key] = a.Val
		}
		tags = append(tags, fmt.Sprintf("%s %t %q %q", t.DataAtom, t.Type == html.EndTagToken, values["href"], values["title"]))
	}
	return tags
}

func checkLexer(t *testing.T, markup string) {
	t.Helper()
	// The lexer leaves these as they are, which makes no difference to a link.
	markup = strings.NewReplacer("\r", "\n", "\x00", "").Replace(markup)
	got, want := lexedTags(markup), tokenizedTags(markup)
	if !slices.Equal(got, want) {
		for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
			got, want = got[1:], want[1:]
		}
		t.Errorf("got %.80q, want %.80q", got[:min(1, len(got))], want[:min(1, len(want))])
	}
}

func TestLexerOnRealPages(t *testing.T) {
	for _, page := range realPages(t) {
		checkLexer(t, string(page))
	}
}

func FuzzLexer(f *testing.F) {
	f.Add(`<A HREF = x/ href=y title='a>b'/><a/href="1"title=2 = ==><a href></a title=">"><b <i>< p><p`)
	f.Add(`<a href="?a&amp;b&copy=1&copy&notes&lt;&#38=&#x26;&semi;&;&" title=&eacute;>`)
	f.Add(`<!--><a><!---><b><!-- <i> --!><u><!--!><p>--><!doctype><?x <p>></><// <p>><br>`)
	f.Add(`<script><!-- <script></script><a> --></script><b><script><!--</SCRIPT ><i><title></titles><p></title>`)
	f.Fuzz(func(t *testing.T, markup string) {
		if !endsEscapeEarly.MatchString(strings.ReplaceAll(markup, "\x00", "")) {
			checkLexer(t, markup)
		}
	})
}

// endsEscapeEarly finds where html.Tokenizer departs from the standard: after "<!--" in a script, it
// takes a "<" that begins no tag for "-->".
var endsEscapeEarly = regexp.MustCompile(`(?is)<script.*<!--.*<[^a-z/].*script`)

func TestAScriptsEscapeOutlastsALessThanSign(t *testing.T) {
	if got := lexedTags(`<script><!-- 0 < 1; write("<script></script><b>") --></script>`); len(got) != 2 {
		t.Errorf("got %q, want the outer script's two tags", got)
	}
}
