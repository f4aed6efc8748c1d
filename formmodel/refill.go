package formmodel

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// reload is how a list has its page drawn again when it is changed, so that the site can fill another
// list. Either a script submits the form, or it loads an address that ends in the chosen value.
type reload struct {
	script *script
	prefix string // of that address
}

// loadsValue finds location.href = '?county=' + this.value, and its like.
var loadsValue = regexp.MustCompile(`location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*\+\s*(?:(?:encodeURIComponent|escape)\()?this\.[\w.\[\]]*value\)?\s*;?\s*$`)

func (p *page) reloadOf(list *controlSite) *reload {
	code := clip(dom.Attr(list.node, "onchange"), maxText)
	code = strings.ReplaceAll(code, `\'`, `'`) // the call is often a string that is handed to setTimeout
	if s := p.readScript(code); s != nil {
		return &reload{script: s}
	}
	if match := loadsValue.FindStringSubmatch(code); match != nil && !strings.Contains(code, "confirm(") {
		const stand = "0" // for the value, so that the address is whole when it is resolved
		if address, err := weburl.Resolve(p.base, match[1]+stand); err == nil {
			return &reload{prefix: strings.TrimSuffix(address, stand)}
		}
	}
	return nil
}

// refill is the request that a list's own script sends when an option is chosen, as a list of counties
// does to have the list of towns filled. ok is false if the list has no such script, or if that might do
// more than draw the form again.
func (f *Form) refill(list, value string) (_ Request, ok bool) {
	m := f.source()
	at := slices.IndexFunc(m.inFocus, func(c *control) bool { return c.name == list && c.onChange != nil })
	if at < 0 {
		return Request{}, false
	}
	c := m.inFocus[at]
	if c.onChange.script == nil {
		return Request{Method: methodGet, URL: c.onChange.prefix + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")}, true
	}
	change := &control{kind: "button", script: c.onChange.script, override: override{action: c.onChange.script.action}}
	if (submission{m, f, change}).command() != "" {
		return Request{}, false
	}
	request, err := f.send(m, change, Query{list: {value}})
	return request, err == nil
}
