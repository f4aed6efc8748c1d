package hiddenweb_test

import (
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestRootCompilesNoAdapter(t *testing.T) {
	allowed := regexp.MustCompile(`^(golang\.org/x/|github\.com/(andybalholm/cascadia|temoto/robotstxt|nlnwa/whatwg-url|` +
		`bits-and-blooms/bitset|blevesearch/snowballstem|agnivade/levenshtein|hiddenweb-go/hiddenweb))`)
	for pkg := range strings.FieldsSeq(goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".")) {
		if !allowed.MatchString(pkg) || strings.Contains(pkg, "/adapter/") {
			t.Errorf("importing the root package compiles %s", pkg)
		}
	}
}

// go doc does not look through an alias, so its comment has to list the fields.
func TestAliasesDocumentTheirFields(t *testing.T) {
	for _, typ := range []reflect.Type{
		reflect.TypeFor[hiddenweb.Result](), reflect.TypeFor[hiddenweb.Progress](),
		reflect.TypeFor[hiddenweb.Form](), reflect.TypeFor[hiddenweb.Problem](),
	} {
		doc := strings.Join(strings.Fields(goTool(t, "doc", ".", typ.Name())), " ")
		for field := range typ.Fields() {
			want := strings.TrimPrefix(field.Type.String(), "store.")
			if !field.Anonymous {
				want = field.Name + " " + want
			}
			if !strings.Contains(doc, want) {
				t.Errorf("the documentation of %s lacks %q", typ.Name(), want)
			}
		}
	}
}
