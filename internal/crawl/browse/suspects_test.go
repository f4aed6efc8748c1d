package browse

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

func TestSuspects(t *testing.T) {
	for page, want := range map[string]bool{
		`<p>Cases</p><table><thead><tr><th>Name</th></tr></thead></table>`: true,
		`<main><h1>Cases</h1><div></div><script>start()</script></main>`:   true,
		`<p>Cases</p><case-list></case-list>`:                              true,
		`<table><tr><th>Name<tr><td>Ann</table>`:                           false,
		`<main><h1>About</h1><p>We keep the register.</main>`:              false,
	} {
		var s Suspects
		s.Screen(&fetch.Response{Body: []byte(page)}, 1)
		if got := len(s.Pages) == 1; got != want {
			t.Errorf("%s is a suspect: %v, want %v", page, got, want)
		}
	}
}
