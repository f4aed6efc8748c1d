package project

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool
}

// Checking types takes seconds, where compiling every dependency again takes minutes.
func TestCodeTypeChecksForOtherSystems(t *testing.T) {
	testenv.Slow(t)
	for system, processor := range map[string]string{"linux": "arm64", "darwin": "arm64", "windows": "amd64"} {
		t.Run(system, func(t *testing.T) {
			t.Setenv("GOOS", system)
			t.Setenv("GOARCH", processor)
			t.Setenv("CGO_ENABLED", "0")
			checked := map[string]*types.Package{"unsafe": types.Unsafe}
			list := goTool(t, "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,DepOnly", "./...")
			for decoder := json.NewDecoder(strings.NewReader(list)); decoder.More(); { // dependencies come first
				var pkg listed
				if err := decoder.Decode(&pkg); err != nil {
					t.Fatal(err)
				}
				if checked[pkg.ImportPath] == nil {
					checked[pkg.ImportPath] = typeCheck(t, pkg, checked)
				}
			}
		})
	}
}

func typeCheck(t *testing.T, pkg listed, checked map[string]*types.Package) *types.Package {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	config := types.Config{Importer: importsOf{pkg, checked}, IgnoreFuncBodies: pkg.DepOnly}
	result, err := config.Check(pkg.ImportPath, positions, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

type importsOf struct {
	listed
	checked map[string]*types.Package
}

func (i importsOf) Import(path string) (*types.Package, error) {
	return i.checked[cmp.Or(i.ImportMap[path], path)], nil
}
