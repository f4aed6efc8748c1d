package secret

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

var (
	// headerWord finds the token in "Bearer abc" and the values in "sid=abc; lang=en".
	headerWord = regexp.MustCompile(`[^\s;,="]+`)
	keyHeader  = regexp.MustCompile(`(?i)auth|token|key|secret|sess|passw`)
)

// InHeader finds the keys in a header that is sent to the hosts of some addresses, which may repeat
// them in a link or a message. A value such as "application/json" is no key, and stays where it is found.
func InHeader(header http.Header, addresses []string) (keys Keys) {
	count := 0
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, word := range headerWord.FindAllString(strings.Join(header[name], " "), -1) {
			isKey := isUnmistakable(word) && (weburl.IsCode(word) || keyHeader.MatchString(name))
			if !isKey {
				continue
			}
			count++
			placeholder, pattern := fmt.Sprintf("_header%d_", count), patternOf(name, word)
			for _, address := range addresses {
				parts := weburl.Split(address)
				keys = append(keys, key{
					host: parts.Host + ":" + parts.Port, secure: parts.Scheme == "https", value: word, placeholder: placeholder, pattern: pattern,
				})
			}
		}
	}
	return keys
}

// With returns both sets of keys.
func (keys Keys) With(more Keys) Keys { return longestFirst(slices.Concat(keys, more)) }

type headerKey struct{}

// WithHeader returns a context that tells a fetcher which records which of a request's headers are the caller's own.
func WithHeader(ctx context.Context, own http.Header) context.Context {
	if len(own) == 0 {
		return ctx
	}
	return context.WithValue(ctx, headerKey{}, own)
}

// IsOwnHeader reports whether [WithHeader] was given a header of this name.
func IsOwnHeader(ctx context.Context, name string) bool {
	own, _ := ctx.Value(headerKey{}).(http.Header)
	return len(own.Values(name)) > 0
}
