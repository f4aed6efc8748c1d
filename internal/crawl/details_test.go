package crawl

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestRecordsWithNoPageToReadAreCounted(t *testing.T) {
	d, answer := &detailReader{}, probe.Answer{URL: "https://a.example/list"}
	for _, address := range []string{"", answer.URL + "#row3", "https://a.example/item/3/delete"} {
		if _, err := d.detailed(t.Context(), response.Record{URL: address}, nil, answer); err != nil {
			t.Fatal(err)
		}
	}
	if failed, unaddressed := d.counts.Failed, d.counts.Unaddressed; failed != 0 || unaddressed != 3 {
		t.Errorf("%d failed and %d have no address, want 0 and 3", failed, unaddressed)
	}
}
