package acting

import "strings"

// AsksFirst reports whether an attribute of a link, a button or a form has the browser ask "are you
// sure?" before it goes on. Sites ask that only before something that cannot be taken back. The
// attribute is a framework's, such as data-confirm or data-turbo-confirm, or a script of the page's own.
// Its name must be in lower case.
func AsksFirst(name, value string) bool {
	if name == "onclick" || name == "onsubmit" {
		return strings.Contains(value, "confirm(")
	}
	before, isConfirm := strings.CutSuffix(name, "confirm")
	before = strings.TrimSuffix(before, "-")
	return isConfirm && !strings.HasSuffix(before, "-no") && !strings.HasSuffix(before, "-skip")
}
