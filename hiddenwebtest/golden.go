package hiddenwebtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

const updateFlag = "hiddenwebtest.update"

// update is a flag only in a test binary, since programs import this package too.
var update = func() *bool {
	if !testing.Testing() {
		return new(bool)
	}
	return flag.Bool(updateFlag, false, "write the golden files of hiddenwebtest, and do not compare with them")
}()

// Golden fails the test unless the crawl gave just the records in a file of JSON Lines, in any order.
// Which query found a record, and when, is no part of it, and links are only if the file has any. A failure prints the records that are
// missing, changed and unexpected, and the queries that were sent.
//
// With go test -hiddenwebtest.update it writes the file instead. A crawl with no records always fails.
func (c *Crawled) Golden(t testing.TB, path string) {
	t.Helper()
	records := make([]response.Record, len(c.Results))
	for i, result := range c.Results {
		records[i] = result.Record
	}
	if *update {
		if err := writeGolden(path, records); err != nil {
			t.Fatalf("%s was not written: %v\n%s", path, err, c.account())
		}
		return
	}
	want, err := readGolden(path)
	if err != nil {
		t.Fatalf("%v\nTo write the file, run go test -%s", err, updateFlag)
	}
	if !slices.ContainsFunc(want, func(r response.Record) bool { return len(r.Links) > 0 }) {
		for i := range records {
			records[i].Links = nil
		}
	}
	if report := compare(records, want); report != "" {
		t.Errorf("the records differ from %s; to accept them, run go test -%s\n%s%s", path, updateFlag, report, c.account())
	}
}

// writeGolden sorts the records, so that a change of strategy leaves the file as it is.
func writeGolden(path string, records []response.Record) error {
	if len(records) == 0 {
		return errors.New("there are no records")
	}
	slices.SortFunc(records, func(a, b response.Record) int {
		return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

func readGolden(path string) (records []response.Record, _ error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var record response.Record
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		records = append(records, record)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s holds no records", path)
	}
	return records, nil
}

// compare pairs records by their IDs, and lists how they differ. It is empty if they do not.
func compare(got, want []response.Record) string {
	left := map[string]response.Record{}
	for _, record := range got {
		left[record.ID] = record
	}
	var missing, changed, unexpected []string
	for _, record := range want {
		came, ok := left[record.ID]
		delete(left, record.ID)
		if !ok {
			missing = append(missing, label(record))
			continue
		}
		has, had := givenParts(came), givenParts(record)
		names := slices.AppendSeq(slices.Collect(maps.Keys(has)), maps.Keys(had))
		slices.Sort(names)
		if wrong := differences(has, had, slices.Compact(names)); len(wrong) > 0 {
			changed = append(changed, label(record)+" has "+strings.Join(wrong, "; "))
		}
	}
	for _, record := range got {
		if _, ok := left[record.ID]; ok {
			unexpected = append(unexpected, label(record))
		}
	}
	return list("Missing", missing, shownRecords) + list("Changed", changed, shownRecords) + list("Unexpected", unexpected, shownRecords)
}

func label(r response.Record) string {
	return fmt.Sprintf("%.80q (%s)", cmp.Or(r.Title, r.Text), strings.TrimSpace("id "+r.ID+" "+r.URL))
}
