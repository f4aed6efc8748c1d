package formmodel

import (
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

type (
	formLink   = private.Part[link]
	fieldNotes = private.Part[notes]
)

// notes are what a crawl has learned about a field.
type notes struct {
	Implied bool // a choice from another list settles this one
}

// link is how internal/formops reaches what this package does not export.
type link struct{}

func (link) FromTree(pageURL, encoding string, root *html.Node) []*Form {
	return fromTree(pageURL, encoding, root)
}
func (link) Accepting(f *Form) (*Form, error)                   { return f.acceptTerms() }
func (link) SoleChoice(f *Form) (*Field, bool)                  { return f.firstStep() }
func (link) Continues(f, search *Form) bool                     { return f.continues(search) }
func (link) SpareButtons(f *Form) []int                         { return f.spareButtons() }
func (link) Vouched(f *Form) *Form                              { return f.vouched() }
func (link) WithButton(f *Form, button int) *Form               { return f.withButton(button) }
func (link) Refill(f *Form, list, value string) (Request, bool) { return f.refill(list, value) }
