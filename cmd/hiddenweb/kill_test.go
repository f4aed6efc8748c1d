package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var kills = flag.Int("kills", 8, "how often TestKilledCrawl and TestKilledNights kill the crawl")

// asCommand makes the test binary act as the command, so that tests can run it as a process.
const asCommand = "HIDDENWEB_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	testenv.CollectLessOften()
	os.Exit(m.Run())
}

func process(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// countIDs counts the whole record lines of an output.
func countIDs(output []byte) map[string]int {
	ids := map[string]int{}
	for line := range bytes.Lines(output) {
		var record hiddenweb.Result
		if json.Unmarshal(line, &record) == nil {
			ids[record.ID]++
		}
	}
	return ids
}

func TestKilledCrawl(t *testing.T) {
	site := hiddenwebtest.Books(60**kills, 1)
	site.Ranked, site.Cap, site.PageSize = true, 300, 5
	var requests, killAt atomic.Int64
	due := make(chan struct{}, 1)
	home := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == killAt.Load() {
			due <- struct{}{}
		}
		site.ServeHTTP(w, r)
	}))
	dir := t.TempDir()
	want := countIDs([]byte(command(t.Context(), local("crawl", home, "--store", filepath.Join(dir, "unbroken.db"))...).stdout))
	unbroken := int(requests.Swap(0))

	store := filepath.Join(dir, "killed.db")
	asked, read, worst := map[string]bool{}, len(site.Requests()), 0
	// tally counts the requests of the latest run that an earlier one had made.
	tally := func() {
		log, repeated := site.Requests()[read:], 0
		for _, request := range log {
			if asked[request.Path+request.Values.Encode()] {
				repeated++
			}
		}
		for _, request := range log {
			asked[request.Path+request.Values.Encode()] = true
		}
		read, worst = read+len(log), max(worst, repeated)
	}
	random := rand.New(rand.NewPCG(7, 7))
	var printed bytes.Buffer
	for range *kills {
		killAt.Store(requests.Load() + 1 + random.Int64N(int64(3*unbroken / *kills / 2)))
		crawl := process(t, local("crawl", home, "--store", store)...)
		crawl.Stdout = &printed
		if err := crawl.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- crawl.Wait() }()
		select {
		case <-due:
			time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond) // anywhere in a page's work
			_ = crawl.Process.Kill()                                        // it may just have ended
			<-ended
			printed.WriteByte('\n')
			tally()
		case err := <-ended:
			t.Fatalf("the crawl ended before it was killed: %v", err)
		}
	}
	killAt.Store(0)
	printed.WriteString(command(t.Context(), local("crawl", home, "--store", store)...).stdout)
	tally()

	stored := countIDs([]byte(command(t.Context(), "export", "--store", store, "--format", "jsonl").stdout))
	if len(want) < len(site.Records)/2 {
		t.Fatalf("the unbroken crawl found only %d records", len(want))
	}
	if !maps.Equal(stored, want) {
		t.Errorf("the store has %d records, and an unbroken crawl %d", len(stored), len(want))
	}
	if got := countIDs(printed.Bytes()); !maps.EqualFunc(got, want, func(n, _ int) bool { return n >= 1 }) {
		t.Errorf("printed %d records, want %d", len(got), len(want))
	}
	repeated := int(requests.Load()) - unbroken
	t.Logf("%d records; %d kills cost %d repeated requests on top of %d, and one at most %d", len(want), *kills, repeated, unbroken, worst)
	if repeated > 8**kills || worst > 8 {
		t.Error("too many repeated requests")
	}
}
