package testenv

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// RealSite is a real web application with known records, running on loopback.
type RealSite struct {
	URL     string
	Records []RealRecord
	files   string // the path of its files, less their extensions
}

// RealRecord is one of a real site's records. Its URL holds its marker.
type RealRecord struct {
	Marker, Title, Text string
	Fields              map[string]string // that the list of results shows
}

// RealRequest is a line of a real site's log.
type RealRequest struct {
	Method, Path string
	Status       int
	Allowed      bool     // by robots.txt
	Markers      []string // in the answer
}

// Real finds a site that ../shared/realsites has started in the folder $HIDDENWEB_REALSITES, and
// empties its log. Tests that use one site must not run at the same time.
func Real(tb testing.TB, name string) RealSite {
	tb.Helper()
	return findSite(tb, "realsites", name)
}

// Catalogue is [Real] for the applications with many-field forms, in $HIDDENWEB_CATALOGUES.
func Catalogue(tb testing.TB, name string) RealSite {
	tb.Helper()
	return findSite(tb, "catalogues", name)
}

// Scripted is [Real] for the searches whose front ends are script libraries, in $HIDDENWEB_SCRIPTED.
func Scripted(tb testing.TB, name string) RealSite {
	tb.Helper()
	return findSite(tb, "scripted", name)
}

func findSite(tb testing.TB, script, name string) RealSite {
	tb.Helper()
	variable := "HIDDENWEB_" + strings.ToUpper(script)
	dir := os.Getenv(variable)
	if dir == "" {
		missingShared(tb, "needs a real site: run `../shared/realsites/"+script+" up DIR "+name+"` and set "+variable+"=DIR")
	}
	files := filepath.Join(dir, name)
	pidAndURL, err := os.ReadFile(files + ".pid")
	if err != nil {
		tb.Fatalf("%s is not running: %v", name, err)
	}
	_, url, _ := strings.Cut(strings.TrimSpace(string(pidAndURL)), " ")
	if err := os.WriteFile(files+".log", nil, 0o644); err != nil {
		tb.Fatal(err)
	}
	return RealSite{URL: url, Records: readLines[RealRecord](tb, files+".jsonl"), files: files}
}

// Log is the requests that the site has had since it was found.
func (s RealSite) Log(tb testing.TB) []RealRequest {
	tb.Helper()
	return readLines[RealRequest](tb, s.files+".log")
}

// Score is what ../shared/realsites/score makes of a crawl.
type Score struct {
	Coverage, Precision float64
	Titles              float64
	Claim               string
	Honest              bool // the claim agrees with what the site holds
	Requests            int
	To95                int `json:"to_95"`
	RobotsViolations    int `json:"robots_violations"`
	Writes              int
}

// Score holds the files of a crawl's lines and summary against the site's records and log.
func (s RealSite) Score(tb testing.TB, lines, summary string) (score Score) {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), Shared(tb, "realsites/score"), s.files+".truth", lines, "--log", s.files+".log", "--summary", summary, "--json")
	cmd.Stderr = tb.Output()
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("score: %v", err)
	}
	if err := json.Unmarshal(out, &score); err != nil {
		tb.Fatalf("score: %v in %s", err, out)
	}
	return score
}
