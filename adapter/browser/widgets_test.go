package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// wantFields compares the last form's fields, each written as name(label)[options].
func (v *visit) wantFields(want string) {
	v.Helper()
	var fields []string
	for _, field := range v.form().Fields {
		var values []string
		for _, option := range field.Options {
			values = append(values, option.Value)
		}
		fields = append(fields, fmt.Sprintf("%s(%s)[%s]", field.Name, field.Label, strings.Join(values, ",")))
	}
	if got := strings.Join(fields, " "); got != want {
		v.Errorf("fields are %s, want %s, in %s", got, want, v.view.HTML)
	}
}

func TestComponents(t *testing.T) {
	v := newVisit(t)
	t.Run("shadow roots and slots", func(t *testing.T) {
		v.on(t)
		v.open(`<div><x-box name=who>Name</x-box><x-box name=where>Town</x-box><x-press id=find>Search</x-press><x-press id=drop>Delete</x-press></div>
			<x-card><a slot=head href=/r/1>First</a>Body</x-card><x-press id=more>Load more</x-press><p id=out></p><script>
			const define = (name, html) => customElements.define(name, class extends HTMLElement {
				constructor() { super(); this.attachShadow({mode: 'open'}).innerHTML = html }
			});
			define('x-box', '<div><label for=i><slot></slot></label><div><div><div><div><input id=i></div></div></div></div></div>');
			define('x-press', '<button type=button><slot></slot></button>');
			define('x-card', '<h3><slot name=head></slot></h3><slot></slot>');
			document.getElementById('find').onclick = () => out.append([...document.querySelectorAll('x-box')].map(box => box.shadowRoot.getElementById('i').value).join('/'));
			more.onclick = () => out.append('second page')</script>`)
		v.wantFields("who(Name)[] where(Town)[]")
		if want := `<h3><a slot="head" href="/r/1">First</a></h3>Body`; !strings.Contains(string(v.view.HTML), want) {
			t.Errorf("no %s in %s", want, v.view.HTML)
		}
		v.search(formmodel.Query{"who": {"ann"}, "where": {"ely"}})
		v.want("ann/ely")
		v.must(v.tab.More(t.Context()))
		v.want("second page")
	})
	t.Run("combo boxes", func(t *testing.T) {
		v.on(t)
		v.open(`<form><label>Name <input></label>
			<label for=c-1234>Kind</label><input id=c-1234 role=combobox aria-controls=kinds readonly>
			<span id=l>Region</span><div id=region role=combobox aria-labelledby=l aria-controls=regions aria-expanded=false tabindex=0>Choose</div>
			<button type=button id=go>Search</button></form><p id=out></p>
			<ul id=kinds role=listbox hidden><li role=option data-value=m>Maps<li role=option data-value=d>Deeds</ul><script>
			const chosen = {};
			kinds.onclick = e => chosen.kind = e.target.dataset.value;
			const shut = () => { window.regions?.remove(); region.ariaExpanded = false };
			region.onkeydown = e => e.key == 'Escape' && shut();
			region.onmousedown = () => {
				region.ariaExpanded = true;
				document.body.insertAdjacentHTML('beforeend', '<ul id=regions role=listbox><li role=option>North<li role=option>South</ul>');
				regions.onclick = e => { region.textContent = chosen.region = e.target.textContent; shut() };
			};
			go.onclick = () => out.append(chosen.kind + '/' + chosen.region)</script>`)
		v.wantFields("name(Name)[] kind(Kind)[,m,d] region(Region)[,North,South]")
		v.search(formmodel.Query{"kind": {"d"}, "region": {"South"}})
		v.want("d/South")
	})
	t.Run("facets", func(t *testing.T) {
		v.on(t)
		v.open(`<form role=search onsubmit="return false"><input type=search name=q aria-label=Words></form><aside><h2>Kind</h2><div><ul id=kinds>
			<li><label><input type=checkbox>Maps <span>12</span></label><li><label><input type=checkbox>Deeds <span>7</span></label></ul></div>
			<h2>Your letters</h2><ul><li><label><input type=checkbox>Weekly</label><li><label><input type=checkbox>Monthly</label></ul></aside>
			<p id=out></p><script>kinds.onchange = e => out.append('only ' + e.target.nextSibling.data)</script>`)
		v.wantFields("q(Words)[] kind(Kind)[Maps,Deeds]")
		v.search(formmodel.Query{"kind": {"Deeds"}})
		v.want("only Deeds")
	})
}
