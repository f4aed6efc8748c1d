package project

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const module = "github.com/hiddenweb-go/hiddenweb"

// sampleImports are the packages that a sample may use without importing them.
var sampleImports = []string{
	"cmp", "context", "errors", "fmt", "log", "os", "regexp", "testing", "time", "net/http", "net/url", "encoding/json", module,
	module + "/formmodel", module + "/frontier", module + "/hiddenwebtest", module + "/matcher",
	module + "/probe", module + "/recipe", module + "/response", module + "/robots",
	module + "/archive", module + "/adapter/sqlite", module + "/adapter/browser", module + "/adapter/warc",
}

func manual(t *testing.T) map[string]string {
	t.Helper()
	// The test cache misses the change of directory in TestMain. Unless it sees one here, it watches
	// the wrong files, and gives an old result after a page is edited.
	t.Chdir(".")
	paths, _ := filepath.Glob("docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		pages[path] = readPage(t, path)
	}
	return pages
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A sample is a whole program, or declarations.
func TestEverySampleCompiles(t *testing.T) {
	testenv.Long(t)
	dir, overlay := t.TempDir(), map[string]string{}
	args := []string{"build", "-o", os.DevNull, "-overlay", filepath.Join(dir, "overlay.json")}
	for path, text := range manual(t) {
		for i, m := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(text, -1) {
			name := fmt.Sprintf("sample_%s_%d", strings.TrimSuffix(filepath.Base(path), ".md"), i)
			overlay[name+"/sample.go"] = filepath.Join(dir, name+".go")
			args = append(args, "./"+name)
			if err := os.WriteFile(overlay[name+"/sample.go"], []byte(asFile(m[1])), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	replace, _ := json.Marshal(map[string]map[string]string{"Replace": overlay}) // strings always encode
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), replace, 0o600); err != nil {
		t.Fatal(err)
	}
	if len(overlay) == 0 {
		t.Fatal("found no samples")
	}
	goTool(t, args...)
}

func asFile(sample string) string {
	if strings.HasPrefix(sample, "package ") {
		return sample
	}
	var file strings.Builder
	file.WriteString("package sample\n")
	code := regexp.MustCompile(`"[^"\n]*"|//.*`).ReplaceAllString(sample, "")
	for _, path := range sampleImports {
		if regexp.MustCompile(`[^.\w]` + filepath.Base(path) + `\.[A-Z]`).MatchString(code) {
			fmt.Fprintf(&file, "import %q\n", path)
		}
	}
	return file.String() + sample
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for _, path := range []string{"CONTRIBUTING.md", "SECURITY.md", "CHANGELOG.md"} {
		pages[path] = readPage(t, path)
	}
	localLink := regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)\s]+))?\)`)
	for path, text := range pages {
		for _, m := range localLink.FindAllStringSubmatch(withoutCodeBlocks(text), -1) {
			target, anchor := path, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, m[1], err)
				continue
			}
			if anchor != "" && filepath.Ext(target) == ".md" && !anchors(readPage(t, target))[anchor] {
				t.Errorf("%s links to #%s, but %s has no such heading", path, anchor, target)
			}
		}
	}
}

// anchors are the names that GitHub gives to a page's headings: "JSON, XML and CSV" is json-xml-and-csv.
func anchors(page string) map[string]bool {
	names := map[string]bool{}
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(withoutCodeBlocks(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(m[1]), "")
		names[strings.ReplaceAll(words, " ", "-")] = true
	}
	return names
}

// withoutCodeBlocks keeps a comment in a shell sample from passing for a heading.
func withoutCodeBlocks(page string) string {
	return regexp.MustCompile("(?s)```.*?```").ReplaceAllString(page, "")
}

func TestEveryDependencyHasItsLicenceListed(t *testing.T) {
	testenv.Long(t)
	page := manual(t)[filepath.Join("docs", "licences.md")]
	for path := range strings.FieldsSeq(goTool(t, "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./...")) {
		repository := regexp.MustCompile(`^github\.com/[^/]+/[^/]+|.+`).FindString(path)
		if path != module && !strings.Contains(page, "`"+repository+"`") {
			t.Errorf("docs/licences.md lacks %s", repository)
		}
	}
}
