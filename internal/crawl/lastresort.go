package crawl

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
)

// A script can build a search anywhere, and leave only a faint sign in the markup, or none. So if
// a seed's site has shown no search when exploring ends, a few of its pages are rendered after all.
const (
	maxSuspects = 3
	maxScreened = 20 // pages, for faint signs
)

// suspect is a page with scripts that has not been rendered.
type suspect struct {
	resp    *fetch.Response
	depth   int
	hasSign bool
}

// noteSuspect keeps a page that the site was entered by, or that has a faint sign.
func (v *visit) noteSuspect(resp *fetch.Response, page *scan.Page, depth int) {
	r := &v.rendered
	if page.Scripts == 0 || v.hasSearch() || !v.SeedSites[v.site.Name()] || len(r.suspects) == maxSuspects || r.screened == maxScreened {
		return
	}
	r.screened++
	if hasSign := hasScriptedParts(resp.Body); hasSign || r.screened == 1 && depth == 0 {
		r.suspects = append(r.suspects, suspect{resp, depth, hasSign})
	}
}

func (v *visit) hasSearch() bool { return v.suited+len(v.spare) > 0 }

// renderSuspects looks for a search on the pages that were kept, and asks it.
func (v *visit) renderSuspects(ctx context.Context) error {
	suspects := v.rendered.suspects
	v.rendered.suspects = nil
	for _, s := range suspects {
		if v.hasSearch() || v.Browser == nil && !s.hasSign {
			continue
		}
		page, _ := v.scan(s.resp)
		live, err := v.render(ctx, s.resp, &page)
		if err != nil {
			return err
		}
		found, err := v.newForms(ctx, live, scriptedMark, s.depth)
		if err != nil {
			return err
		}
		for _, h := range found {
			if err := h.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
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
		case opens && !inForm && (string(name) == "select" || string(name) == "input" && takesText(z)):
			return true
		}
		inCustom = opens && bytes.ContainsRune(name, '-') && !bytes.Contains(name, []byte("icon"))
	}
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
