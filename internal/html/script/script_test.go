package script_test

import (
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
)

func TestHandle(t *testing.T) {
	doc, err := dom.Parse("http://site.test/", "", []byte(`<form name=f id=finder><input type=hidden name=page id=at value=4><input type=hidden name=do></form>
		<script>
		function go(n) { if (busy) return; document.f.page.value = n; document.forms[0].submit() }
		function from(n) { var x = document.getElementById('finder'); x.elements['page'].value = (n - 1) * 20; x['do'].value = 'turn'; x.submit() }
		var send = function (clear) { if (clear) { f.page.value = '' } f.submit() }
		function show(id) { window.open('/item?id=' + id, 'w') }
		function maybe(n) { if (mode) f.page.value = n; f.submit() }
		function loop() { loop() }
		</script>`))
	if err != nil {
		t.Fatal(err)
	}
	for code, want := range map[string]string{
		`go(2); return false`:  "[{page 2}]",
		`javascript:go(1 + 1)`: "[{page 2}]",
		`return from(3)`:       "[{page 40} {do turn}]",
		`$('#at').val(parseInt(f.page.value) + 1); send(false)`: "[{page 5}]",
		`f.action = '/more'; f.submit()`:                        "/more[]",
		`parent.location = '/list?start=40'`:                    "/list?start=40",
		`show(17)`:                                              "/item?id=17",
		`openWindow('item.jsp?id=3')`:                           "item.jsp?id=3",
		`if (confirm('Sure?')) show(17)`:                        "",
		`go(somewhere)`:                                         "",
		`maybe(2)`:                                              "",
		`loop()`:                                                "",
		`elsewhere(2)`:                                          "",
		`go(`:                                                   "",
	} {
		got := ""
		if effect, ok := script.NewReader(doc.Root).Handle(doc.Root, code); ok && effect.Form != nil {
			got = fmt.Sprint(effect.Action, effect.Set)
		} else if ok {
			got = effect.Address
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
