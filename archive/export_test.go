package archive

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"reflect"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// madeRecords is a store whose records are made as they are read.
type madeRecords struct {
	store.Reader
	n      int
	record func(i int) response.Record
	err    error // follows the records
}

func (m madeRecords) Matches(context.Context, store.Search) iter.Seq2[*store.Result, error] {
	return func(yield func(*store.Result, error) bool) {
		for i := range m.n {
			if !yield(&store.Result{Record: m.record(i), Site: "a.example", Form: "f", Query: map[string][]string{"q": {"R&D"}}}, nil) {
				return
			}
		}
		if m.err != nil {
			yield(nil, m.err)
		}
	}
}

func archiveMaking(n int, record func(i int) response.Record) *Archive {
	return &Archive{reader: madeRecords{n: n, record: record}}
}

func archiveHolding(records ...response.Record) *Archive {
	return archiveMaking(len(records), func(i int) response.Record { return records[i] })
}

func TestJSONLinesKeepRecordsWhole(t *testing.T) {
	records := []response.Record{
		{ID: "1", URL: "https://a.example/?a&b", Text: "=1\r\n" + strings.Repeat("é", 40_000), Fields: map[string]string{"title": "<b>"}},
		{ID: "2", Fields: map[string]string{}},
	}
	var out strings.Builder
	tally, err := archiveHolding(records...).WriteJSONLines(t.Context(), &out, Filter{})
	if err != nil || tally != (Tally{Written: 2}) || !strings.Contains(out.String(), "?a&b") {
		t.Fatalf("%+v, %v, %.100s", tally, err, out.String())
	}
	var got []response.Record
	for line := range strings.Lines(out.String()) {
		var result hiddenweb.Result
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			t.Fatal(err)
		}
		got = append(got, result.Record)
	}
	if !reflect.DeepEqual(got, records) {
		t.Errorf("got %.200v", got)
	}
}

type fullDisk struct{}

var errFullDisk = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFullDisk }

func TestExportsReportFailures(t *testing.T) {
	record := func(int) response.Record { return response.Record{URL: "https://a.example/"} }
	errDamaged := errors.New("damaged")
	for name, write := range map[string]func(*Archive, context.Context, io.Writer, Filter) (Tally, error){
		"jsonl": (*Archive).WriteJSONLines, "csv": (*Archive).WriteCSV, "sitemap": (*Archive).WriteSitemap,
		"index": func(a *Archive, ctx context.Context, w io.Writer, filter Filter) (Tally, error) {
			return a.WriteSitemapIndex(ctx, io.Discard, filter, func(_ int, write func(io.Writer) error) (string, error) {
				return "https://a.example/1.xml", write(w)
			})
		},
	} {
		for _, c := range []struct {
			archive *Archive
			w       io.Writer
			want    error
		}{
			{archiveMaking(1, record), fullDisk{}, errFullDisk},
			{archiveMaking(1000, record), fullDisk{}, errFullDisk},
			{&Archive{reader: madeRecords{n: 1, record: record, err: errDamaged}}, io.Discard, errDamaged},
			{New(nil), io.Discard, errNoStore},
		} {
			if _, err := write(c.archive, t.Context(), c.w, Filter{}); !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", name, err, c.want)
			}
		}
	}
}
