package hiddenweb

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
)

func TestAWorkerTakesAJobsHeaderFromItsOwn(t *testing.T) {
	job := Job{Seeds: []string{"https://a.example/"}, Header: http.Header{"X-Key": {"key-of-a"}}}
	saved, err := writeSettings(Config{}, job, false)
	if err != nil || strings.Contains(string(saved), "key-of-a") {
		t.Fatalf("got %v and %s", err, saved)
	}
	s, _ := readSettings(saved)
	if got, err := markedHeader(s.Header, http.Header{"x-key": {"key-of-b", "key-of-a"}, "Cookie": {"c=d"}}); err != nil || !reflect.DeepEqual(got, job.Header) {
		t.Errorf("got %v and %v", got, err)
	}
	for _, offered := range []http.Header{nil, {"X-Key": {"key-of-b"}}} {
		worker := Engine{config: Config{WorkerHeader: offered}}
		if _, _, err := worker.join(t.Context(), nil, saved); err == nil || !strings.Contains(err.Error(), "X-Key") {
			t.Errorf("a worker with %v: got %v", offered, err)
		}
	}
}
