package weburl

import "strings"

// LastSegment is the last step of a path, whether or not a slash follows it: "12" for "/books/12/".
func LastSegment(path string) string {
	path = strings.TrimRight(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}
