package response

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A JSON answer without records is plainly empty only if it shows so. Many services report a failure
// with HTTP 200, and others keep their records in a shape that is not read here. To call either
// "nothing matches" would lose records in silence.

var (
	successKeys = lang.JSONSuccess.Entries()
	statusKeys  = lang.JSONStatus.Entries()
	errorKeys   = lang.JSONError.Entries()
	messageKeys = lang.JSONMessage.Entries()

	failedStatuses = lang.JSONFailure.Set()
	noErrorValues  = lang.JSONNoError.Set()
)

// brokenJSON is the verdict on a body that begins as JSON, but does not parse. It reports false if
// the body may be a page that merely begins with a bracket.
func (x *Exchange) brokenJSON(err error) (Judgement, bool) {
	switch {
	case !errors.Is(err, io.ErrUnexpectedEOF) && !strings.Contains(dom.ContentType(x.Header), "json"):
		return Judgement{}, false
	case x.Status >= http.StatusBadRequest:
		return byStatus(x.Status), true
	}
	return Judgement{Verdict: Error, Cause: Unavailable, Reason: "the JSON answer is cut off or malformed: " + err.Error()}, true
}

// jsonAnswer is a JSON answer while it is being read.
type jsonAnswer struct {
	*Exchange
	root     any
	envelope object // the values outside its arrays
	list     jsonList
}

// verdict is that of an answer that failed or has no records. It reports false for any other.
func (a jsonAnswer) verdict() (Judgement, bool) {
	if a.flagsFailure() {
		return a.failure(a.errorText()), true
	}
	if len(a.list.rows) > 0 {
		return Judgement{}, false // beside records, an "error" or a "code" may mean anything
	}
	if text := a.errorText(); text != "" || a.statedStatus() >= http.StatusBadRequest {
		return a.failure(text), true
	}
	out := Judgement{Verdict: Empty, Reason: "the answer lists no records", Look: a.look()}
	if !a.showsNoMatch() {
		out.Cause, out.Reason = Unrecognised, "no list of records was recognised in the JSON answer"
	}
	return out, true
}

// flagsFailure holds for "success": false and "status": "error".
func (a jsonAnswer) flagsFailure() bool {
	return a.envelope.find(successKeys, false) == "false" || failedStatuses[strings.ToLower(a.envelope.find(statusKeys, false))]
}

// statedStatus is an HTTP status that the body gives, or 0.
func (a jsonAnswer) statedStatus() int {
	for _, key := range statusKeys {
		if status, _ := strconv.Atoi(a.envelope.find([]string{key}, false)); http.StatusText(status) != "" {
			return status
		}
	}
	return 0
}

// errorText is what the answer holds under a key such as "error", in any shape, or nothing.
func (a jsonAnswer) errorText() string {
	errs := object{}
	members, _ := a.root.(map[string]any)
	for name, value := range members {
		if slices.Contains(errorKeys, plainKey(name)) {
			errs.add(name, value, true)
		}
	}
	text := cmp.Or(errs.find(messageKeys, true), errs.text(), a.envelope.find([]string{"error.message", "error"}, true))
	if noErrorValues[strings.ToLower(text)] {
		return ""
	}
	return text
}

// failure tells from the site's message whether asking again, or asking for less, may help.
func (a jsonAnswer) failure(errorText string) Judgement {
	out := Judgement{Verdict: Error, Reason: cmp.Or(a.envelope.find(messageKeys, true), errorText, "the answer reports a failure")}
	said, status := readAsked(a.Exchange).read(out.Reason), a.statedStatus()
	passes := slices.ContainsFunc([]*lang.Concept{lang.Failure, lang.Closed, lang.TooFast, lang.Wait}, func(s *lang.Concept) bool { return s.In(said.Terms) })
	switch {
	case passes, status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		out.Cause = Unavailable
	case lang.Stale.In(said.Terms):
		out.Stale = true
	case lang.TooMany.In(said.Terms):
		out.TooMany = true
	case lang.NoResults.In(said.Terms):
		out.Verdict = Empty // some services call it a failure when nothing matches
	}
	return out
}

// showsNoMatch reports whether the answer counts no matches, says so, or has an empty list where records would be.
func (a jsonAnswer) showsNoMatch() bool {
	total, err := strconv.Atoi(a.envelope.find(totalKeys, true))
	switch {
	case a.list.length > 0: // its elements are no objects
		return false
	case total > 0 && a.Page <= 1:
		return false
	case a.list.isExpected, err == nil && total == 0:
		return true
	}
	return lang.NoResults.In(readAsked(a.Exchange).read(a.envelope.find(messageKeys, true)).Terms)
}

// look is the same for answers with the same keys and words, apart from their numbers and from what was asked.
func (a jsonAnswer) look() (sum uint64) {
	asked := a.withChoices(readAsked(a.Exchange))
	for path, value := range a.envelope {
		sum += wording(asked, &notice{text: path + " " + value})
	}
	return sum
}
