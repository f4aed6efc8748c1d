package browser

import (
	"bytes"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestSettling(t *testing.T) {
	testenv.Slow(t)
	v := newVisit(t)
	v.serve("/data.js", `1`)
	v.serve("/late.js", `out.textContent = 'done'`)
	v.serve("/index.js", `for (const end = Date.now() + 800; Date.now() < end;); onmessage = () => postMessage('done')`)
	for _, c := range []struct{ name, script string }{
		{"results one timer at a time", `let n = 0; (function add() {
			out.append(document.createElement('p')); ++n < 100 ? setTimeout(add, 15) : out.append('done') })()`},
		{"requests one after another", `(async () => { for (let i = 0; i < 8; i++) await fetch('/data.js?' + i); out.append('done') })()`},
		{"script that loads a script", `setTimeout(() => out.append(Object.assign(document.createElement('script'), {src: '/late.js'})), 400)`},
		{"script that leaves", `location.search ? out.append('done') : setTimeout(() => location.search = 'on', 300)`},
		{"busy worker", `const w = new Worker('/index.js'); w.onmessage = e => out.append(e.data); w.postMessage('find')`},
		{"clock", `out.append('done'); (function tick() { document.title = Date.now(); setTimeout(tick, 30) })()`},
		{"animation", `out.append('done'); (function draw(t) { out.style.left = t + 'px'; requestAnimationFrame(draw) })()`},
		{"polling", `out.append('done'); setInterval(() => fetch('/data.js?_=' + Date.now()), 20)`},
		{"long polling", `out.append('done'); let n = 0; (function poll() { fetch('/data.js?n=' + n++).finally(poll) })()`},
		{"dialogs", `alert('hi'); onbeforeunload = e => e.preventDefault(); out.append(confirm('Sure?') ? 'agreed' : 'done')`},
	} {
		t.Run(c.name, func(t *testing.T) {
			v.on(t)
			before := len(v.asked)
			v.open(`<div id=out></div><script>` + c.script + `</script>`)
			v.want("done")
			if n := len(v.asked) - before; n > 1+maxPerPath {
				t.Errorf("%d requests", n)
			}
		})
	}
}

func TestView(t *testing.T) {
	v := newVisit(t)
	v.open(`<base href=/sub/><style>.off {display: none}</style><noscript>secret</noscript><p class=off>secret<p style="visibility: hidden">secret</p>
		<div id=host><b>slotted</b></div><p id=text></p><a href=next>link</a>
		<form action=find><input type=hidden name=token value=7><input name=q></form>
		<script>text.textContent = '<i>secre' + 'cy</i>'; host.attachShadow({mode: 'open'}).innerHTML = 'shadow<slot></slot>' // secret</script>`)
	v.want("shadow slotted <i>secrecy</i>")
	if bytes.Contains(v.view.HTML, []byte("secret")) || v.view.HasMore {
		t.Errorf("HasMore is %v for %s", v.view.HasMore, v.view.HTML)
	}
	if request, err := v.form().Request(nil); err != nil || request.URL != home+"/sub/find?token=7&q=" {
		t.Errorf("the form asks for %s: %v", request.URL, err)
	}

	v.open(`<div><input type=search><button>Delete all</button><button>Save search</button></div><p><input type=email><button>Go</button>`)
	if forms := v.forms(); len(forms) != 1 || len(forms[0].Fields) != 1 || len(forms[0].Buttons) != 0 {
		t.Errorf("want one box and no button in %s", v.view.HTML)
	}
}

func TestLoadStartsAfresh(t *testing.T) {
	v := newVisit(t)
	url := v.serve("/app", `<script>document.write('visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>`) + "#/search"
	for _, want := range []string{"visit 1", "visit 2"} {
		v.must(v.tab.Load(t.Context(), url))
		v.want(want)
	}
}
