package scan

import (
	"fmt"
	"html"
)

// Form is enough of a form to tell whether it has been met before.
type Form struct {
	Digest   uint64 // of its markup, the same wherever it is repeated
	Controls uint64 // the same, but blind to all that is in its Envelope

	base, action string
	post         bool
	choices      []choice
}

// Envelope is a page with the form's action, method and fixed parameters, and nothing else.
func (f Form) Envelope() []byte {
	method := "get"
	if f.post {
		method = "post"
	}
	page := fmt.Appendf(nil, `<base href="%s"><form method=%s action="%s">`, html.EscapeString(f.base), method, html.EscapeString(f.action))
	for _, c := range f.choices {
		page = fmt.Appendf(page, `<input type=hidden name="%s" value="%s">`, html.EscapeString(c.name), html.EscapeString(c.value))
	}
	return page
}
