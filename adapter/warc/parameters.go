package warc

import (
	"mime"
	"net/url"
	"regexp"
	"strings"
)

// rewriter gives the value to write for a parameter. The name is decoded; the values are not.
type rewriter func(name, value string) string

// Each has two groups: a parameter's name, and its value.
var (
	encodedPair = regexp.MustCompile(`([^&=]*)=([^&]*)`)                              // q=oak
	plainPair   = regexp.MustCompile(`([^\r\n=]*)=([^\r\n]*)`)                        // the same, one a line
	jsonPair    = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"\s*:\s*"((?:[^"\\]|\\.)*)"`) // "q": "oak"
	partPair    = regexp.MustCompile(`(?s); *name="([^"]*)".*?\r\n\r\n(.*?)\r\n--`)   // ; name="q", a blank line, oak
)

// rewriteQuery changes the values in an address's query, and leaves every other byte as it is.
func rewriteQuery(address string, change rewriter) string {
	path, query, ok := strings.Cut(address, "?")
	if !ok {
		return address
	}
	return path + "?" + rewrite(encodedPair, query, change)
}

// rewriteBody does the same for a form's body, or a script's. Scripts often leave the type out.
func rewriteBody(contentType string, body []byte, change rewriter) []byte {
	text, pair := string(body), encodedPair
	switch media, _, _ := mime.ParseMediaType(contentType); {
	case strings.HasPrefix(media, "multipart/"):
		pair = partPair
	case strings.IndexAny(strings.TrimSpace(text), "{[") == 0:
		pair = jsonPair
	case strings.Contains(text, "\n"):
		pair = plainPair
	}
	return []byte(rewrite(pair, text, change))
}

func rewrite(pair *regexp.Regexp, text string, change rewriter) string {
	var out strings.Builder
	done := 0
	for _, at := range pair.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		if decoded, err := url.QueryUnescape(name); err == nil {
			name = decoded
		}
		out.WriteString(text[done:at[4]])
		out.WriteString(change(name, text[at[4]:at[5]]))
		done = at[5]
	}
	return out.String() + text[done:]
}
