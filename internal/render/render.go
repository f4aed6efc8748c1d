// Package render is the contract between the crawl loop and a browser that runs pages' scripts.
// The browser is only a pair of hands: the loop fetches for it, and judges what it shows.
package render

import (
	"context"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Browser opens tabs. It is safe for concurrent use.
type Browser interface {
	// NewTab opens a blank tab that shares no cookies or storage with any other. Every request that
	// its pages, frames and workers make goes to fetch, or is refused.
	NewTab(ctx context.Context, fetch Fetch) (Tab, error)
	Close() error
}

// Fetch makes one request, and follows no redirect. An error fails that request alone. It is called
// only while one of the tab's methods runs, with that method's context or one made from it, and
// calls never overlap. The time that it takes does not count against a page's time limit.
type Fetch func(context.Context, Request) (*Response, error)

// Request is something that a page asks for. Images, media and fonts are not asked for.
type Request struct {
	formmodel.Request
	Header http.Header // with the cookies that the browser holds, and the Referer
	Kind   Kind
}

// Kind is what a request is for.
type Kind int

// The kinds of request.
const (
	Document Kind = iota // a page or a frame
	Asset                // a script or a style sheet
	Data                 // by fetch or XMLHttpRequest
)

// Response is the answer to a Request.
type Response struct {
	Status int
	Header http.Header
	Body   []byte // unpacked
}

// Tab is a page that is open. Its methods must not overlap. Each waits for the page to settle, and
// returns what it then shows. After an error, such as a hung script or a crash, only Load and Close
// are of use, and Load starts afresh.
type Tab interface {
	// Load also unfolds a search box that is hidden behind a "search" control, if the page shows no other.
	Load(ctx context.Context, url string) (*View, error)
	// Fill sets a form's fields as a person would, in the form's order, and lets the page settle
	// after each select, so that a select which depends on it has its options. form is from the
	// latest View. Fields that q does not name are left as they are.
	Fill(ctx context.Context, form *formmodel.Form, q formmodel.Query) (*View, error)
	// Submit presses form.Buttons[button], or with formmodel.NoButton, the link or plain button that
	// searches, or else Enter in its first text box.
	Submit(ctx context.Context, form *formmodel.Form, button int) (*View, error)
	// More shows further results: it presses a control that says "next" or "load more", or else
	// scrolls to the end. It returns nil if that changed nothing. It presses no other control.
	// A virtual list is scrolled through first, and the view has every row that went by.
	More(ctx context.Context) (*View, error)
	Close() error
}

// View is what a tab shows.
type View struct {
	URL    string
	Status int // of the document
	// HTML is the live document in UTF-8, for formmodel and the judge to read as any other page:
	// without scripts, <noscript> or what is not displayed, and with open shadow roots in place.
	// A search box that has no form stands in one, with the controls and the button around it.
	HTML []byte
	// HasMore says that the page has a control that More would press, or can be scrolled.
	HasMore bool
}

// Handle is a [Browser] as callers hold it. It shows nothing of the contract, which can thus change.
type Handle struct{ browser Browser }

// Wrap is how an adapter hands out its browser.
func Wrap(browser Browser) *Handle { return &Handle{browser} }

// Unwrap returns a handle's browser, or nil if it is nil or came from no adapter.
func Unwrap(h *Handle) Browser {
	if h == nil {
		return nil
	}
	return h.browser
}

// Close ends the browser's process and removes its files. No crawl may be using it.
func (h *Handle) Close() error {
	if Unwrap(h) == nil {
		return nil
	}
	return h.browser.Close()
}
