package sqlite

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// contents are the files in a folder.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name())) // a directory has none
		files[entry.Name()] = string(data)
	}
	return files
}

func TestRefusedFilesAreUntouched(t *testing.T) {
	path := tempPath(t)
	makeStore(t, path)
	sound, err := os.ReadFile(path)
	check(t, err)
	scribbled := slices.Concat(sound[:len(sound)/4], bytes.Repeat([]byte("x"), 8192), sound[len(sound)/4+8192:])

	for name, test := range map[string]struct {
		data       []byte
		sql, want  string
		onlyWriter bool
	}{
		"text":               {data: []byte("name,price\noak,12\n"), want: "not a hiddenweb store"},
		"one byte":           {data: []byte("\n"), want: "not a hiddenweb store"},
		"another database":   {sql: `CREATE TABLE jobs (x)`, want: "not a hiddenweb store"},
		"another with a log": {sql: `PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE t (x)`, want: "not a hiddenweb store"},
		"newer format":       {data: sound, sql: `PRAGMA user_version = 99`, want: "format 99 is newer"},
		"cut in the header":  {data: sound[:60], want: "damaged"},
		"cut at a page":      {data: sound[:len(sound)-4096], want: "damaged"},
		"cut in a page":      {data: sound[:len(sound)-1], want: "damaged"},
		"scribbled on":       {data: scribbled, want: "damaged", onlyWriter: true},
	} {
		for openName, open := range openers {
			if test.onlyWriter && openName != "Open" {
				continue
			}
			t.Run(name+"/"+openName, func(t *testing.T) {
				path := tempPath(t)
				check(t, os.WriteFile(path, test.data, 0o600))
				if test.sql != "" {
					execute(t, path, test.sql)
				}
				before := contents(t, filepath.Dir(path))
				_, err := open(path)
				wantError(t, err, test.want)
				wantError(t, err, path)
				if after := contents(t, filepath.Dir(path)); !maps.Equal(before, after) {
					t.Errorf("the folder has changed: it has %v", slices.Collect(maps.Keys(after)))
				}
			})
		}
	}
}

func TestReadersReportDamage(t *testing.T) {
	path := tempPath(t)
	makeStore(t, path)
	execute(t, path, `UPDATE records SET fields = '{'`)
	_, err := mustOpen(t, OpenReadOnly, path).Search(t.Context(), store.Search{All: []store.Phrase{{Tokens: []string{"oak"}}}, Limit: 1})
	wantError(t, err, "damaged")
}

func TestBadPaths(t *testing.T) {
	folder := t.TempDir()
	for path, want := range map[string]string{"": "empty", folder: "directory", filepath.Join(folder, "no", "crawl.db"): "folder is missing"} {
		for _, open := range openers {
			_, err := open(path)
			wantError(t, err, want)
		}
	}
	if _, err := OpenReadOnly(filepath.Join(folder, "crawl.db")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a missing store: %v", err)
	}
	if files := contents(t, folder); len(files) > 0 {
		t.Errorf("files were made: %v", files)
	}
}

func TestOddNamesMakeOneFile(t *testing.T) {
	for _, name := range []string{"a b#c%41%.db", "what?mode=memory", ":memory:", "file:x", "木 ü.db"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.WriteFile(name, nil, 0o600); err != nil {
				t.Skip("this system has no such names:", err)
			}
			makeStore(t, name)
			reader := mustOpen(t, OpenReadOnly, name)
			if n := countRecords(t, reader); n != 5 {
				t.Errorf("%d records", n)
			}
			check(t, reader.Close())
			if files := contents(t, "."); len(files) != 1 || files[name] == "" {
				t.Errorf("files %v", slices.Collect(maps.Keys(files)))
			}
		})
	}
}

func TestCreationThatWasKilledIsFinished(t *testing.T) {
	path := tempPath(t)
	execute(t, path, `PRAGMA journal_mode = WAL`)
	check(t, os.WriteFile(path+"-wal", []byte("half a header"), 0o600))
	check(t, os.WriteFile(path+"-lock", nil, 0o600))
	_, err := OpenReadOnly(path)
	wantError(t, err, "nothing has been crawled")
	makeStore(t, path)
}

func TestOneWriterAndOneOfEachJob(t *testing.T) {
	path := tempPath(t)
	writer := mustOpen(t, Open, path)
	names := []string{path}
	if link := tempPath(t); os.Symlink(path, link) == nil {
		names = append(names, link)
	}
	for _, name := range append(names, path) {
		_, err := Open(name)
		wantError(t, err, "another crawl is writing")
	}

	job := openJob(t, writer, testSpec)
	_, err := writer.Open(t.Context(), testSpec)
	wantError(t, err, "already running")
	openJob(t, writer, store.Spec{Key: "another"})
	check(t, job.Close())
	openJob(t, writer, testSpec)

	_, err = mustOpen(t, OpenReadOnly, path).Open(t.Context(), testSpec)
	wantError(t, err, "read-only")
}

func TestClosedFileIsWholeDespiteReaders(t *testing.T) {
	path, copied := tempPath(t), tempPath(t)
	writer := mustOpen(t, Open, path)
	reader := mustOpen(t, OpenReadOnly, path)
	check(t, fill(t.Context(), openJob(t, writer, testSpec), 0, 5))
	check(t, writer.Close())
	copyFile(t, path, copied)
	if live, kept := countRecords(t, reader), countRecords(t, mustOpen(t, OpenReadOnly, copied)); live != 5 || kept != 5 {
		t.Errorf("the reader sees %d records and a copy has %d, want 5", live, kept)
	}
}

func TestReadOnlyFolder(t *testing.T) {
	path := tempPath(t)
	makeStore(t, path)
	check(t, os.Chmod(filepath.Dir(path), 0o500))
	t.Cleanup(func() { check(t, os.Chmod(filepath.Dir(path), 0o700)) })
	if os.WriteFile(path+".probe", nil, 0o600) == nil {
		t.Skip("this user can write anywhere")
	}
	_, err := Open(path)
	wantError(t, err, "permissions")
	if n := countRecords(t, mustOpen(t, OpenReadOnly, path)); n != 5 {
		t.Errorf("%d records", n)
	}
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	data, err := os.ReadFile(from)
	check(t, err)
	check(t, os.WriteFile(to, data, 0o600))
}
