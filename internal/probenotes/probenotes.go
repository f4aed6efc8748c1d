// Package probenotes holds what a crawl and package probe tell each other beyond probe's public API.
// Target and Question are the private parts of the probe types with those names: see package private.
package probenotes

import "time"

// Target is what a crawl adds to a probe.Target.
type Target struct {
	// Patience is how long to wait in all, each time that the site stops answering. The shorter pauses
	// before a failed page is asked for again are fractions of it. With 0, a session never waits.
	Patience time.Duration
	// Today is the day that a walk through dates starts from. The default is the clock's.
	Today time.Time
}

// Question is what a session adds to a probe.Question.
type Question struct {
	// Pause is how long to wait before sending the request, because the site has been failing. The crawl
	// does the waiting, so that none is done for an answer that comes from its journal.
	Pause time.Duration
	// ByTrial says that the request for a further page was found by trying the page's links, and not by the judge.
	ByTrial bool
}
