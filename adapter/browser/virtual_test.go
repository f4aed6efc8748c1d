package browser

import (
	"fmt"
	"regexp"
	"testing"
)

// virtualGrid has two pages of 60 rows. It reuses eight elements, and stays scrolled when the page is turned.
const virtualGrid = `<div id=pane style="height: 120px; overflow: auto"><div id=list style="height: 1200px; position: relative"></div></div>
	<button id=next>Next page</button><script>
	let page = 0;
	list.innerHTML = '<div style="position: absolute; height: 20px"></div>'.repeat(8);
	const draw = () => [...list.children].forEach((row, i) => {
		const n = Math.min(Math.floor(pane.scrollTop / 20), 52) + i;
		row.style.top = n * 20 + 'px';
		row.innerHTML = '<a href="/r/' + (page * 60 + n) + '">Row ' + (page * 60 + n) + '</a>';
	});
	pane.onscroll = () => setTimeout(draw, 20);
	next.onclick = () => { page = 1; next.disabled = true; draw() };
	draw()</script>`

func TestMoreScrollsAVirtualGrid(t *testing.T) {
	v := newVisit(t)
	v.open(virtualGrid)
	seen, link := map[string]bool{}, regexp.MustCompile(`/r/\d+`)
	for views := 0; v.view != nil && views < 10; views++ {
		for _, address := range link.FindAllString(string(v.view.HTML), -1) {
			seen[address] = true
		}
		v.must(v.tab.More(t.Context()))
	}
	for n := range 120 {
		if !seen[fmt.Sprint("/r/", n)] {
			t.Fatalf("row %d was in no view; %d of 120 were", n, len(seen))
		}
	}
}

func TestMoreTurnsThePageOfAListThatOnlySeemsVirtual(t *testing.T) {
	v := newVisit(t)
	v.open(`<div style="height: 100px; overflow: auto"><div id=list style="height: 3000px"><p>One<p>Two<p>Three</div></div>
		<button onclick="list.append('Four')">Next page</button>`)
	v.must(v.tab.More(t.Context()))
	if v.view == nil || !v.shows("Four") {
		t.Error("the page was not turned")
	}
}
