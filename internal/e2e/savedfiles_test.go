//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// The files in testdata/saved come from one crawl by the second release, and are never written again:
// its table, its recording, the recipe and the ranker that it saved, and the records that it printed.

func TestARecipeAndARecordingOfTheSecondReleaseGiveItsRecords(t *testing.T) {
	saved, err := recipe.Load(unpackReleased(t, "saved/recipe.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, id := range regexp.MustCompile(`(?m)^\{"id":"(\w+)"`).FindAllSubmatch(releasedFile(t, "saved/records.jsonl"), -1) {
		want = append(want, string(id[1]))
	}
	slices.Sort(want)
	for name, known := range map[string]*recipe.Recipe{"explored": nil, "by the recipe": saved} {
		recording, err := warc.Replay(unpackReleased(t, "saved/crawl.warc"))
		if err != nil {
			t.Fatal(err)
		}
		results, _ := crawl(t, hiddenweb.Config{Fetcher: recording}, hiddenweb.Job{Seeds: []string{saved.Page}, Recipe: known})
		var got []string
		for _, result := range results {
			got = append(got, result.ID)
		}
		if slices.Sort(got); len(got) != 80 || !slices.Equal(got, want) {
			t.Errorf("%s: %d records, which are not the release's 80", name, len(got))
		}
		if err := recording.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestATableAndARankerOfTheSecondReleaseLoadWhole(t *testing.T) {
	table, err := matcher.Read(bytes.NewReader(releasedFile(t, "saved/table.json")))
	if err != nil {
		t.Fatal(err)
	}
	ranker := frontier.NewAdaptive(nil)
	if err := json.Unmarshal(releasedFile(t, "saved/ranker.json"), ranker); err != nil {
		t.Fatal(err)
	}
	for name, loaded := range map[string]any{"saved/table.json": table, "saved/ranker.json": ranker} {
		text, err := json.Marshal(loaded)
		if err != nil || !reflect.DeepEqual(decoded(t, text), decoded(t, releasedFile(t, name))) {
			t.Errorf("%s is saved again as %s (%v)", name, text, err)
		}
	}
}

func decoded(t *testing.T, text []byte) (value map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
