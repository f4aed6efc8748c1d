package htmlform

import (
	"reflect"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func wantFormsOfWholeTree(t *testing.T, name string, page []byte) {
	t.Helper()
	const url, kind = "http://site.test/a/b", "text/html; charset=utf-8"
	got, err := Parse(url, kind, page)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := dom.Parse(url, kind, page)
	if err != nil {
		t.Fatal(err)
	}
	if want := FromTree(url, doc.Encoding, doc.Root); !reflect.DeepEqual(got, want) {
		t.Errorf("%s: the forms differ from those of the whole tree", name)
	}
}

func TestParseKeepsWhatFormsNeed(t *testing.T) {
	for name, page := range map[string]string{
		"base":          `<base href=/c/><form action=d></form>`,
		"language":      `<html LANG=de><form></form>`,
		"second body":   `<body style="color:red"><body style="display:none"><form><input name=q></form>`,
		"direction":     `<div dir=rtl><form><input name=q dirname=d></form></div>`,
		"id":            `<p id=t>Title</p><hr><form><input name=q aria-labelledby=t></form>`,
		"label":         `<form><input name=q id=q></form><hr><label for=q>Title</label>`,
		"group":         `<form><div role=group aria-label=Size><input name=q></div></form>`,
		"fieldset":      `<form><fieldset disabled><input name=q></fieldset></form>`,
		"options":       `<form><select name=s><optgroup disabled><option value=1>a</optgroup><option value=2 selected>b</select></form>`,
		"picture":       `<form><button><img alt=Search></button></form>`,
		"hidden":        `<form><p hidden><input name=a><p style="Display: none"><input name=b><p style="display&#58;none"><input name=c></form>`,
		"aside":         `<form><input name=q><p class=Help>Two words</p><input name=r><p class="h&#105;nt">More</p></form>`,
		"after its end": `<form><div><input name=q></form><p class=help>Two words</p></div>`,
		"combo box":     `<form><div class=ComboBox><input name=q readonly><ul><li>a<li>b</ul></div></form>`,
		"captcha":       `<form><div data-sitekey=1></div></form>`,
		"handler":       `<form><a onclick="f.submit()" title=Search></a></form>`,
		"script link":   `<form><a href=" JavaScript:f.submit()">Go</a><a href="&#106;avascript:f.submit()">Find</a></form>`,
		"function":      `<script>function go() { f.requestSubmit() }</script><form><input type=button onclick="go()"></form>`,
		"frame":         `<iframe srcdoc="<form><input name=q></form>"></iframe>`,
		"style in list": `<form><select name=s><option><style>a</style></select></form>`,
		"in a drawing":  `<svg><style><foreignObject><form><input name=q></form></style></svg>`,
	} {
		wantFormsOfWholeTree(t, name, []byte(page))
	}
}

func TestParseKeepsWhatRealFormsNeed(t *testing.T) {
	for _, corpus := range []string{"corpora/forms/", "corpora/pagination/", "corpora/portals/"} {
		for i, row := range testenv.Lines[struct{ File string }](t, corpus+"labels.jsonl") {
			if i%3 == 0 {
				wantFormsOfWholeTree(t, corpus+row.File, testenv.Gunzip(t, corpus+row.File))
			}
		}
	}
}
