package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestHarvestStreamsRecordsThroughOurFetcher(t *testing.T) {
	library := hiddenwebtest.Books(100, 1)
	fetcher := &countingFetcher{next: library}
	service, err := newService(fetcher)
	if err != nil {
		t.Fatal(err)
	}
	answer := httptest.NewRecorder()
	service.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/harvest?site=library", nil))

	if lines := strings.Count(answer.Body.String(), "\n"); lines < 95 || lines > 100 {
		t.Errorf("got %d records of 100", lines)
	}
	if got, want := int(fetcher.requests.Load()), len(library.Requests()); got != want {
		t.Errorf("the fetcher saw %d of the site's %d requests", got, want)
	}
}
