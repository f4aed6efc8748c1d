// Package pageturn returns to a later page of an answer, by way of the pages before it.
//
// The request for page 7 often works only in the session that has read page 6: it holds a token, or is a click in
// a browser's tab. After a restart, a stale token or a lost session, the search therefore has to be sent again,
// and its pages turned until page 7 is reached.
package pageturn

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Page is a page of an answer that has been read.
type Page struct {
	Number  int // from 1
	Records []response.Record
	Next    *formmodel.Request // nil if no page follows
}

// Read gets a page by the request that the page before it gave. It may return a later page, if it knows a
// shorter way to the wanted one.
type Read func(number int, request formmodel.Request) (Page, error)

// To turns the pages from the one in hand until it has the wanted one, or until the answer ends or a read fails.
// It returns the last page that it read, whose number tells whether it got there.
//
// passed are the records of the pages before that. The site may have changed since those were first read, so some
// of them may be new.
func To(wanted int, inHand Page, read Read) (last Page, passed []response.Record, err error) {
	last = inHand
	for err == nil && last.Number < wanted && last.Next != nil {
		passed = append(passed, last.Records...)
		last, err = read(last.Number+1, *last.Next)
	}
	return last, passed, err
}
