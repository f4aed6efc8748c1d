package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func crawledStore(t *testing.T) string {
	t.Helper()
	store := filepath.Join(t.TempDir(), "cars.db")
	if code := run(t.Context(), local("crawl", serve(t, hiddenwebtest.Cars(30, 1)), "--store", store), io.Discard, io.Discard); code != exitDone {
		t.Fatalf("crawl: exit status %d", code)
	}
	return store
}

func TestReportCommand(t *testing.T) {
	store, output := crawledStore(t), filepath.Join(t.TempDir(), "report.html")
	for _, tc := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"report", "--store", store, "-o", output}, exitDone, "Wrote"},
		{[]string{"report", "--store", store, "-o", store}, exitUsage, "the store itself"},
		{[]string{"report", "--store", store + ".missing", "-o", output}, exitFailed, ".missing"},
		{[]string{"report"}, exitUsage, "--store"},
		{[]string{"serve", "--store", store, "--addr", "8080"}, exitUsage, "like :8080"},
		{[]string{"demo", "--store", store}, exitUsage, "needs a new file"},
	} {
		var stderr strings.Builder
		if code := run(t.Context(), tc.args, io.Discard, &stderr); code != tc.code || !strings.Contains(stderr.String(), tc.says) {
			t.Errorf("%q: exit status %d, and %q", tc.args, code, &stderr)
		}
	}
	page, err := os.ReadFile(output)
	for _, want := range []string{"30 records from 127.0.0.1", "records were found", "Most linked pages", "/item/"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the report lacks %q (%v)", want, err)
		}
	}
}

func TestServeAnswersItsOwnHostUntilInterrupted(t *testing.T) {
	store := crawledStore(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- run(ctx, []string{"serve", "--store", store, "--addr", ":0"}, stdout, io.Discard)
		_ = stdout.Close()
	}()
	url, _ := bufio.NewReader(printed).ReadString('\n')
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it printed %q", url)
	}
	for _, tc := range []struct{ host, path, want string }{
		{"", "", "30 records"},
		{"localhost:8080", "?q=toyota", "<mark>Toyota</mark>"},
		{"[::1]:8080", "other", "Back to the report"},
		{"localhost.example", "", "Open the report at"},
	} {
		req, _ := http.NewRequest(http.MethodGet, strings.TrimSpace(url)+tc.path, nil)
		req.Host = tc.host
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		if _ = resp.Body.Close(); !strings.Contains(string(body), tc.want) {
			t.Errorf("%+v: status %d, and no such text", tc, resp.StatusCode)
		}
	}
	wantPage := func(want string) {
		t.Helper()
		resp, err := http.Get(strings.TrimSpace(url))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		if _ = resp.Body.Close(); !strings.Contains(string(body), want) {
			t.Errorf("status %d, and no %q", resp.StatusCode, want)
		}
	}
	if runtime.GOOS != "windows" { // where an open file cannot be deleted
		_ = os.Remove(store)
		if code := run(ctx, local("crawl", serve(t, hiddenwebtest.Cars(12, 1)), "--store", store), io.Discard, io.Discard); code != exitDone {
			t.Fatalf("crawl: exit status %d", code)
		}
		wantPage("12 records from")
		_ = os.Remove(store)
		wantPage("The store cannot be opened now")
	}
	if interrupt(); <-exit != exitInterrupted {
		t.Error("it did not stop cleanly")
	}
}
