package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// notLibrary are the directories whose code may speak of the command.
var notLibrary = []string{".git", "bench", "cmd", "examples", "internal/bench", "internal/testrig"}

// A program that embeds the library has no flags, so a message must name the Go field.
// cmd/hiddenweb/advice.go puts the flag in its place for the command's users.
func TestLibraryTextsNameNoFlag(t *testing.T) {
	promised, err := os.ReadFile("api/flags.txt")
	if err != nil {
		t.Fatal(err)
	}
	flagName := regexp.MustCompile(`--[a-z][a-z-]*`)
	flags := flagName.FindAllString(string(promised), -1)
	if !slices.Contains(flags, "--post") {
		t.Fatalf("the command's flags were not read: %q", flags)
	}
	subcommand := regexp.MustCompile("['`]hiddenweb [a-z]+")
	for position, text := range libraryTexts(t) {
		for _, name := range flagName.FindAllString(text, -1) {
			if slices.Contains(flags, name) {
				t.Errorf("%s names %s: name the Go field, and add it to cmd/hiddenweb/advice.go", position, name)
			}
		}
		if subcommand.MatchString(text) {
			t.Errorf("%s names a subcommand: %q", position, text)
		}
	}
}

// libraryTexts are the library's string literals, by their positions.
func libraryTexts(t *testing.T) map[token.Position]string {
	t.Helper()
	texts, positions := map[token.Position]string{}, token.NewFileSet()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(notLibrary, filepath.ToSlash(path)):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				texts[positions.Position(literal.Pos())], _ = strconv.Unquote(literal.Value) // the parser has checked it
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}
