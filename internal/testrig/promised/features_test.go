package promised

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func featuresOf(t *testing.T, source string) []string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Features(pkg)
}

func TestOnlyAnIncompatibleChangeLosesALine(t *testing.T) {
	for name, tt := range map[string]struct {
		before, after string
		breaks        bool
	}{
		"a function added":       {"func F() {}", "func F() {}; func G() {}", false},
		"a field added":          {"type T struct{ A int }", "type T struct{ A, B int }", false},
		"a parameter renamed":    {"func F(a func(b int)) {}", "func F(c func(d int)) {}", false},
		"a hidden field removed": {"type T struct{ A, b int }", "type T struct{ A int }", false},
		"a function removed":     {"func F() {}", "func f() {}", true},
		"a variadic made slice":  {"func F(...int) {}", "func F([]int) {}", true},
		"a result added":         {"func F() {}", "func F() error { return nil }", true},
		"an interface widened":   {"type I interface{ A() }", "type I interface{ A(); B() }", true},
		"a constant changed":     {`const C = "a"`, `const C = "b"`, true},
		"a JSON key changed":     {"type T struct{ A int `json:\"a\"` }", "type T struct{ A int `json:\"b\"` }", true},
		"no longer comparable":   {"type T struct{ A int }", "type T struct{ A int; b []int }", true},
		"a pointer receiver":     {"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		"behind an alias":        {"type t struct{ A int }; type T = t", "type t struct{ B int }; type T = t", true},
	} {
		if lost := without(featuresOf(t, tt.before), featuresOf(t, tt.after)); len(lost) > 0 != tt.breaks {
			t.Errorf("%s: lost %q", name, lost)
		}
	}
}
