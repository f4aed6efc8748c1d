package archive

import (
	"io"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb"
)

var downloads = map[string]struct {
	contentType string
	write       func(io.Writer, recordSeq) (Tally, error)
}{
	"csv":   {"text/csv; charset=utf-8", writeCSV},
	"jsonl": {"application/jsonl; charset=utf-8", writeJSONLines[*hiddenweb.Result]},
}

// download streams all of a selection, as an export writes it.
func (a *Archive) download(w http.ResponseWriter, r *http.Request, s selection, extension string) {
	format, known := downloads[extension]
	if !known {
		writeError(w, http.StatusBadRequest, "A download is csv or jsonl.")
		return
	}
	search, _, err := a.search(r.Context(), s)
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
	switch _, err := format.write(out, a.matches(r.Context(), search)); {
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
