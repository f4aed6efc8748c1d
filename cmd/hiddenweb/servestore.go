package main

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
)

// followedFile serves the store that a path names now. An open file outlives its name, so a store that was
// deleted and made anew has to be opened again.
type followedFile struct {
	cmd   *cobra.Command
	flags *archiveFlags

	mu      sync.Mutex
	current *openedFile // nil if none is open
}

// openedFile is closed when its last user lets go, so that a download is not cut short.
type openedFile struct {
	info   os.FileInfo
	store  *hiddenweb.Store
	report http.Handler
	users  int // the requests, and one while it is current
}

func (f *followedFile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	opened, err := f.acquire()
	if err != nil {
		writeErrorPage(w, http.StatusServiceUnavailable, "The store cannot be opened now: "+err.Error())
		return
	}
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		opened.release()
	}()
	opened.report.ServeHTTP(w, r)
}

func (f *followedFile) acquire() (*openedFile, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(string(f.flags.storeFlag))
	if f.current != nil && (err != nil || !isUnchanged(f.current.info, info)) {
		f.current.release()
		f.current = nil
	}
	if err != nil {
		return nil, err
	}
	if f.current == nil {
		store, err := f.flags.openForReading(f.cmd)
		if err != nil {
			return nil, err
		}
		f.current = &openedFile{info: info, store: store, report: namedArchive(store, f.flags.name).Handler(), users: 1}
	}
	f.current.users++
	return f.current, nil
}

// isUnchanged goes by the time too, since a copy over a file leaves it the same file.
func isUnchanged(then, now os.FileInfo) bool {
	return os.SameFile(then, now) && then.ModTime().Equal(now.ModTime())
}

func (f *followedFile) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil {
		f.current.release()
		f.current = nil
	}
}

// release needs the lock of the [followedFile].
func (o *openedFile) release() {
	if o.users--; o.users == 0 {
		_ = o.store.Close() // it was only read
	}
}

// writeErrorPage is for what goes wrong before the report's handler is reached.
func writeErrorPage(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, `<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>%[1]d %[2]s · hiddenweb</title><h1>%[1]d %[2]s</h1><p>%[3]s</p><p><a href="/">Back to the report</a></p></html>`,
		status, http.StatusText(status), html.EscapeString(message))
}
