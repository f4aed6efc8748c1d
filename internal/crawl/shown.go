package crawl

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
)

// shownForms knows a site's forms without their pages' trees, so that only a page with a new form
// is parsed. Most are known by their digests. One that differs on each page, by a hidden value or
// by being sent to the page itself, is known by its controls and the key of its envelope.
type shownForms map[formSign]bool

type formSign struct {
	digest uint64
	key    string // empty if the digest is of the whole form
}

// add reports whether any of a page's forms may be new.
func (shown shownForms) add(page string, forms []scan.Form) (anyNew bool) {
	for _, form := range forms {
		if !shown.note(formSign{digest: form.Digest}) {
			continue
		}
		envelope, err := formmodel.Parse(page, "text/html; charset=utf-8", form.Envelope())
		if err != nil || len(envelope) != 1 || shown.note(formSign{form.Controls, envelope[0].Key()}) {
			anyNew = true
		}
	}
	return anyNew
}

func (shown shownForms) note(sign formSign) (isNew bool) {
	isNew, shown[sign] = !shown[sign], true
	return isNew
}
