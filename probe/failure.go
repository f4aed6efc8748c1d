package probe

import "github.com/hiddenweb-go/hiddenweb/response"

// An answer with the verdict Error may mean several things, and each calls for something else. This file tells them apart.

// isUnexplainedError reports whether an answer is an error for none of the reasons that have their own
// handling: a forbidden request, a used token, or too many matches.
func isUnexplainedError(a Answer) bool {
	isExplained := a.Forbidden || a.Stale || a.TooMany
	return a.Verdict == response.Error && !isExplained
}

// isDown reports whether an answer is the site's own failure, and says nothing of the query.
func isDown(a Answer) bool {
	return isUnexplainedError(a) && (a.Failed || a.Cause == response.Unavailable)
}

// isRefusal reports whether a site that is working has turned a request down, and not for the number of its matches.
func isRefusal(a Answer) bool {
	isOfOtherKind := a.TooMany || a.Forbidden || isDown(a)
	return a.Verdict == response.Error && !isOfOtherKind
}
