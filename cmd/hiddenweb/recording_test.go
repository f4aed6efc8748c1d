package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// warcRecord is a request or a response, as warcio reads it.
type warcRecord struct {
	Type, URL string
	Line      string // the first of its HTTP message
	Sound     bool   // both of its digests are right
}

func readWithWarcio(t *testing.T, path string) []warcRecord {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", filepath.Join("testdata", "readwarc.cjs"), path)
	cmd.Env, cmd.Stderr = append(os.Environ(), "NODE_PATH="+testenv.Warcio(t)), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return lines[warcRecord](t, outcome{stdout: string(out)})
}

// checkWithWarcio requires that a recording hold just the exchanges of a server's log.
func checkWithWarcio(t *testing.T, path string, log []testenv.RealRequest) {
	t.Helper()
	records := readWithWarcio(t, path)
	if len(records) != 2*len(log) {
		t.Fatalf("warcio found %d records for %d exchanges", len(records), len(log))
	}
	for i, served := range log {
		request, response := records[2*i], records[2*i+1]
		if request.Line != served.Method+" "+served.Path+" HTTP/1.1" || !strings.HasPrefix(response.Line, fmt.Sprint("HTTP/1.1 ", served.Status)) ||
			!strings.HasSuffix(response.URL, served.Path) || !request.Sound || !response.Sound {
			t.Errorf("%s %s, answered with %d, is recorded as %+v and %+v", served.Method, served.Path, served.Status, request, response)
		}
	}
}

// The check of digests can fail, and so can the command.
func TestOneChangedByteIsNoticed(t *testing.T) {
	site, path := serve(t, simsite.Cars(30, 1)), filepath.Join(t.TempDir(), "crawl.warc")
	command(t.Context(), local("crawl", "--warc", path, site)...)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	damaged := file(t, "damaged.warc", string(bytes.Replace(text, []byte("Toyota"), []byte("Toyoda"), 1)))
	if o := command(t.Context(), "crawl", "--replay", damaged, site); o.status == exitDone || o.stdout != "" || !strings.Contains(o.stderr, "damaged in the record at byte") {
		t.Errorf("exit status %d: %s", o.status, o.stderr)
	}
	t.Run("by warcio", func(t *testing.T) {
		for path, want := range map[string]int{path: 0, damaged: 1} {
			if unsound := slices.DeleteFunc(readWithWarcio(t, path), func(r warcRecord) bool { return r.Sound }); len(unsound) != want {
				t.Errorf("in %s, %v have wrong digests; want %d", filepath.Base(path), unsound, want)
			}
		}
	})
}

func TestReplaySaysWhatTheRecordingLacks(t *testing.T) {
	site, path := serve(t, simsite.Cars(200, 1)), filepath.Join(t.TempDir(), "crawl.warc.gz")
	command(t.Context(), local("crawl", "--max-requests", "4", "--warc", path, site)...)
	o := command(t.Context(), "crawl", "--replay", path, site)
	for _, want := range []string{"Incomplete", "The recording lacks some requests", "GET " + site + "search?", ": not in the recording"} {
		if !strings.Contains(o.stderr, want) {
			t.Errorf("the summary lacks %q:\n%s", want, o.stderr)
		}
	}
}
