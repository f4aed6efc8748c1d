package space

import "strings"

// Syntax is what a site says of how its search is written. It only decides what is tried first.
type Syntax struct {
	Wildcard  string // that it shows, or empty
	LowerCase bool   // it writes its operators so
}

// Wildcards are the signs to try, the likelier first.
func (s Syntax) Wildcards() []string {
	if s.Wildcard == "*" {
		return []string{"*", "%"}
	}
	return []string{"%", "*"}
}

// Operator writes "NOT" or "OR" as the site does.
func (s Syntax) Operator(upper string) string {
	if s.LowerCase {
		return strings.ToLower(upper)
	}
	return upper
}
