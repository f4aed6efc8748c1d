package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestHarvestStreamsRecordsThroughOurFetcher(t *testing.T) {
	library := hiddenwebtest.Books(100, 1)
	fetcher := &countingFetcher{next: library}
	service, err := newService(t.Context(), fetcher)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = service.Close() }()
	answer := httptest.NewRecorder()
	service.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/harvest?site=library", nil))

	if lines := strings.Count(answer.Body.String(), "\n"); lines < 95 || lines > 100 {
		t.Errorf("got %d records of 100", lines)
	}
	if got, want := int(fetcher.requests.Load()), len(library.Requests()); got != want {
		t.Errorf("the fetcher saw %d of the site's %d requests", got, want)
	}
}

func TestLookupTellsFoundFromAbsentAndFailed(t *testing.T) {
	fault := 0
	library := &hiddenwebtest.Site{
		Columns: []string{"Title", "Author"},
		Records: [][]string{{"Tides", "Ann Marsh"}, {"Hedges", "Tom Field"}, {"Estuaries", "Ann Marsh"}},
		Fault:   func(int) int { return fault },
	}
	service, err := newService(t.Context(), library)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = service.Close() }()
	for _, tc := range []struct {
		words                  string
		fault, status, records int
	}{
		{words: "marsh", status: http.StatusOK, records: 2},
		{words: "marsh", status: http.StatusOK, records: 2},
		{words: "volcanoes", status: http.StatusNotFound},
		{words: "", status: http.StatusBadRequest},
		{words: "hedges", fault: http.StatusGone, status: http.StatusBadGateway},
	} {
		fault = tc.fault
		answer := httptest.NewRecorder()
		service.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/lookup?q="+tc.words, nil))
		var found hiddenweb.Lookup
		if err := json.Unmarshal(answer.Body.Bytes(), &found); err != nil || answer.Code != tc.status || len(found.Records) != tc.records {
			t.Errorf("%+v: got %d, %s", tc, answer.Code, answer.Body)
		}
	}
}
