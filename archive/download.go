package archive

import (
	"io"
	"net/http"
)

// The handler's table links to its whole selection as a file. That is streamed, since it may be of any size.

var downloads = map[string]struct {
	contentType string
	write       func(exporter, io.Writer) (Tally, error)
}{
	"csv":   {"text/csv; charset=utf-8", exporter.writeCSV},
	"jsonl": {"application/jsonl; charset=utf-8", exporter.writeJSONLines},
}

// download streams all of a selection, as an export writes it.
func (rp recordPages) download(w http.ResponseWriter, r *http.Request, s selection, extension string) {
	format, known := downloads[extension]
	if !known {
		writeError(w, http.StatusBadRequest, "A download is csv or jsonl.")
		return
	}
	search, _, err := s.search(r.Context(), rp.reader)
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", format.contentType)
	w.Header().Set("Content-Disposition", `attachment; filename="records.`+extension+`"`)
	if r.Method == http.MethodHead {
		return
	}
	out := &watchedWriter{to: w}
	switch _, err := format.write(exporter{readMatches(r.Context(), rp.reader, search)}, out); {
	case err == nil:
	case out.begun:
		panic(http.ErrAbortHandler) // the status is sent, so only a broken connection says that the file is not whole
	default:
		w.Header().Del("Content-Disposition")
		fail(w, err)
	}
}

// watchedWriter knows whether it has been written to.
type watchedWriter struct {
	to    io.Writer
	begun bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.begun = true
	return w.to.Write(p)
}
