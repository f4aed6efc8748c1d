// Package hypermedia reads the requests that a page's markup states for a script to send: hx-get and
// hx-post, and the source of a lazy frame. It rewrites them as the plain forms, frames and links that send
// the same, so that every reader of pages, and every safety rule, takes them as it takes those.
//
//	<input name=q hx-post=/find>       becomes  <form action=/find method=post><input name=q ...></form>
//	<div hx-get=/rows hx-trigger=load> gains    <iframe src=/rows></iframe>
//
// What the markup does not state in full, such as values that a script computes, is left to a browser.
package hypermedia

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Request is one that an element states.
type Request struct {
	Method  string
	Address string     // as it is written in the markup
	Values  url.Values // what hx-vals adds to it
	// Includes says that it also sends controls from elsewhere on the page.
	Includes bool
}

// Of returns the request that an element's attributes state. ok is false if there is none, if it is
// not all there, or if the element may act.
func Of(attributes []html.Attribute) (r Request, ok bool) {
	a := attrs(attributes)
	if address, has := a.hx("post"); has {
		r.Method, r.Address = http.MethodPost, address
	} else if address, has := a.hx("get"); has {
		r.Method, r.Address = http.MethodGet, address
	} else {
		return r, false
	}
	include, _ := a.hx("include")
	r.Includes = !slices.Contains([]string{"", "this", "closest form"}, include)
	r.Values, ok = a.values()
	return r, ok && !a.acts()
}

// URL is the address with the values that a GET adds to it.
func (r Request) URL() string {
	switch {
	case r.Method != http.MethodGet || len(r.Values) == 0:
		return r.Address
	case strings.Contains(r.Address, "?"):
		return r.Address + "&" + r.Values.Encode()
	}
	return r.Address + "?" + r.Values.Encode()
}

// Mentioned reports whether a page has "turbo-frame", or a word that begins with "hx-", which spares nearly every
// page a second reading. It looks for each from a rare letter on, which is quickest.
func Mentioned(page []byte) bool {
	for rest := page; ; {
		i := bytes.Index(rest, []byte("x-"))
		if i < 0 {
			return bytes.Contains(page, []byte("bo-frame"))
		}
		if before, ok := bytes.CutSuffix(page[:len(page)-len(rest)+i], []byte("h")); ok && mayPrecedeAttribute(before) {
			return true
		}
		rest = rest[i+2:]
	}
}

// mayPrecedeAttribute is false in the middle of a word. Tokens and hashes often have "hx-" there by chance.
func mayPrecedeAttribute(before []byte) bool {
	return len(before) == 0 || bytes.HasSuffix(before, []byte("data-")) || bytes.ContainsAny(before[len(before)-1:], " \t\r\n\f\"'/")
}

// attrs are one element's attributes.
type attrs []html.Attribute

func (a attrs) get(key string) (value string, has bool) {
	for _, attribute := range a {
		if attribute.Key == key {
			return strings.TrimSpace(attribute.Val), true
		}
	}
	return "", false
}

func (a attrs) text(key string) string {
	value, _ := a.get(key)
	return value
}

// hx returns an htmx attribute, which may be written as hx-name or as data-hx-name.
func (a attrs) hx(name string) (value string, has bool) {
	if value, has = a.get("hx-" + name); has {
		return value, true
	}
	return a.get("data-hx-" + name)
}

// hasAny reports whether there is an htmx attribute of one of these names.
func (a attrs) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, has := a.hx(name)
		return has
	})
}

func (a attrs) asksFirst() bool { return a.hasAny("confirm", "prompt") }

func (a attrs) acts() bool { return a.asksFirst() || a.hasAny("put", "patch", "delete") }

// values are those of hx-vals. ok is false unless they are plain JSON.
func (a attrs) values() (_ url.Values, ok bool) {
	values := url.Values{}
	written, has := a.hx("vals")
	if !has {
		return values, true
	}
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(written), &object) != nil {
		return nil, false
	}
	for name, raw := range object {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		values.Set(name, text)
	}
	return values, true
}

// triggeredBy reports whether hx-trigger has one of these events.
func (a attrs) triggeredBy(events ...string) bool {
	triggers, _ := a.hx("trigger")
	return slices.ContainsFunc(strings.FieldsFunc(triggers, func(r rune) bool { return r == ',' || r <= ' ' }),
		func(word string) bool { return slices.Contains(events, word) })
}
