// Package habit carries from one session on a form to the next what the site has shown of how it is asked.
// A search that stays open has a session for each look-up, and would otherwise pay to find it all out again.
// It goes by the context, because it is no part of the public API.
package habit

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/guess"
)

// Known is what the sessions so far have found. Its zero value knows nothing.
type Known struct {
	// Opening undoes what the page has narrowed, such as dates that come set to the last month. A session
	// sets it before its strategy begins.
	Opening formmodel.Query
	// Presets name the fields that have no setting for "all". It sets those too.
	Presets []string

	HasAnswered bool
	BlankEnds   int // answers that were checked to end with a blank page
	Tokens      Tokens
	Button      guess.Choice[int] // of places among the form's buttons, once the site has confirmed one
	PageSize    PageSize
	WaysOn      WaysOn
}

// Tokens is how a form's tokens have fared.
type Tokens struct {
	Uses  int // submissions since the form was loaded
	Spent int // times in a row that a token failed on its second use

	Innocent []string // refusals that a fresh form got too
	First    string   // the reason in the answer to the form's first use
}

// PageSize is how to get the most records a request.
type PageSize struct {
	IsRefused   bool   // the form's own control does not take its largest size
	Name, Value string // the parameter of the link to a larger page
	Failures    int    // larger pages that brought no more
}

// WaysOn is the choice of the kind of link that leads to the next page.
type WaysOn struct {
	Choice       guess.Choice[string]
	Refuted      map[string]bool
	Label        string // of the confirmed link, which tells it from its twin that leads back
	JudgeRepeats bool   // the judge's way on repeats the page
	HasLedOn     bool   // some way has led to a further page
	FullPage     int    // the most rows that a page has had
}

type key struct{}

// With returns a context in which a session begins with what is known, and adds to it.
func With(ctx context.Context, known *Known) context.Context {
	return context.WithValue(ctx, key{}, known)
}

// Of returns what a context carries, or nil.
func Of(ctx context.Context) *Known {
	known, _ := ctx.Value(key{}).(*Known)
	return known
}
