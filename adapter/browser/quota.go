package browser

import (
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// What a page may ask for in one step. Past these it is polling, and would never be done.
const (
	maxRequests = 500
	maxPerPath  = 24 // by fetch or XMLHttpRequest, whatever the query
	maxRepeats  = 5  // of the same request
	maxRefusals = 8  // after which requests get no answer at all, since a page may retry at once
)

// cacheBuster is a time or a random number, which makes the same request look new.
var cacheBuster = regexp.MustCompile(`\b(1\d{12}|0\.\d{8,})\b`)

// quota counts the requests of one step.
type quota struct {
	total, refused   int
	byPath, byRepeat map[string]int
}

func newQuota() *quota { return &quota{byPath: map[string]int{}, byRepeat: map[string]int{}} }

// next is the quota of the next step on the same page. What it was found to poll for, it may have once.
func (q *quota) next() *quota {
	next := newQuota()
	for same, count := range q.byRepeat {
		if count == maxRepeats {
			next.byRepeat[same] = maxRepeats - 1
		}
	}
	return next
}

// allows counts a request, if there is room for it.
func (q *quota) allows(request render.Request) bool {
	isData := request.Kind == render.Data
	line := request.Method + " " + request.URL // so that a preflight takes no room from its request
	path, _, _ := strings.Cut(line, "?")
	same := cacheBuster.ReplaceAllString(line+" "+string(request.Body), "")
	if q.total == maxRequests || q.byRepeat[same] == maxRepeats || isData && q.byPath[path] == maxPerPath {
		q.refused++
		return false
	}
	q.total++
	q.byRepeat[same]++
	if isData {
		q.byPath[path]++
	}
	return true
}
