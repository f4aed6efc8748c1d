package store

import (
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Answer is a judged page as a journal keeps it. The crawl's notes, which are a private part of a
// [probe.Answer], are fields here, so that they are encoded and searched for secrets like the rest.
type Answer struct {
	probe.Answer
	handoff.Notes
}

// AnswerOf returns a page for the journal.
func AnswerOf(page probe.Answer) *Answer {
	notes := private.Of(&page)
	kept := &Answer{Notes: *notes}
	*notes, kept.Open = handoff.Notes{}, nil
	kept.Answer = page
	return kept
}

// Judged returns the page as a strategy is given it.
func (a *Answer) Judged() probe.Answer {
	page := a.Answer
	*private.Of(&page) = a.Notes
	return page
}
