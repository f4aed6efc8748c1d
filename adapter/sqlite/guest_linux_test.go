package sqlite

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// ordinaryUsersStore returns a store of five records, and has permissions bind the test even under root.
func ordinaryUsersStore(t *testing.T) (path string) {
	t.Helper()
	if os.Getuid() == 0 {
		const nobody = 65534
		check(t, syscall.Setresuid(nobody, nobody, 0))
		t.Cleanup(func() { check(t, syscall.Setresuid(0, 0, 0)) })
	}
	path = tempPath(t)
	makeStore(t, path)
	return path
}

func TestAGuestSeesWhatIsWrittenLater(t *testing.T) {
	path := ordinaryUsersStore(t)
	check(t, os.Chmod(filepath.Dir(path), 0o500))
	guest := mustOpen(t, OpenReadOnly, path)
	before := countRecords(t, guest)
	check(t, os.Chmod(filepath.Dir(path), 0o700))

	writer := mustOpen(t, Open, path)
	spec := testSpec
	spec.Key = "later"
	check(t, fill(t.Context(), openJob(t, writer, spec), 0, 8))
	during := countRecords(t, guest)
	check(t, writer.Close())
	if after := countRecords(t, guest); before != 5 || during != 8 || after != 8 {
		t.Errorf("it saw %d, %d and %d records, want 5, 8 and 8", before, during, after)
	}
}

func TestReadingAReadOnlyFileLeavesNothing(t *testing.T) {
	path := ordinaryUsersStore(t)
	check(t, os.Chmod(path, 0o400))
	guest := mustOpen(t, OpenReadOnly, path)
	n := countRecords(t, guest)
	check(t, guest.Close())
	if files := contents(t, filepath.Dir(path)); n != 5 || len(files) != 1 {
		t.Errorf("%d records and %d files", n, len(files))
	}
}

func TestAnotherProgramsEmptyLogLocksNoWriterOut(t *testing.T) {
	path := ordinaryUsersStore(t)
	check(t, os.WriteFile(path+"-wal", nil, 0o400))
	check(t, os.WriteFile(path+"-shm", make([]byte, 32<<10), 0o400))
	spec := testSpec
	spec.Key = "later"
	check(t, fill(t.Context(), openJob(t, mustOpen(t, Open, path), spec), 0, 1))
}
