package fetch

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Logins holds user names and passwords by origin. They are kept out of URLs, since every link of
// a page would inherit them, and so be printed and stored with them.
type Logins map[string]*url.Userinfo

// Take moves the login, if there is one, out of a valid URL.
func (l Logins) Take(address string) string {
	if user := weburl.NetURL(address).User; user != nil {
		l[weburl.Split(address).Origin()] = user
	}
	return weburl.Redact(address)
}

// login is what the hop is sent with, or nil.
func (h hop) login() *url.Userinfo {
	if strings.Contains(h.URL, "@") {
		return cmp.Or(weburl.NetURL(h.URL).User, h.Logins[h.origin()])
	}
	return h.Logins[h.origin()]
}
