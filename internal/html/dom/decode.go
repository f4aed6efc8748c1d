package dom

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	utf8Name    = "utf-8"
	defaultName = "windows-1252"
)

// Decode returns a page as UTF-8, and the name of the encoding it was in. text may share body's memory.
func Decode(body []byte, contentType string) (text []byte, encoding string) {
	body, encoding = sniff(body, contentType)
	if encoding == utf8Name && utf8.Valid(body) {
		return body, encoding
	}
	if enc, err := htmlindex.Get(encoding); err == nil {
		if text, err = enc.NewDecoder().Bytes(body); err == nil {
			return text, encoding
		}
	}
	return bytes.ToValidUTF8(body, []byte("\uFFFD")), utf8Name
}

// EncodingName is the WHATWG name of the encoding that label stands for, or empty.
func EncodingName(label string) string {
	enc, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(enc)
	return name
}

var byteOrderMarks = [...]struct{ mark, encoding string }{
	{"\xEF\xBB\xBF", utf8Name}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"},
}

// sniff names a page's encoding and cuts off its byte order mark.
func sniff(body []byte, contentType string) (rest []byte, encoding string) {
	for _, bom := range byteOrderMarks {
		if rest, ok := bytes.CutPrefix(body, []byte(bom.mark)); ok {
			return rest, bom.encoding
		}
	}
	if name := declared(charsetParameter, contentType); name != "" && !belied(name, body) {
		return body, name
	}
	switch name := prescan(body); {
	case bytes.HasPrefix(body, []byte("<\x00")):
		return body, "utf-16le"
	case bytes.HasPrefix(body, []byte("\x00<")):
		return body, "utf-16be"
	case strings.HasPrefix(name, "utf-16"): // it was just read as ASCII, so it is not
		return body, utf8Name
	case name == "x-user-defined":
		return body, defaultName
	case name != "":
		return body, name
	case utf8.Valid(withoutCutRune(body)):
		return body, utf8Name
	}
	return body, defaultName
}

// belied reports whether a page that is said to be UTF-16 begins with a tag in single bytes.
func belied(encoding string, body []byte) bool {
	if !strings.HasPrefix(encoding, "utf-16") {
		return false
	}
	start := bytes.TrimSpace(body[:min(len(body), 64)])
	return bytes.HasPrefix(start, []byte("<")) && bytes.IndexByte(start, 0) < 0
}

// withoutCutRune drops the part of a character that a size limit may have left at the end.
func withoutCutRune(body []byte) []byte {
	for i := len(body) - 1; i >= max(0, len(body)-utf8.UTFMax); i-- {
		if utf8.RuneStart(body[i]) && !utf8.FullRune(body[i:]) {
			return body[:i]
		}
	}
	return body
}

var (
	charsetParameter = regexp.MustCompile(`(?i)charset\s*=\s*["']?([^\s"';,]+)`)
	xmlDeclaration   = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
)

func declared(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return EncodingName(m[1])
	}
	return ""
}

// prescan finds the encoding that the markup declares. Browsers read on past the first kilobyte for
// as long as the head lasts.
func prescan(body []byte) string {
	const always = 1024
	for t := range tags(body) {
		if t.atom == atom.Body && t.start > always {
			break
		}
		if t.atom == atom.Meta && !t.closing {
			if name := metaEncoding(body[t.start:t.end]); name != "" {
				return name
			}
		}
	}
	return declared(xmlDeclaration, string(body[:min(len(body), always)]))
}

func metaEncoding(source []byte) string {
	if !bytes.Contains(bytes.ToLower(source), []byte("charset")) {
		return ""
	}
	z := html.NewTokenizer(bytes.NewReader(source))
	z.Next()
	meta := &html.Node{Attr: z.Token().Attr}
	if strings.EqualFold(Attr(meta, "http-equiv"), "content-type") && Attr(meta, "charset") == "" {
		return declared(charsetParameter, Attr(meta, "content"))
	}
	return EncodingName(Attr(meta, "charset"))
}
