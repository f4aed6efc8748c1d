package hiddenwebtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// Want fails the test unless the crawl gave each of the records. Only what a record sets is compared,
// so a title or one field will do; the crawl may have given others too. A failure prints the missing
// records, each beside the nearest that came, and the queries that were sent.
func (c *Crawled) Want(t testing.TB, records ...response.Record) {
	t.Helper()
	if len(records) == 0 || slices.ContainsFunc(records, func(r response.Record) bool { return len(givenParts(r)) == 0 }) {
		t.Fatal("Want needs records, each with something to compare")
	}
	came := make([]map[string]string, len(c.Results))
	for i, result := range c.Results {
		came[i] = givenParts(result.Record)
	}
	var missing []string
	for _, record := range records {
		want := givenParts(record)
		switch nearest, wrong := nearestTo(want, came); {
		case nearest == nil:
			missing = append(missing, describe(want))
		case len(wrong) > 0:
			missing = append(missing, describe(want)+"\n    the nearest has "+strings.Join(wrong, "; "))
		}
	}
	if len(missing) > 0 {
		t.Errorf("\n%s%s", list("Missing", missing, shownRecords), c.account())
	}
}

// givenParts names what is set in a record, so that records can be compared and printed part by part.
func givenParts(r response.Record) map[string]string {
	parts := map[string]string{"id": r.ID, "url": r.URL, "title": r.Title, "text": r.Text}
	maps.DeleteFunc(parts, func(_, value string) bool { return value == "" })
	for name, value := range r.Fields {
		parts[fmt.Sprintf("field %q", name)] = value
	}
	if len(r.Tables) > 0 {
		parts["tables"] = fmt.Sprintf("%q", r.Tables)
	}
	for _, link := range r.Links {
		parts[fmt.Sprintf("link %q", link.Text)] += link.URL
	}
	return parts
}

// nearestTo returns the record that has most of the wanted parts, and how it differs in the rest. It
// is nil if none has any.
func nearestTo(want map[string]string, records []map[string]string) (nearest map[string]string, wrong []string) {
	most := 0
	for _, record := range records {
		same := 0
		for name, value := range want {
			if record[name] == value {
				same++
			}
		}
		if same > most {
			nearest, most = record, same
		}
	}
	return nearest, differences(nearest, want, slices.Sorted(maps.Keys(want)))
}

func differences(got, want map[string]string, names []string) (wrong []string) {
	for _, name := range names {
		if got[name] != want[name] {
			wrong = append(wrong, fmt.Sprintf("%s %q, not %q", name, got[name], want[name]))
		}
	}
	return wrong
}

func describe(parts map[string]string) string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		texts = append(texts, fmt.Sprintf("%s %q", name, parts[name]))
	}
	return strings.Join(texts, ", ")
}
