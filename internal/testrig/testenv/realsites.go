package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// RealSite is a real web application with known records, running on loopback.
type RealSite struct {
	URL     string
	Records []RealRecord
	log     string
}

// RealRecord is one of a real site's records. Its URL holds its marker.
type RealRecord struct{ Marker, Title, Text string }

// RealRequest is a line of a real site's log.
type RealRequest struct {
	Method, Path string
	Allowed      bool     // by robots.txt
	Markers      []string // in the answer
}

// Real finds a site that ../shared/realsites has started in the folder $HIDDENWEB_REALSITES, and
// empties its log. Tests that use one site must not run at the same time.
func Real(tb testing.TB, name string) RealSite {
	tb.Helper()
	dir := os.Getenv("HIDDENWEB_REALSITES")
	if dir == "" {
		missingShared(tb, "needs the real sites: run `../shared/realsites/realsites up DIR` and set HIDDENWEB_REALSITES=DIR")
	}
	pidAndURL, err := os.ReadFile(filepath.Join(dir, name+".pid"))
	if err != nil {
		tb.Fatalf("%s is not running: %v", name, err)
	}
	_, url, _ := strings.Cut(strings.TrimSpace(string(pidAndURL)), " ")
	site := RealSite{URL: url, Records: readLines[RealRecord](tb, filepath.Join(dir, name+".jsonl")), log: filepath.Join(dir, name+".log")}
	if err := os.WriteFile(site.log, nil, 0o644); err != nil {
		tb.Fatal(err)
	}
	return site
}

// Log is the requests that the site has had since Real.
func (s RealSite) Log(tb testing.TB) []RealRequest {
	tb.Helper()
	return readLines[RealRequest](tb, s.log)
}
