package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// newBoard is a register that is searched by POST, and shows at most 100 matches.
func newBoard(licences int) *hiddenwebtest.Site {
	board := hiddenwebtest.Register(licences, 1)
	board.POST, board.Cap = true, 100
	board.Fields = append(board.Fields, hiddenwebtest.Field{Control: hiddenwebtest.DateRange, Column: "Issued"})
	return board
}

// issueToday adds licences to a register that has not served yet.
func issueToday(board *hiddenwebtest.Site, licences int) *hiddenwebtest.Site {
	for i := range licences {
		board.Records = append(board.Records, []string{"Newcomb, Ada", fmt.Sprint("L", 900_000+i), "Nurse", "Ashby", time.Now().Format(time.DateOnly)})
	}
	return board
}

const termsPage = `<title>Terms of use</title><p>The register comes with no warranty.</p>
<form action="/agree" method="post"><button>I agree</button></form>`

// withTerms shows a site only to visitors who have accepted its terms.
type withTerms struct{ site http.RoundTripper }

func (t withTerms) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	switch _, err := r.Cookie("agreed"); {
	case err == nil || r.URL.Path == "/robots.txt":
		return t.site.RoundTrip(r)
	case r.URL.Path == "/agree":
		w.Header().Set("Set-Cookie", "agreed=yes")
		http.Redirect(w, r, "/", http.StatusSeeOther)
	default:
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, termsPage) // a recorder never fails
	}
	return w.Result(), nil
}
