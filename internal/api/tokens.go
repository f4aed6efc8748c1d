package api

import (
	"bytes"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/text/jsonstring"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Document is a page, a script or the answer to a call, in which a token may stand.
type Document struct {
	URL, ContentType string
	Body             []byte
}

var tokenRun = regexp.MustCompile(`^[\w+/=.:~%|-]+`)

// TokenIn reads a token from its place. It is empty if that has none.
func TokenIn(place recipe.Value, doc Document, cookies []*http.Cookie) string {
	switch {
	case place.Cookie != "":
		for _, cookie := range cookies {
			if cookie.Name == place.Cookie {
				return pathUnescaped(cookie.Value)
			}
		}
	case place.After != "":
		if _, rest, ok := bytes.Cut(doc.Body, []byte(place.After)); ok {
			return string(tokenRun.Find(rest))
		}
	case strings.HasPrefix(place.From, "$"):
		return selectJSON(doc.Body, place.From)
	default:
		return selectHTML(doc, place.From, place.Attribute)
	}
	return ""
}

// pathUnescaped reads a cookie as scripts do, which leave a "+" as it is.
func pathUnescaped(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}

func selectHTML(doc Document, selector, attribute string) string {
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return ""
	}
	page, err := dom.Parse(doc.URL, doc.ContentType, doc.Body)
	if err != nil {
		return ""
	}
	switch n := cascadia.Query(page.Root, group); {
	case n == nil:
		return ""
	case attribute != "":
		return dom.Attr(n, attribute)
	case n.FirstChild != nil:
		return strings.TrimSpace(n.FirstChild.Data)
	}
	return ""
}

// Trace finds the place from which [TokenIn] reads a token.
func Trace(token string, doc Document, cookies []*http.Cookie) (recipe.Value, bool) {
	var places []recipe.Value
	for _, cookie := range cookies {
		places = append(places, recipe.Value{Cookie: cookie.Name})
	}
	for _, p := range envelope(doc.Body, false) {
		if p.Value() == token {
			places = append(places, recipe.Value{From: p.Name})
		}
	}
	if at := bytes.Index(doc.Body, []byte(token)); at >= 0 {
		places = append(places, elementsWith(token, doc)...)
		for _, length := range []int{12, 24, 48} { // the shortest text is the likeliest to outlast a change of the page
			before := doc.Body[max(0, at-length):at]
			places = append(places, recipe.Value{After: strings.ToValidUTF8(string(before[bytes.LastIndexByte(before, '\n')+1:]), "")})
		}
	}
	for _, place := range places {
		if recipeinfo.IsToken(place) && TokenIn(place, doc, cookies) == token {
			return place, true
		}
	}
	return recipe.Value{}, false
}

// elementsWith are the places of the elements that have a token as the value of an attribute.
func elementsWith(token string, doc Document) (places []recipe.Value) {
	for z := html.NewTokenizer(bytes.NewReader(doc.Body)); z.Next() != html.ErrorToken; {
		tag := z.Token()
		n := &html.Node{Attr: tag.Attr}
		for _, attribute := range tag.Attr {
			if attribute.Val != token {
				continue
			}
			selector := tag.Data + "[" + attribute.Key + "]"
			if name := dom.Attr(n, "name"); name != "" {
				selector = tag.Data + "[name=" + jsonstring.Quote(name) + "]"
			}
			places = append(places, recipe.Value{From: selector, Attribute: attribute.Key})
		}
	}
	return places
}
