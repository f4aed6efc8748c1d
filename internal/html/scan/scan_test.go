package scan

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

const pageURL = "http://example.com/dir/page"

func read(markup string) Page { return Read(pageURL, "text/html; charset=utf-8", []byte(markup)) }

func TestLinks(t *testing.T) {
	tests := []struct{ name, markup, want string }{
		{"relative", `<A HREF="x?a=1&amp;b=2&copy=3#top"> An <b>it</b>em </A>`, "/dir/x?a=1&b=2&copy=3 An item"},
		{"first base, even a late one", `<a href=x>X</a><base target=t><base href=/b/><base href=/c/>`, "/b/x X"},
		{"bad base", `<base href="javascript:"><a href=x>X</a>`, "/dir/x X"},
		{"overlong base", "<base href=/" + strings.Repeat("b", maxBase) + "/><a href=x>X</a>", "/dir/x X"},
		{"nofollow", `<a href=/x rel="ugc NoFollow">X</a><a href=/y rel=next>Y</a>`, "/y Y"},
		{"no page", `<a href=#a>A</a><a href=mailto:a@b>B</a><a href=JavaScript:f()>C</a><a name=d>D</a><a href=data>E</a>`, "/dir/data E"},
		{"repeats", `<a href=x><img></a><a href=x#1>One</a><a href=/dir/x>Two</a>`, "/dir/x One"},
		{"labels", `<a href=/a> <img alt=Alt> </a><a href=/b title=Title></a><a href=/c aria-label=Aria><svg/></a>`, "/a Alt|/b Title|/c Aria"},
		{"text before label", `<a href=/a title=Title><img alt=Alt>Text</a>`, "/a Text"},
		{"unclosed", `<li><a href=/a>A</li>and<a href=/b>B<a href=/c>C`, "/a A|/b B|/c C"},
		{"area", `<map><area href=/a alt=North></map>Text`, "/a North"},
		{"frames", `<a href=/f>F</a><frame src=/f><iframe src=/i title=I><a href=/no></iframe>`, "/f F frame|/i I frame"},
		{"fallbacks", `<noscript><a href=/a>A</a></noscript><noframes><a href=/b>B</a></noframes>`, "/a A|/b B"},
		{"not markup", `<script>"<a href=/a>"</script><!-- <a href=/b> --><template><a href=/c></template><a href=/d>D`, "/d D"},
		{"drawing", `<svg><title/><style/></svg><a href=/a>A</a>`, "/a A"},
	}
	for _, tt := range tests {
		var got []string
		for _, l := range read(tt.markup).Links {
			line := strings.TrimPrefix(l.URL, "http://example.com") + " " + l.Anchor
			if l.Source == frontier.InFrame {
				line += " frame"
			}
			got = append(got, line)
		}
		if got := strings.Join(got, "|"); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestLinkCap(t *testing.T) {
	for _, n := range []int{MaxLinks, MaxLinks + 1} {
		p := read(numbered("<a href=/%d>", 0, n) + "<a href=/0>")
		if len(p.Links) != MaxLinks || p.TooManyLinks != (n > MaxLinks) {
			t.Errorf("%d links: read %d, TooManyLinks %t", n, len(p.Links), p.TooManyLinks)
		}
	}
}

func TestText(t *testing.T) {
	p := read(`<svg><title>Icon</title></svg><title> Fish &amp;
		chips</title><meta name=robots content=noindex><style>p{}</style><script>f()</script>
		<p>One&nbsp; t<i>w</i>o</p><p>three<select><option>no</select><textarea>no</textarea>`)
	got := fmt.Sprintf("%s|%s|%d|%v", p.Title, p.Text, p.Scripts, p.Metas)
	if want := "Fish & chips|One two three|1|[{robots noindex}]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestContext(t *testing.T) {
	l := read(strings.Repeat("earlier ", 50) + "<a href=x>here</a>" + strings.Repeat(" afterwards", 50)).Links[0]
	if want := strings.Repeat("earlier ", 7) + "here" + strings.Repeat(" afterwards", 5); l.Context != want {
		t.Errorf("got %q, want %q", l.Context, want)
	}
}

func TestLegacyEncoding(t *testing.T) {
	l := Read(pageURL, "text/html; charset=latin1", []byte("<a href='/\xe9?q=\xe9'>caf\xe9</a>")).Links[0]
	if l.URL != "http://example.com/%C3%A9?q=%E9" || l.Anchor != "café" {
		t.Errorf("got %+v", l)
	}
}

func TestFormDigests(t *testing.T) {
	const plain = `<form action=/s><input name=q></form>`
	hidden := func(name, value string) string {
		return fmt.Sprintf(`<form action=/s><input name=q><input type=hidden name=%s value=%s></form>`, name, value)
	}
	action := func(url string) string { return `<form method=post action="` + url + `"><input name=q></form>` }
	const id1, id2 = "9f86d081884c7d659a2feaa0c55ad015", "60303ae22b998861bce3b28f33eec1be"
	tests := []struct {
		name, a, b string
		same       bool
	}{
		{"relative action and typed text", plain, `<form action=../s class=x><input name=q value=cats></form>`, true},
		{"table", plain, `<table><form action=/s><tr><td><input name=q></td></tr></form></table>`, true},
		{"unclosed", plain, `<div><form action=/s></div><form action=/t><input name=q>`, true},
		{"control after the end", plain, plain + `<input name=z>`, true},
		{"token", hidden("t", id1), hidden("t", id2), true},
		{"short token", hidden("_csrf", "abc"), hidden("_csrf", "xyz"), true},
		{"token as name", hidden(id1, "1"), hidden(id2, "1"), true},
		{"page to return to", hidden("next", "/a"), hidden("next", "/b"), true},
		{"session in query", action("/s?k=" + id1), action("/s?k=" + id2), true},
		{"session in path", action("/" + id1 + "/s;jsessionid=1"), action("/" + id2 + "/s;jsessionid=2"), true},
		{"record number", action("/item/1/comment"), action("/item/2/comment"), true},
		{"field name", plain, `<form action=/s><input name=r></form>`, false},
		{"field type", plain, `<form action=/s><input name=q type=password></form>`, false},
		{"method", plain, action("/s"), false},
		{"action", action("/books"), action("/films"), false},
		{"route", action("/?in=books"), action("/?in=films"), false},
		{"hidden choice", hidden("in", "books"), hidden("in", "films"), false},
		{"options", `<form><select name=a><option>1</select>`, `<form><select name=a><option>1<option>2</select>`, false},
		{"form attribute", `<input form=f name=a><form id=f></form>`, `<input form=f name=b><form id=f></form>`, false},
	}
	for _, tt := range tests {
		a, b := read(tt.a).Forms, Read("http://example.com/other/page?x=1", "", []byte(tt.b)).Forms
		if !strings.Contains(tt.a, "action") {
			b = read(tt.b).Forms // such a form is sent to its own page
		}
		if len(a) != 1 || len(b) != 1 || (a[0].Digest == b[0].Digest) != tt.same {
			t.Errorf("%s: got %v and %v, want same = %t", tt.name, a, b, tt.same)
		}
	}
}

func TestFormInInlineFrame(t *testing.T) {
	framed := read(`<iframe srcdoc="<form action=&quot;/s&quot;><input name=q></form>"></iframe><a href=/more title=more></a>`).Forms
	if plain := read(`<form action=/s><input name=q></form>`).Forms; len(framed) != 1 || framed[0].Digest != plain[0].Digest {
		t.Errorf("digests %v, want %v", framed, plain)
	}
}

func TestNeedsScripts(t *testing.T) {
	prose := strings.Repeat("Some words. ", 30)
	for markup, want := range map[string]bool{
		`<div id=app></div><script src=a.js></script>`:        true,
		`<noscript>` + prose + `</noscript><script></script>`: true,
		`<input type=search>`:                                 true,
		`<input placeholder="Search books">`:                  true,
		`<input name=q form=missing>`:                         true,
		`<input name=q form=f><form id=f></form>`:             false,
		`<form><input type=search></form><script></script>`:   false,
		`<input name=email><input type=checkbox id=search>`:   false,
		`<p>Short`:                  false,
		prose + `<script></script>`: false,
	} {
		if got := read(markup).NeedsScripts; got != want {
			t.Errorf("%s: got %t", markup, got)
		}
	}
}

func TestSketch(t *testing.T) {
	words := numbered("word%d ", 0, 500)
	s := read(words).Sketch
	for _, tt := range []struct {
		name, markup string
		least, most  int
	}{
		{"other markup", "<div>" + strings.ReplaceAll(words, " ", "\n<br>"), 0, 0},
		{"a time stamp", words + "Made at 12:01", 0, 3},
		{"half shared", numbered("word%d ", 250, 750), 10, 32},
		{"unrelated", numbered("%d things ", 0, 500), 20, 44},
	} {
		if d := s.Distance(read(tt.markup).Sketch); d < tt.least || d > tt.most {
			t.Errorf("%s: distance %d, want %d to %d", tt.name, d, tt.least, tt.most)
		}
	}
}

func numbered(format string, from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func FuzzRead(f *testing.F) {
	f.Add(`<title>é</title><base href=/b/><a href=x#y title=t>é&nbsp;<img alt=a><area href=z><iframe src=x></iframe>`)
	f.Add(`<form id=f method=post action="?a=b"><select form=f><option></form><svg><a/></svg><template><noscript>`)
	f.Add(strings.Repeat("日本語", 30) + "<a href=x>" + strings.Repeat("日本語é", 30))
	f.Fuzz(func(t *testing.T, markup string) {
		p := read(markup)
		seen := map[string]bool{}
		for _, l := range p.Links {
			if seen[l.URL] || !strings.HasPrefix(l.URL, "http") || strings.Contains(l.URL, "#") {
				t.Errorf("bad or repeated URL %q", l.URL)
			}
			seen[l.URL] = true
			if len(l.Anchor) > maxAnchor || !utf8.ValidString(l.Anchor) || !utf8.ValidString(l.Context) {
				t.Errorf("bad text in %+v", l)
			}
		}
		if len(p.Text) > maxText || !utf8.ValidString(p.Text) || !utf8.ValidString(p.Title) {
			t.Errorf("bad text %q or title %q", p.Text, p.Title)
		}
	})
}
