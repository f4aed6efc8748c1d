package documents

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestWhichAnswersAreDocuments(t *testing.T) {
	for _, c := range []struct{ contentType, disposition, body, want string }{
		{"application/pdf", "", "%PDF-1.7", "application/pdf get one"},
		{"text/html", "", "\n%PDF-1.7", "application/pdf get one"},
		{"application/octet-stream", `inline; filename="..\\a.pdf"`, "%PDF-1.7", "application/pdf a.pdf"},
		{"", `attachment; filename*=UTF-8''%E2%80%AEfdp.%C3%A9xe`, "PK\x03\x04", "application/zip fdp.éxe"},
		{"text/csv; charset=utf-8", "", "a,b\n1,2", "text/csv get one"},
		{"application/json", "attachment", "{}", "application/json get one"},
		{"application/msword", "attachment; filename=a.doc", "<html><p>Order", "application/msword a.doc"},
		{"application/json", "", "{}", ""},
		{"application/rss+xml", "", "<?xml version='1.0'?><rss>", ""},
		{"application/xml", "", "<?xml version='1.0'?><html>", ""},
		{"text/html", "", "<center>\x01Welcome", ""},
		{"", "", "Welcome", ""},
		{"application/pdf", "attachment; filename=a.pdf", "\ufeff<!DOCTYPE html><form>", ""},
	} {
		h, got := readHead(&fetch.Response{
			URL: "http://a.test/x/get%20one;v=1?id=7", Body: []byte(c.body),
			Header: http.Header{"Content-Type": {c.contentType}, "Content-Disposition": {c.disposition}},
		}), ""
		if h.isDocument() {
			got = h.mediaType() + " " + h.name
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhichLinksLookLikeDocuments(t *testing.T) {
	for link, want := range map[response.Link]bool{
		{URL: "/getDoc?id=7"}: true, {URL: "/a/7.PDF"}: true, {URL: "/case/7/attachments/2"}: true, {URL: "/view_file.php?id=7"}: true,
		{URL: "/download?id=7", Text: "Download"}: true, {URL: "/case/7/download", Text: "Download file"}: true,
		{URL: "/x?id=7", Text: "Order (PDF, 2 MB)"}: true, {URL: "/x?id=7", Text: "Télécharger"}: true, {URL: "/x?id=7", Text: "ダウンロード"}: true,
		{URL: "/approveDoc?id=7"}: false, {URL: "/file/7/lock"}: false, {URL: "/x?id=7", Text: "Approve document"}: false, {URL: "/view?id=7"}: false,
	} {
		link.URL = "http://a.test" + link.URL
		if got := looksLikeDocument(link) && !acting.Link(link.URL, link.Text); got != want {
			t.Errorf("%v: got %v", link, got)
		}
	}
}

func TestANewKindOfLinkIsTriedAmongOthersThatLeadToPages(t *testing.T) {
	ks, asked := newKinds(), map[outcome]int{}
	meet := func(link response.Link, behind outcome) {
		if !ks.isWorthAsking(link) {
			behind = passedOver
		}
		asked[behind]++
		ks.count(link, behind)
	}
	for n := range 3 * maxKinds {
		name := "Mr" + string([]rune{'a' + rune(n%26), 'a' + rune(n/26%26), 'a' + rune(n/676)})
		meet(response.Link{Text: name, URL: fmt.Sprint("http://a.test/go?id=", n)}, gotPage)
	}
	if asked[gotPage] > 20 || len(ks.ByKey) > maxKinds+10 || len(ks.save()) > 1000 || ks.missing() > 0 {
		t.Errorf("%d pages were asked for, %d kinds take %d bytes, and %d files are missing", asked[gotPage], len(ks.ByKey), len(ks.save()), ks.missing())
	}
	for n := range 10 {
		meet(response.Link{Text: "Appeal", URL: fmt.Sprint("http://a.test/go?id=9000", n)}, gotFile)
	}
	if asked[gotFile] != 9 || ks.missing() == 0 {
		t.Errorf("%d files came, and %d are missing", asked[gotFile], ks.missing())
	}
}

func TestALinkLikeAControlMustSayDocumentAndNothingElse(t *testing.T) {
	const address = "http://a.test/tilaus?id=7"
	f := &Fetcher{job: Job{Within: func(string) bool { return true }}, suspects: map[string]suspicion{address: mayAct}}
	for text, want := range map[string]bool{"PDF": true, "Download (PDF, 1.2 MB)": true, "View PDF": true, "Tilaa PDF": false, "Tilaa download": false} {
		if got := f.mayAsk(response.Link{Text: text, URL: address}); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestAFolderForEachRecordKeepsTheStateSmall(t *testing.T) {
	ks := newKinds()
	for n := range 1000 {
		name := string([]rune{'a' + rune(n%26), 'a' + rune(n/26%26), 'a' + rune(n/676)})
		ks.count(response.Link{Text: "CV", URL: "http://a.test/" + name + "/cv.pdf"}, lostFile)
	}
	if size := len(ks.save()); size > 10_000 || ks.missing() != 1000 {
		t.Errorf("the kinds take %d bytes, and %d files are missing", size, ks.missing())
	}
}
