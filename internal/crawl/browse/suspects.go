package browse

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

const (
	maxSuspects = 3
	maxScreened = 20 // how many pages are looked through for such signs
)

// Suspects are pages with scripts that were not rendered. A script can build a search anywhere, and
// leave only a faint sign in the markup, or none. So if a seed's site has shown no search when
// exploring ends, these are rendered after all.
type Suspects struct {
	Pages    []Suspect
	screened int
}

// Suspect is one such page.
type Suspect struct {
	Response *fetch.Response
	Depth    int
	HasSign  bool
}

// Screen keeps a page that the site was entered by, or that has a faint sign.
func (s *Suspects) Screen(resp *fetch.Response, depth int) {
	if len(s.Pages) == maxSuspects || s.screened == maxScreened {
		return
	}
	s.screened++
	if hasSign := hasScriptedParts(resp.Body) || hasEmptyPart(resp.Body); hasSign || s.screened == 1 && depth == 0 {
		s.Pages = append(s.Pages, Suspect{resp, depth, hasSign})
	}
}

// hasScriptedParts reports whether a page has a box or a list outside any form, or an empty custom element.
func hasScriptedParts(body []byte) bool {
	inForm, inCustom := false, false
	for z := html.NewTokenizer(bytes.NewReader(body)); ; {
		kind := z.Next()
		if kind == html.TextToken && len(bytes.TrimSpace(z.Raw())) == 0 {
			continue
		}
		name, _ := z.TagName()
		opens := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		switch {
		case kind == html.ErrorToken:
			return false
		case kind == html.EndTagToken && inCustom:
			return true
		case string(name) == "form":
			inForm = opens
		case opens && !inForm && isBoxOrList(name, z):
			return true
		}
		inCustom = opens && bytes.ContainsRune(name, '-') && !bytes.Contains(name, []byte("icon"))
	}
}

// hasEmptyPart reports whether a page has a table with no cells of data, or a main element with nothing but headings.
func hasEmptyPart(body []byte) bool {
	var emptyTable, emptyMain, inCaption bool
	for z := html.NewTokenizer(bytes.NewReader(body)); ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return false
		}
		if kind == html.TextToken {
			emptyMain = emptyMain && (inCaption || len(bytes.TrimSpace(z.Raw())) == 0)
			continue
		}
		name, _ := z.TagName()
		opens := kind == html.StartTagToken
		switch string(name) {
		case "table":
			if !opens && emptyTable {
				return true
			}
			emptyTable = opens
		case "td":
			emptyTable = false
		case "main":
			if !opens && emptyMain {
				return true
			}
			emptyMain = opens
		case "h1", "h2", "h3", "script", "style", "noscript", "template":
			inCaption = opens
		}
	}
}

// isBoxOrList reports whether the tag that has just been read is a control in which a search may be entered.
func isBoxOrList(name []byte, tag *html.Tokenizer) bool {
	return string(name) == "select" || string(name) == "input" && takesText(tag)
}

func takesText(input *html.Tokenizer) bool {
	for more := true; more; {
		var key, value []byte
		if key, value, more = input.TagAttr(); string(key) == "type" {
			return slices.Contains([]string{"", "text", "search"}, string(bytes.ToLower(value)))
		}
	}
	return true
}
