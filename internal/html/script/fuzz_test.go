package script_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
)

// FuzzScript reads a handler and a page's script in each of the package's three ways.
func FuzzScript(f *testing.F) {
	f.Add(`go(2); return false`, `function go(n) { if (busy) return; f.page.value = (n - 1) * 20; document.forms[0].submit() }`)
	f.Add(`$('#at').val(parseInt(f.page.value) + 1); send()`, `var send = function (a, [b]) { f.action = '/more'; f.submit() }`)
	f.Add(`__doPostBack('grid','Page$3')`, `setTimeout(function () { location.href = '/next' }, 500)`)
	f.Add(`mojarra.jsfcljs(f,{'f:go':'f:go'},''); openWindow('/item?id=' + 3)`, `location.replace("/wait");`)
	f.Fuzz(func(t *testing.T, handler, code string) {
		page := `<form name=f><input type=hidden name=page id=at value=4></form><script>` + code + `</script>`
		checkHandler(t, page, handler)

		// Neither of these computes anything, so what they find must be written in what they read.
		fields, _ := script.PostBack(handler)
		for _, field := range fields {
			if !strings.Contains(handler, field.Value) {
				t.Errorf("the postback sets %+v, which the handler does not say", field)
			}
		}
		if ref, after, ok := script.Refresh([]byte(page)); ok && (after < 0 || !strings.Contains(page, ref)) {
			t.Errorf("it refreshes to %q after %v, which the page does not say", ref, after)
		}
	})
}

// checkHandler requires that a click either visits or submits, and does neither once it asks for a confirmation.
func checkHandler(t *testing.T, page, handler string) {
	t.Helper()
	doc, err := dom.Parse("http://site.test/", "", []byte(page))
	if err != nil {
		return // The page is past one of the parser's limits.
	}
	effect, ok := script.NewReader(doc.Root).Handle(doc.Root, handler)
	if ok && effect.Form != nil {
		if effect.Form.DataAtom != atom.Form || effect.Address != "" {
			t.Errorf("it submits a <%s> and visits %q", effect.Form.Data, effect.Address)
		}
	}
	if effect, ok := script.NewReader(doc.Root).Handle(doc.Root, "confirm('Sure?');"+handler); ok {
		t.Errorf("a handler that asks first has the effect %+v", effect)
	}
}
