package documents

// Which of a record's links may be asked for at all, and which look like documents before they are.

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// linksOf are a record's own address and its links, each once, but for those back to the page that lists it.
func linksOf(record response.Record, listedOn string) (links []response.Link) {
	seen := map[string]bool{"": true, listedOn: true}
	for _, link := range append(slices.Clip(record.Links), response.Link{Text: record.Title, URL: record.URL}) {
		link.URL = weburl.WithoutFragment(link.URL)
		if !seen[link.URL] && strings.HasPrefix(link.URL, "http") {
			seen[link.URL], links = true, append(links, link)
		}
	}
	return links
}

// suspicion is how strongly a link's markup or place says that it acts.
type suspicion uint8

const (
	// mayAct is for a link that is the same in every row, or holds a token. "Reserve" is such a link in any
	// language, and so is "Download".
	mayAct suspicion = iota + 1
	acts
)

// See notes the links of a page that may act on the site, which a record's links alone do not show. records
// is how many the page lists. Every page that gave a record its links must be seen before [Fetcher.ForRecord].
func (f *Fetcher) See(resp *fetch.Response, records int) {
	if !client.MayBeHTML(resp) {
		return
	}
	for _, control := range f.site.Client.Scan(resp).Controls {
		// A record's own link is believed if any word of its address says "doc" or "case". That is too little for
		// its other links, such as "approveDoc", so here the address is weighed apart: see [Fetcher.mayAsk].
		unaddressed := control
		unaddressed.URL = ""
		switch address := weburl.Redact(control.URL); {
		case control.Acts(), control.Sign == scan.Symbol, control.Sign >= scan.Guarded:
			f.suspects[address] = acts
		case !unaddressed.MayBeRecord(records):
			f.suspects[address] = max(f.suspects[address], mayAct)
		}
	}
}

// ForgetPages drops what [Fetcher.See] has noted, once those pages' records are done.
func (f *Fetcher) ForgetPages() { clear(f.suspects) }

func (f *Fetcher) mayAsk(link response.Link) bool {
	switch suspicion := f.suspects[link.URL]; {
	case suspicion == acts, !f.job.Within(link.URL), acting.Link(link.URL, link.Text):
		return false
	case suspicion == mayAct:
		return addressSaysDocument(link) || onlySaysDocument(link.Text) || onlyShows(nameWords(link))
	}
	return true
}

// noteWithheld counts a link that was not asked for, unless it plainly has nothing to do with documents.
func (f *Fetcher) noteWithheld(link response.Link) {
	switch {
	case looksLikeDocument(link):
		f.kinds.count(link, withheld)
	case f.suspects[link.URL] == mayAct && f.job.Within(link.URL):
		f.kinds.MayAct++
	}
}

// looksLikeDocument reports whether a link's address or text speaks of a document. That does not make it
// safe to follow, since "Order the PDF" does so too.
func looksLikeDocument(link response.Link) bool {
	return addressSaysDocument(link) || mentionsDocument(link.Text)
}

// addressSaysDocument reports whether an address says that it leads to a document, and nothing else:
// "getDoc?id=7" does, and "approveDoc?id=7" does not.
func addressSaysDocument(link response.Link) bool {
	extension := path.Ext(lastName(weburl.Split(link.URL).Path))
	if lang.DocumentFormat.Has(strings.ToLower(strings.TrimPrefix(extension, "."))) {
		return true
	}
	name := nameWords(link)
	return slices.ContainsFunc(name, lang.DocumentAddress.Has) && onlyShows(name)
}

// fileSize matches the size that a link may state, as in "PDF, 1.2 MB".
var fileSize = regexp.MustCompile(`(?i)\d[\d.,]*\s*[kmg]i?[bot]\b`)

// onlySaysDocument holds for "Download (PDF, 2 MB)", but not where any other word might be a command.
func onlySaysDocument(label string) bool {
	said := lang.Read(fileSize.ReplaceAllString(label, "")).Terms.Words()
	saysMore := func(word string) bool {
		return !lang.DocumentAddress.Has(word) && !lang.DocumentFormat.Has(word) && !lang.ShowingLink.Has(word)
	}
	return lang.DocumentAddress.Has(strings.Join(said, " ")) || mentionsDocument(label) && !slices.ContainsFunc(said, saysMore)
}

func mentionsDocument(label string) bool {
	text := lang.Read(label).Terms
	return lang.Download.In(text) || lang.DocumentFormat.In(text) || lang.Document.Has(strings.TrimSpace(string(text)))
}

// nameWords are those of the last name in a link's path: "get" and "doc" for "/getDoc.php?id=7".
func nameWords(link response.Link) []string {
	name := lastName(weburl.Split(link.URL).Path)
	return words.OfIdentifier(strings.TrimSuffix(name, path.Ext(name)))
}

// onlyShows reports whether all the words of a name are about showing a record or a document.
func onlyShows(name []string) bool {
	saysMore := func(word string) bool {
		return !lang.DocumentAddress.Has(word) && !lang.ShowingLink.Has(word) && !lang.RecordPageName.Has(word)
	}
	return len(name) > 0 && !slices.ContainsFunc(name, saysMore)
}

// lastName is the last part of a path that is more than a number: "file" in "/case/7/file/2".
func lastName(urlPath string) string {
	for _, segment := range slices.Backward(strings.Split(urlPath, "/")) {
		if segment, _, _ = strings.Cut(segment, ";"); strings.ContainsFunc(segment, unicode.IsLetter) {
			return segment
		}
	}
	return ""
}
