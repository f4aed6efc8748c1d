package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// realSite answers each request with the next of the saved pages, round and round. So all crawlers
// read the same pages, whatever order they follow links in.
func realSite(corpora string) (site, error) {
	var pages [][]byte
	for _, corpus := range []string{"pagination", "forms"} {
		more, err := readCorpus(filepath.Join(corpora, corpus))
		if err != nil {
			return nil, err
		}
		pages = append(pages, more...)
	}
	return func(_ string, served int) []byte { return pages[served%len(pages)] }, nil
}

func readCorpus(dir string) (pages [][]byte, err error) {
	labels, err := os.ReadFile(filepath.Join(dir, "labels.jsonl"))
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(labels) {
		label := struct{ URL, File, Encoding string }{Encoding: "utf-8"}
		if err := json.Unmarshal(line, &label); err != nil {
			return nil, err
		}
		markup, err := openPage(filepath.Join(dir, label.File), label.Encoding)
		if err != nil {
			return nil, err
		}
		pages = append(pages, rehome(markup, label.URL))
	}
	return pages, nil
}

func openPage(path, encoding string) (io.Reader, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return charset.NewReaderLabel(encoding, unpacked)
}

// rehome moves a page from its URL to this server, so that no address in it can be requested. It
// leaves out the tags that would send a crawler elsewhere, and the rest stays as it was written.
func rehome(markup io.Reader, url string) (page []byte) {
	for z := html.NewTokenizer(markup); z.Next() != html.ErrorToken; {
		written, tag := string(z.Raw()), z.Token()
		if tag.Data == "noscript" || tag.Data == "noframes" {
			z.NextIsNotRawText()
		}
		for i, attr := range tag.Attr {
			switch tag.Data + " " + attr.Key {
			case "a href", "area href", "frame src", "iframe src", "form action":
				tag.Attr[i].Val = rehomeLink(url, attr.Val)
				written = tag.String()
			case "base href":
				written = ""
			case "meta http-equiv":
				if strings.EqualFold(attr.Val, "refresh") {
					written = ""
				}
			}
		}
		page = append(page, written...)
	}
	return page
}

// rehomeLink keeps a link's path and query. Another site's host gets a name that cannot resolve.
func rehomeLink(page, href string) string {
	url, err := weburl.Resolve(page, href)
	if err != nil || href == "" || strings.HasPrefix(href, "#") {
		return href
	}
	to := weburl.Split(url)
	target := strings.TrimSuffix("/"+strings.TrimLeft(to.Path, "/")+"?"+to.Query, "?")
	if weburl.Site(url) == weburl.Site(page) {
		return target
	}
	return "http://" + strings.ReplaceAll(to.Host, ".", "-") + ".invalid" + target
}
