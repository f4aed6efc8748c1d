package htmlform

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A choice from one list may have the site fill another, as a county does the list of towns. This file
// reads the list's onchange script, and makes the request that the script would.

// reload is how a list has its page drawn again when it is changed, so that the site can fill another
// list. Either a script submits the form, or it loads an address that ends in the chosen value.
type reload struct {
	script *Script
	prefix string // of that address
}

// loadsValue finds location.href = '?county=' + this.value, and its like.
var loadsValue = regexp.MustCompile(`location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*\+\s*(?:(?:encodeURIComponent|escape)\()?this\.[\w.\[\]]*value\)?\s*;?\s*$`)

// reloadOf returns nil unless a list's script is known to have the page drawn again.
func (r *scriptReader) reloadOf(list *placedControl) *reload {
	code := words.Clip(dom.Attr(list.node, "onchange"), maxText)
	code = strings.ReplaceAll(code, `\'`, `'`) // the call is often a string that is handed to setTimeout
	if s := r.readScript(code); s != nil {
		return &reload{script: s}
	}
	if match := loadsValue.FindStringSubmatch(code); match != nil && !strings.Contains(code, "confirm(") {
		const dummy = "0" // in place of the value, so that the address is whole when it is resolved
		if address, err := weburl.Resolve(r.base, match[1]+dummy); err == nil {
			return &reload{prefix: strings.TrimSuffix(address, dummy)}
		}
	}
	return nil
}

// Refill is the request that a list's own script sends when an option is chosen. ok is false if the list
// has no such script, or if that might do more than draw the form again. The pressed button plays no part.
func (s Submission) Refill(list, value string) (_ Request, ok bool) {
	at := slices.IndexFunc(s.InFocus, func(c *Control) bool { return c.Name == list && c.onChange != nil })
	if at < 0 {
		return Request{}, false
	}
	onChange := s.InFocus[at].onChange
	if onChange.script == nil {
		return Request{Method: MethodGet, URL: onChange.prefix + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")}, true
	}
	s.Pressed = &Control{Kind: "button", Script: onChange.script, Override: Destination{Action: onChange.script.action}}
	if s.Command() != "" {
		return Request{}, false
	}
	request, err := s.Request(map[string][]string{list: {value}})
	return request, err == nil
}
