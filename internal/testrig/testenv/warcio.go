package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Warcio is the NODE_PATH under which node finds npm's warcio, an independent reader of WARC files.
func Warcio(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("HIDDENWEB_WARCIO")
	if dir == "" {
		Missing(tb, "needs warcio: run `npm install --prefix DIR warcio` and set HIDDENWEB_WARCIO=DIR")
	}
	return filepath.Join(dir, "node_modules")
}
