package documents

// Whether an answer is a document. Its type and Content-Disposition say what the site means to send, and
// its first bytes what it has sent: a script that fails after it has set a PDF's headers sends a page.

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	unknownType  = "application/octet-stream"
	pdfType      = "application/pdf"
	htmlType     = "text/html"
	maxNameRunes = 200
)

// head is how an answer begins.
type head struct {
	declared     string // its media type, or empty
	sniffed      string // that of its first bytes
	start        []byte
	isAttachment bool
	name         string
}

func readHead(resp *fetch.Response) head {
	h := head{start: bytes.TrimLeft(resp.Body, "\ufeff \t\r\n")}
	h.declared, _, _ = mime.ParseMediaType(resp.Header.Get("Content-Type"))
	h.sniffed, _, _ = mime.ParseMediaType(http.DetectContentType(h.start))
	saysHTML := strings.Contains(h.declared, "html") || bytes.Contains(bytes.ToLower(h.start), []byte("<html"))
	if saysHTML && bytes.HasPrefix(h.start, []byte("<")) {
		h.sniffed = htmlType // though it begins as XML does, or with a rare tag
	}
	disposition := resp.Header.Get("Content-Disposition")
	_, parameters, _ := mime.ParseMediaType(disposition)
	h.isAttachment = strings.HasPrefix(strings.ToLower(strings.TrimSpace(disposition)), "attachment")
	inAddress, _, _ := strings.Cut(weburl.Split(resp.URL).Path, ";")
	inAddress, _ = url.PathUnescape(inAddress)
	h.name = cmp.Or(plainName(parameters["filename"]), plainName(inAddress))
	return h
}

// plainName is a file's name without folders or invisible characters. It is only ever shown, but a
// caller may well make a path of it.
func plainName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	runes := slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsGraphic(r) })
	return strings.Trim(string(runes[:min(len(runes), maxNameRunes)]), ". ")
}

func (h head) extension() string { return strings.ToLower(path.Ext(h.name)) }

func (h head) isText() bool { return strings.HasPrefix(h.sniffed, "text/") }

// claimsDocument reports whether the header is that of a document.
func (h head) claimsDocument() bool {
	if h.isAttachment {
		return true
	}
	if h.sniffed == htmlType && (h.declared == "text/plain" || strings.HasSuffix(h.declared, "/xml")) {
		return false // some sites send all their pages so
	}
	// These are a site's pages, their parts, and its records once more for programs.
	partsOfSites := []string{"html", "json", "javascript", "text/css", "rss+xml", "atom+xml"}
	return h.declared != "" && !slices.ContainsFunc(partsOfSites, func(part string) bool { return strings.Contains(h.declared, part) })
}

func (h head) isDocument() bool {
	switch {
	case !h.isText(): // whatever the header says, it is no page
		return true
	case h.sniffed == htmlType:
		// Many sites write their Word and Excel files in HTML, which those programs open.
		return h.isAttachment && slices.Contains([]string{".htm", ".html", ".doc", ".xls"}, h.extension())
	case h.declared == pdfType && len(h.start) > 0:
		return bytes.Contains(h.start, []byte("%PDF"))
	}
	return h.claimsDocument()
}

// mediaType is the document's. The site's word goes first, unless it says nothing or is plainly wrong.
func (h head) mediaType() string {
	saysNothing := h.declared == "" || strings.Contains(h.declared, "octet-stream") || strings.Contains(h.declared, "download")
	if saysNothing || h.sniffed == pdfType || h.declared == htmlType {
		return h.sniffed
	}
	return h.declared
}
