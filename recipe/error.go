package recipe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Error is an entry that is wrong, or that does not fit the site. Several are joined by [errors.Join].
type Error struct {
	File    string // empty if the recipe was not loaded from one
	Line    int    // 0 if it is not known
	Path    string // such as "each.0.field"; empty for the file as a whole
	Message string
	Learned bool // a crawl wrote the entry, so it may be learned again
}

func (e *Error) Error() string {
	where := cmp.Or(e.File, "recipe")
	if e.Line > 0 {
		where += ", line " + strconv.Itoa(e.Line)
	}
	if e.Path != "" {
		where += ": " + e.Path
	}
	return where + ": " + e.Message
}

// Errorf returns an error about the entry at a path, with its line, or that of the nearest entry around it.
func (r *Recipe) Errorf(path, format string, args ...any) *Error {
	e := &Error{File: r.file, Path: path, Message: fmt.Sprintf(format, args...)}
	for at := path; e.Line == 0 && at != ""; at = at[:max(strings.LastIndexByte(at, '.'), 0)] {
		e.Line = r.lines[at]
	}
	key, _, _ := strings.Cut(path, ".")
	e.Learned = r.IsLearned(key)
	return e
}

func within(path string, step any) string {
	return strings.TrimPrefix(fmt.Sprint(path, ".", step), ".")
}
