// Package copied makes a recipe of a request that was copied from a browser's developer tools: a line
// from "Copy as cURL", or a HAR file. It sends nothing, runs nothing, and reads no other file.
//
//	known, notes, err := copied.Curl(strings.NewReader("curl 'https://board.example/api/search?q=oak'"))
//
// Give the recipe to a crawl as hiddenweb.Job.Recipe, or write its YAML to a file. The headers that a
// browser adds to any request are dropped. Cookies, keys and tokens are left out, and the notes say
// how to supply them, so show them to your user. Each note is one line, with no secret. A request
// that may change something is refused.
package copied

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// draft is a recipe, and what its user has to know of how it was made.
type draft struct {
	recipe *recipe.Recipe
	notes  []string
}

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, oneLine(fmt.Sprintf(format, args...)))
}

// oneLine keeps a site's text from ending a comment, or from steering a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// request is one that a browser sent.
type request struct {
	method, url string
	header      http.Header
	body        string
}

// call checks that a request may be repeated, and reads its parameters.
func (r request) call() (api.Call, error) {
	if r.method != http.MethodGet && r.method != http.MethodPost {
		return api.Call{}, fmt.Errorf("its method is %.20q, and only GET and POST are ever sent, since others may act on the site", r.method)
	}
	address, err := weburl.Resolve("", r.url)
	if err != nil { // which would show the address, with any key
		return api.Call{}, errors.New("its address is not a full URL that begins with https:// or http://")
	}
	sent := formmodel.Request{
		Method: r.method, URL: weburl.Redact(address), Body: []byte(r.body),
		ContentType: cmp.Or(r.header.Get("Content-Type"), typeForm),
	}
	if api.Acts(sent, r.header) {
		return api.Call{}, errors.New("it is a GraphQL mutation, or asks to be taken for a PUT, a PATCH or a DELETE, so it may act on the site and is never sent")
	}
	return api.Parse(sent)
}

const typeForm = "application/x-www-form-urlencoded"

// page is the Referer if that is on the request's site, and else the request's origin.
func (r request) page() string {
	address, _ := weburl.Resolve("", r.url) // call has checked it
	referer, err := weburl.Resolve("", r.header.Get("Referer"))
	if err != nil || weburl.Site(referer) != weburl.Site(address) {
		return weburl.Split(address).Origin() + "/"
	}
	return weburl.WithoutFragment(referer)
}

// draftOf makes the recipe for a request. trace finds where a token came from.
func draftOf(r request, trace tracer) (*draft, error) {
	call, err := r.call()
	if err != nil {
		return nil, err
	}
	d := &draft{}
	s := newSecrets(r, trace, d)
	stated := &recipe.Request{Headers: s.headers()}
	public, tokens := s.parameters(call)
	stated.Method, stated.URL, stated.JSON, stated.Body, stated.Tokens = public.Method, public.URL, public.JSON, public.Body, tokens
	d.recipe = &recipe.Recipe{Version: recipefile.Version, Page: s.publicAddress(r.page()), Request: stated}
	if r.method == http.MethodPost {
		d.note("The request is a POST: to crawl it, set Job.AllowPOST.")
	}
	if err := d.recipe.Validate(); err != nil {
		return nil, errors.New(oneLine(err.Error())) // it may quote a header's name
	}
	if _, err := recipe.Parse(d.recipe.YAML()); err != nil { // a file has limits of its own, as on depth
		return nil, fmt.Errorf("a recipe cannot hold this request: %w", err)
	}
	return d, nil
}

// readText reads all of an input, which is in UTF-8 unless it has a byte order mark.
func readText(in io.Reader, limit int, what string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("it is larger than %d KiB, the limit for %s", limit>>10, what)
	}
	data, _, err = transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return nil, errors.New("it is not text in UTF-8: save it in that encoding")
	}
	return data, nil
}
