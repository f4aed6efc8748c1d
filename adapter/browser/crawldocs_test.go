package browser_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// buildManual has Sphinx build pages that nothing links to, and returns the site's folder.
func buildManual(t *testing.T, pages int) string {
	t.Helper()
	sphinx, err := exec.LookPath("sphinx-build")
	if err != nil {
		testenv.Missing(t, "needs sphinx-build, from the package python3-sphinx")
	}
	vocabulary := strings.Fields(`garden soil water seed root leaf flower fruit branch shade frost compost prune harvest
		mulch weed border hedge lawn bulb pollen orchard trellis meadow gravel pond moss fern clover thistle willow cedar
		maple birch tulip poppy daisy violet lavender sage thyme basil fennel radish turnip barley quince medlar damson`)
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 4, uint64(len(vocabulary)-1))
	files := map[string]string{
		"conf.py":   "project = 'Garden notes'\nhtml_copy_source = False\nhtml_use_index = False\n",
		"index.rst": "Garden notes\n============\n\nNotes on the garden: its soil, water and seed. Use the search to find one.\n",
	}
	for i := range pages {
		text := fmt.Sprintf(":orphan:\n\n%s %d\n%s\n\n", vocabulary[random.IntN(len(vocabulary))], i, strings.Repeat("=", 30))
		var words []string
		for range 4 {
			words = append(words, vocabulary[zipf.Uint64()])
		}
		files[fmt.Sprintf("plot%d.rst", i)] = text + strings.Join(words, " ") + "\n"
	}
	source, site := t.TempDir(), t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(source, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.CommandContext(t.Context(), sphinx, "-q", "-d", t.TempDir(), source, site).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return site
}

func TestCrawlHarvestsASphinxSite(t *testing.T) {
	testenv.Slow(t)
	const pages, enough = 300, 285
	b := openBrowser(t)
	site := httptest.NewServer(http.FileServer(http.Dir(buildManual(t, pages))))
	defer site.Close()
	found := func(c *catch) (n int) {
		for i := range pages {
			n += min(c.urls[fmt.Sprintf("%s/plot%d.html", site.URL, i)], 1)
		}
		return n
	}
	// The crawl would go on for minutes to find the last few, and to make sure that nothing is left.
	c := crawlUntil(t, hiddenweb.Config{Browser: b}, hiddenweb.Job{Seeds: []string{site.URL + "/"}}, func(c *catch) bool { return found(c) >= enough })
	if t.Logf("%d of %d documents", found(c), pages); found(c) < enough {
		t.Errorf("want 95%%; problems: %v", c.Problems)
	}
}
