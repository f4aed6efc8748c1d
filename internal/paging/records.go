package paging

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// recordArea is where a page's records stand. A control close to them is likelier to be theirs than one
// elsewhere on the page.
type recordArea struct {
	first, last *outline.Node // nil if the page has no records
	link        *outline.Node // the main link of one of them, or nil
	contain     func(*outline.Node) bool
}

// The most text, in bytes, between the records and an element that is close to them.
const (
	besideGap = 120 // room for a count, and the pager's other controls
	nearGap   = 300 // room for a row of tabs, and a line or two of text
)

// areBeside reports whether an element stands right above or below the records, in their part of the page.
func (r *recordArea) areBeside(n *outline.Node) bool {
	// A sidebar may follow the records in the text, though it is far from them on the screen.
	return r.areWithin(besideGap, n) && n.Zone&^r.first.Zone&outline.Chrome == 0
}

// areNear is a looser areBeside, for tabs and buttons.
func (r *recordArea) areNear(n *outline.Node) bool { return r.areWithin(nearGap, n) }

func (r *recordArea) areWithin(gap int, n *outline.Node) bool {
	if r.first == nil || r.last == nil {
		return false
	}
	return n.From-r.last.To <= gap && r.first.From-n.To <= gap
}

// areInside reports whether an element holds the records. The body always does, even if none were found.
func (r *recordArea) areInside(n *outline.Node) bool {
	return r.first != nil && n.Contains(r.first) || n.Tag == atom.Body
}
