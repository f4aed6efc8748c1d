// Package formmodel reads a page's forms: their fields and labels, what each form is for, and the
// request that a browser with scripts off would send. It needs no crawler.
//
//	forms, err := formmodel.Parse("https://cars.example/", "text/html", page)
//	if err != nil {
//		return err
//	}
//	for _, form := range forms {
//		form = form.Focus()
//		class, err := formmodel.Classifier{}.Classify(ctx, form)
//		if err == nil && form.Refusal(class) == "" {
//			request, err := form.Request(formmodel.Query{"make": {"Ford"}})
//			fmt.Println(request.Method, request.URL, err)
//		}
//	}
//
// [Classifier] guesses whether a form is a search, a login or something else. [Form.Refusal] applies the
// safety rules, which stand over every classifier. Nothing in this package sends a request.
package formmodel

import (
	"cmp"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// Form is one form of a page. It is not changed after parsing, and is safe for concurrent use.
// One that is written as a literal or decoded from JSON works from its exported fields alone.
type Form struct {
	Page    string   // the URL it was found on
	Index   int      // its place among the page's forms, from 0; those in inline frames come last
	Action  string   // the absolute URL it is sent to
	Method  string   // "GET" or "POST"
	Fields  []*Field // in document order, hidden ones too; buttons are not fields
	Buttons []Button // the submit buttons, in document order
	Before  []Step   `json:",omitempty"` // what a crawl did to be shown it; parsing leaves it empty

	Language string `json:",omitempty"` // the lang attribute that it stands under, such as "pl" or "pt-BR"

	formOrigin
}

// Button is a control that submits its form.
type Button struct {
	Name, Value string
	Label       string
	Disabled    bool // it cannot be pressed
}

// Step is something to do on the way to a form: to accept terms, or to send a first form.
type Step struct {
	Page   string // where it is done
	Terms  bool   `json:",omitempty"` // it accepts the terms that the page shows, if it still does
	Form   string `json:",omitempty"` // the Key of the form to send
	Values Query  `json:",omitempty"`
	Press  string // the label of the button or link, for a person
}

// Parse returns every form of the page at pageURL. contentType is the page's header, or empty.
// Forms in an iframe's srcdoc come after the page's own. The error is for a page past the limits:
// 50,000 forms and controls, or 500,000 elements, attributes and texts.
func Parse(pageURL, contentType string, body []byte) ([]*Form, error) {
	documents, err := htmlform.Parse(pageURL, contentType, body)
	return describePage(documents), err
}

// Field returns the first field of that name, or nil. A visible one comes before its hidden twin.
func (f *Form) Field(name string) *Field {
	var hidden *Field
	for _, field := range f.Fields {
		if field == nil || field.Name != name {
			continue
		}
		if field.Type != "hidden" {
			return field
		}
		hidden = cmp.Or(hidden, field)
	}
	return hidden
}

// Focus returns f, unless f wraps a whole page, as forms do in ASP.NET. Then it returns the same form
// with only the fields and buttons around its search button; the other controls are sent as the page has
// them, and cannot be set or pressed. Hidden fields stay. A page with no search in it is returned whole.
func (f *Form) Focus() *Form {
	from := private.Of(f)
	if from.Markup == nil || from.Whole != nil {
		return f
	}
	narrowed := from.Markup.Focus()
	if narrowed == nil {
		return f
	}
	focused := redescribe(f, narrowed)
	private.Of(focused).Whole = f
	return focused
}

// Key is the same for one form wherever on a site it appears, whatever its tokens hold. It covers
// the method, the action without session ids, the visible fields' names, and the parameters that
// choose what is searched.
func (f *Form) Key() string { return htmlform.Key(markupOf(f), targetOf(f)) }
