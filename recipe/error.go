package recipe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
)

// Error is an entry that is wrong, or that does not fit the site. Several are joined by [errors.Join].
type Error struct {
	File    string // empty if the recipe was not loaded from one
	Line    int    // 0 if it is not known
	Path    string // such as "each.0.field"; empty for the file as a whole
	Message string

	misfit //nolint:unused // private.Of reaches it
}

type misfit = private.Part[recipefile.Misfit] //nolint:unused // private.Of reaches it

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

// errorf returns an error about the entry at a path, with its line.
func (r *Recipe) errorf(path, format string, args ...any) *Error {
	from := private.Of(r)
	err := &Error{File: from.File, Line: from.Line(path), Path: path, Message: fmt.Sprintf(format, args...)}
	private.Of(err).Learned = recipefile.IsLearned(r.Learned, path)
	return err
}

func within(path string, step any) string {
	return strings.TrimPrefix(fmt.Sprint(path, ".", step), ".")
}
