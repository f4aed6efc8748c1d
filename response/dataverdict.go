package response

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
)

// An answer in JSON or XML without records is plainly empty only if it shows so. Many services report a failure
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

// verdict is that of an answer that failed or has no records. It reports false for any other.
func (a dataAnswer) verdict() (Judgement, bool) {
	if a.Status >= http.StatusBadRequest {
		return a.failedStatus(), true
	}
	if a.flagsFailure() {
		return a.failure(a.errorText()), true
	}
	if len(a.list.Rows) > 0 {
		return Judgement{}, false // beside records, an "error" or a "code" may mean anything
	}
	if text := a.errorText(); text != "" || a.statedStatus() >= http.StatusBadRequest {
		return a.failure(text), true
	}
	out := Judgement{Verdict: Empty, Reason: "the answer lists no records"}
	private.Of(&out).Look = a.look()
	if !a.showsNoMatch() {
		out.Cause, out.Reason = Unrecognised, "no list of records was recognised in the "+string(a.format)+" answer"
	}
	return out, true
}

// failedStatus is the verdict on an HTTP error. It adds the service's own words to the status, since they may say
// what it would accept.
func (a dataAnswer) failedStatus() Judgement {
	out, said := byStatus(a.Status), a.message(a.errorText())
	if said == "" { // complaints may stand under the names of the parameters
		all := object{}
		all.add("", a.root, true)
		for _, path := range slices.Sorted(maps.Keys(all)) {
			said += " " + path + " " + all[path]
		}
	}
	if said = shortened(said); said != "" {
		out.Reason += ": " + said
	}
	return out
}

// message is what the service says of a failure. A general message often has the particulars beside it.
func (a dataAnswer) message(errorText string) string {
	said := a.envelope.find(messageKeys, true)
	if said == "" && errorText == "" {
		all := object{}
		all.add("", a.root, true)
		said = cmp.Or(all.find(messageKeys, true), all[""])
	}
	if !strings.Contains(said, errorText) {
		said = strings.TrimPrefix(said+": "+errorText, ": ")
	}
	return shortened(said)
}

// shortened keeps a stack trace out of a reason.
func shortened(message string) string {
	const longest = 500 // bytes
	return strings.Clone(strings.ToValidUTF8(strings.TrimSpace(message[:min(len(message), longest)]), ""))
}

// flagsFailure reports whether the answer has a member such as "success": false or "status": "error".
func (a dataAnswer) flagsFailure() bool {
	return a.envelope.find(successKeys, false) == "false" || failedStatuses[strings.ToLower(a.envelope.find(statusKeys, false))]
}

// statedStatus is an HTTP status that the body gives, or 0.
func (a dataAnswer) statedStatus() int {
	for _, key := range statusKeys {
		if status, _ := strconv.Atoi(a.envelope.find([]string{key}, false)); http.StatusText(status) != "" {
			return status
		}
	}
	return 0
}

// errorText is what the answer holds under a key such as "error", in any shape, or nothing.
func (a dataAnswer) errorText() string {
	errs := object{}
	members, _ := a.root.(map[string]any)
	for name, value := range members {
		if slices.Contains(errorKeys, data.PlainKey(name)) {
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
func (a dataAnswer) failure(errorText string) Judgement {
	out := Judgement{Verdict: Error, Reason: cmp.Or(a.message(errorText), "the answer reports a failure")}
	said, status := readAsked(a.Exchange).read(out.Reason), a.statedStatus()
	passes := slices.ContainsFunc([]*lang.Concept{lang.Failure, lang.Closed, lang.TooFast, lang.Wait}, func(s *lang.Concept) bool { return s.In(said.Terms) })
	switch {
	case passes, status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		out.Cause = Unavailable
	case lang.Stale.In(said.Terms):
		out.Stale = true
	case lang.TooMany.In(said.Terms):
		out.TooMany = true
	case lang.NoResults.In(said.Terms) && !a.namesErrorType():
		out.Verdict = Empty // some services call it a failure when nothing matches
	}
	return out
}

// namesErrorType reports whether the error has a type such as "NotFoundError". What was not found is then the
// address, and not a match.
func (a dataAnswer) namesErrorType() bool {
	return lang.JSONError.Within(strings.ToLower(a.envelope.find([]string{"error.type", "error.name"}, true)))
}

// showsNoMatch reports whether the answer counts no matches, says so, or has an empty list where records would be.
func (a dataAnswer) showsNoMatch() bool {
	switch {
	case a.list.Length > 0: // its elements are no objects
		return false
	case a.total.Matches > 0 && a.Page <= 1:
		return false
	case a.list.IsExpected, a.total.IsStated && a.total.Matches == 0:
		return true
	}
	return lang.NoResults.In(readAsked(a.Exchange).read(a.envelope.find(messageKeys, true)).Terms)
}

// look is the same for answers with the same keys and words, apart from their numbers and from what was asked.
func (a dataAnswer) look() (sum uint64) {
	asked := askedWithChoices(a.Exchange, readAsked(a.Exchange))
	for path, value := range a.envelope {
		sum += wording(asked, &notice{text: path + " " + value})
	}
	return sum
}
