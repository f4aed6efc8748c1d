package archive

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestDifferencesRepeatNothingAndHideNothing(t *testing.T) {
	record := func(status, remark string) response.Record {
		return response.Record{Title: "Shed", Text: "Shed Status: " + status + " " + remark, Fields: map[string]string{"Status": status}}
	}
	scanned := record("Open", "")
	scanned.Files = []response.File{{Name: "plan.pdf", SHA256: "9f86"}}
	for _, c := range []struct {
		now  response.Record
		want []string
	}{
		{record("Closed", ""), []string{"Status"}},
		{record("Closed", "on appeal"), []string{"Status", "Text"}},
		{record("Open", "on appeal"), []string{"Text"}},
		{scanned, []string{"Documents"}},
	} {
		var got []string
		for _, d := range differences(record("Open", ""), c.now) {
			got = append(got, d.name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.now, got, c.want)
		}
	}
}

func TestAnEditDeepInALongTextIsSeen(t *testing.T) {
	filler := strings.Repeat(" word ", 5000)
	shown := newSideBySide(difference{"Text", filler + "refused" + filler, filler + "granted" + filler}, longText)
	if !slices.Contains(shown.Was, Span{Text: "refused", Match: true}) || !slices.Contains(shown.Is, Span{Text: "granted", Match: true}) {
		t.Errorf("got %+v", shown)
	}
}
