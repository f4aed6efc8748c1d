package browser

import (
	"regexp"
	"strings"
)

// What a page may ask for in one step. Past these it is polling, and would never be done.
const (
	maxRequests = 500
	maxPerPath  = 24 // by fetch or XMLHttpRequest, whatever the query
	maxRepeats  = 5  // of the same request
)

// cacheBuster is a time or a random number, which makes the same request look new.
var cacheBuster = regexp.MustCompile(`\b(1\d{12}|0\.\d{8,})\b`)

// quota counts the requests of one step.
type quota struct {
	total            int
	byPath, byRepeat map[string]int
}

func newQuota() *quota { return &quota{byPath: map[string]int{}, byRepeat: map[string]int{}} }

// allows counts a request, if there is room for it.
func (q *quota) allows(url string, body []byte, isData bool) bool {
	path, _, _ := strings.Cut(url, "?")
	same := cacheBuster.ReplaceAllString(url+" "+string(body), "")
	if q.total == maxRequests || q.byRepeat[same] == maxRepeats || isData && q.byPath[path] == maxPerPath {
		return false
	}
	q.total++
	q.byRepeat[same]++
	if isData {
		q.byPath[path]++
	}
	return true
}
