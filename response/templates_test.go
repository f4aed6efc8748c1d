package response_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestTabsAreNoRecordsWhenNothingMatches(t *testing.T) {
	const tabs = `<main><ul><li><a href="?kind=a&tab=active">Active</a><li><a href="?kind=a&tab=lapsed">Lapsed</a></ul>`
	memory := &response.Memory{}
	full := page(tabs + `<p>9 results found</p><ul>` + each(9, `<li><a href="/entry/@">Holder number @</a><br>Town: Ashby · Status: Active`) + `</ul>`)
	empty := page(tabs + `<p>No results found.</p>`)
	full.Memory, empty.Memory = memory, memory
	if got := judge(t, full); len(got.Records) != 9 {
		t.Fatalf("got %d records, want 9", len(got.Records))
	}
	if got := judge(t, empty); got.Verdict != response.Empty {
		t.Errorf("got %s with %v, want an empty answer", got.Verdict, got.Records)
	}
}

func TestTheLinesOfCardsAreNoRecordsThoughTheyFitTheTotal(t *testing.T) {
	cards := each(20, `<div><h3>Holder @</h3><p>Number: R@</p><p>Trade: Smith</p><p>Town: Ashby</p><p>Since: 2020-01-01</p><p>Status: Active</p></div>`)
	if got := judge(t, page(`<main><p>100 results found</p><p>Sorted by name, as they stood this morning.</p><div>`+cards+`</div>`)); len(got.Records) != 20 {
		t.Errorf("got %d records, want the 20 cards", len(got.Records))
	}
}

func TestItemsOfLabelledValuesNeedNoLink(t *testing.T) {
	items := each(10, `<li>Holder @<br>Nuk: R@ · Pok: Smith · Tok: Ashby · Rek: 2025-01-27</li>`)
	if got := judge(t, page(`<main><p>Zub 40 vok</p><ul>`+items+`</ul>`)); len(got.Records) != 10 {
		t.Errorf("got %s with %d records, want 10", got.Verdict, len(got.Records))
	}
}
