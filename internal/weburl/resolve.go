package weburl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Resolve makes ref absolute against base, which may be empty. The fragment is kept. Anything but
// an http or https URL is an error.
func Resolve(base, ref string) (string, error) {
	return NewResolver(base, "").Resolve(ref)
}

// EscapeBytes percent-encodes the bytes past ASCII of an address from a header. A header has no
// encoding, so browsers send such bytes back as they came.
func EscapeBytes(ref string) string {
	out := make([]byte, 0, len(ref))
	for _, c := range []byte(ref) {
		if c >= utf8.RuneSelf {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Resolver resolves the links of one page, whose base it takes apart only once. It is safe for
// concurrent use.
type Resolver struct {
	base    string
	plain   plainBase
	charset string
}

// NewResolver returns a resolver for a page in the named encoding; empty means UTF-8.
func NewResolver(base, charset string) *Resolver {
	return &Resolver{base: base, plain: newPlainBase(base), charset: charset}
}

// Resolve is like the function of that name, but writes ref's query in the page's encoding.
func (r *Resolver) Resolve(ref string) (string, error) {
	if url, ok := r.plain.resolve(ref); ok {
		return url, nil
	}
	ref = encodeQuery(ref, r.charset)
	if url, ok := r.plain.resolve(escapeWords(ref)); ok {
		return url, nil
	}
	return resolveFully(r.base, ref)
}

func resolveFully(base, ref string) (string, error) {
	u, err := whatwg.ParseRef(base, ref)
	if err != nil {
		// The parser's own message would repeat the URL, password and all.
		return "", fmt.Errorf("%q is not a valid URL: %s", redactBroken(ref), whatwgerrors.Type(err))
	}
	if u.Scheme() != "http" && u.Scheme() != "https" {
		return "", fmt.Errorf("%q is not an http or https URL", redactBroken(ref))
	}
	return u.Href(false), nil
}

// redactBroken drops all that may be a password. One with a / or a # in it, or with no scheme
// before it, is often the very reason why the URL is refused.
func redactBroken(ref string) string {
	if at := strings.LastIndexByte(ref, '@'); at >= 0 {
		return "..." + ref[at:]
	}
	return ref
}

// encodeQuery percent-encodes ref's query in a legacy encoding. Paths are always UTF-8.
func encodeQuery(ref, charset string) string {
	if charset == "" || strings.HasPrefix(charset, "utf-") || utf8.RuneCountInString(ref) == len(ref) {
		return ref
	}
	enc, err := htmlindex.Get(charset)
	if err != nil {
		return ref
	}
	// The parser drops these, but would not once they are escaped.
	ref = strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' })
	ref = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(ref)

	path, rest := cutBefore(ref, "?#")
	query, fragment := cutBefore(rest, "#")
	encoded, err := enc.NewEncoder().String(escapeUnsupported(query, enc))
	if err != nil {
		return ref
	}
	out := []byte(path)
	for _, c := range []byte(encoded) {
		if c <= ' ' || c > '~' || c == '#' {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out) + fragment
}

// escapeUnsupported writes each character that enc lacks as an escaped character reference.
func escapeUnsupported(text string, enc encoding.Encoding) string {
	var b strings.Builder
	encoder := enc.NewEncoder()
	for _, r := range text {
		if _, err := encoder.String(string(r)); err != nil {
			fmt.Fprintf(&b, "%%26%%23%d%%3B", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
