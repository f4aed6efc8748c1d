package project

import (
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/promised"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, messages.String())
	}
	return string(out)
}

func TestExportedAPIIsAsPromised(t *testing.T) {
	testenv.Long(t)
	compiled := map[string]string{}
	for line := range strings.Lines(goTool(t, "list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./...")) {
		if path, file, ok := strings.Cut(strings.TrimSpace(line), " "); ok && !strings.Contains(path, "/internal/") {
			compiled[path] = file
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var features []string
	for path := range compiled {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		features = append(features, promised.Features(pkg)...)
	}
	promised.Check(t, "api/go.txt", features)
}

func TestRootCompilesNoAdapter(t *testing.T) {
	allowed := regexp.MustCompile(`^(golang\.org/x/|go\.yaml\.in/yaml/|github\.com/(goodsign/monday|go-playground/locales|tdewolff/parse|andybalholm/cascadia|temoto/robotstxt|nlnwa/whatwg-url|` +
		`bits-and-blooms/bitset|blevesearch/snowballstem|agnivade/levenshtein|theory/jsonpath|hiddenweb-go/hiddenweb))`)
	for pkg := range strings.FieldsSeq(goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".")) {
		if !allowed.MatchString(pkg) || strings.Contains(pkg, "/adapter/") {
			t.Errorf("importing the root package compiles %s", pkg)
		}
	}
}
