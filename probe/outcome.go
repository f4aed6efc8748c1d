package probe

import "github.com/hiddenweb-go/hiddenweb/response"

// Outcome is what a query, or one page of it, brought.
type Outcome struct {
	Verdict   response.Verdict // whether the answer has results, is empty, or is an error
	Reason    string           // why there are no results, for a person
	Field     string           // the field that the site complained of, if it named one
	Forbidden bool             // robots.txt or the crawl's scope did not allow the request
	TooMany   bool             // the site shows nothing because too much matches: ask for less

	Records []response.Record // without those that earlier pages of the query had
	New     int               // how many of Records this form had not given before

	Total       int  // the matches that the site states; 0 if it states none
	Approximate bool // Total is the site's guess, or a lower bound
	Cap         int  // the most matches that the site says it will show; 0 if it does not say

	More     bool  // a further page has not been read
	Gap      Cause // on the last page, why the answer was not read whole; empty if it was
	Requests int   // the requests that it took
}

// add extends o by a further page.
func (o *Outcome) add(page Outcome) {
	if o.Verdict == "" {
		*o = page
		return
	}
	o.Records = append(o.Records, page.Records...)
	o.New += page.New
	o.Requests += page.Requests
	o.Cap = max(o.Cap, page.Cap)
	o.More, o.Gap = page.More, page.Gap
	if page.Total > 0 { // guesses get better towards the end
		o.Total, o.Approximate = page.Total, page.Approximate
	}
}
