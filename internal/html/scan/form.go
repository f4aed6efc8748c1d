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
	hidden       []parameter
}

// Envelope is a page with the form's action, method and hidden fields, and nothing else.
func (f Form) Envelope() []byte {
	method := "get"
	if f.post {
		method = "post"
	}
	page := fmt.Appendf(nil, `<base href="%s"><form method=%s action="%s">`, html.EscapeString(f.base), method, html.EscapeString(f.action))
	for _, p := range f.hidden {
		page = fmt.Appendf(page, `<input type=hidden name="%s" value="%s">`, html.EscapeString(p.name), html.EscapeString(p.value))
	}
	return page
}
