package folder

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestOnlyWholeFilesGetNames(t *testing.T) {
	for name, open := range map[string]func(string) (draft, error){"the system's": newDraft, "hidden": newHiddenDraft} {
		f := Folder(t.TempDir())
		save := func(body io.Reader) (string, error) {
			d, err := open(string(f))
			if err != nil {
				t.Fatal(err)
			}
			return f.save(t.Context(), d, response.File{Name: "../run.exe", Type: "application/x-msdownload"}, body)
		}
		_, err := save(io.MultiReader(strings.NewReader("te"), iotest.ErrReader(io.ErrUnexpectedEOF)))
		if left, _ := filepath.Glob(filepath.Join(string(f), "*", "*")); !errors.Is(err, io.ErrUnexpectedEOF) || len(left) > 0 {
			t.Errorf("%s: a cut body gave %v, and left %q", name, err, left)
		}
		for range 2 { // the second time, it mends a damaged file
			path, err := save(strings.NewReader("test"))
			content, _ := os.ReadFile(filepath.Join(string(f), path))
			if err != nil || path != "9f/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08" || string(content) != "test" {
				t.Errorf("%s: %q holds %q, %v", name, path, content, err)
			}
			if err := os.Truncate(filepath.Join(string(f), path), 1); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	var names []string
	for _, age := range []time.Duration{time.Minute, 2 * abandonedAfter, 0} {
		d, err := newHiddenDraft(dir)
		if err != nil {
			t.Fatal(err)
		}
		file := d.(hiddenDraft).File
		names = append(names, file.Name())
		if err := errors.Join(file.Close(), os.Chtimes(file.Name(), time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	for i, name := range names {
		if _, err := os.Stat(name); (err != nil) != (i == 1) {
			t.Errorf("draft %d: %v", i, err)
		}
	}
}
