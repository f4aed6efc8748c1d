package copied

// A recipe holds no secret. Where it is known where a token came from, the recipe has that place instead.

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// tracer finds the place that a token came from.
type tracer func(token string) (recipe.Value, bool)

func untraced(string) (recipe.Value, bool) { return recipe.Value{}, false }

// minToken is the least length of a value that is not found in a page or a cookie by chance.
const minToken = 8

var (
	scheme       = regexp.MustCompile(`^[A-Za-z]+ `) // as in "Bearer abc"
	webToken     = regexp.MustCompile(`eyJ[\w-]+\.eyJ[\w-]+\.`)
	plainWord    = regexp.MustCompile(`^[\pL_. ]*$`)
	randomRun    = regexp.MustCompile(`\w*\d\w{5}|\w{5}\d`)
	sessionsPath = regexp.MustCompile(`(?i);\w*sess\w*=[^/?;]*|/\((?:[A-Z]\([^()/]*\))+\)`) // ";jsessionid=abc" and "/(S(abc))"
)

// secrets takes them out of one request, and notes that in a draft.
type secrets struct {
	request request
	trace   tracer
	draft   *draft
	known   []string // the values of its cookies and secret headers, which may stand elsewhere under any name
}

func newSecrets(r request, trace tracer, d *draft) *secrets {
	s := &secrets{request: r, trace: trace, draft: d}
	for _, cookie := range r.cookies() {
		if weburl.IsCode(cookie.Value) || weburl.IsCredential(cookie.Name, cookie.Value) {
			s.known = append(s.known, cookie.Value)
		}
	}
	for name := range r.header {
		if api.NamesSecret(name) {
			s.known = append(s.known, scheme.ReplaceAllString(r.header.Get(name), ""))
		}
	}
	s.known = slices.DeleteFunc(s.known, func(value string) bool { return len(value) < minToken })
	return s
}

func (r request) cookies() []*http.Cookie { return (&http.Request{Header: r.header}).Cookies() }

func (s *secrets) holdsKnown(value string) bool {
	return webToken.MatchString(value) || slices.ContainsFunc(s.known, func(known string) bool { return strings.Contains(value, known) })
}

// placeOf is where a secret value is to be fetched from, if that is known.
func (s *secrets) placeOf(name, value string) (recipe.Value, bool) {
	before := scheme.FindString(value)
	if len(value)-len(before) < minToken {
		return recipe.Value{}, false
	}
	place, ok := s.trace(value[len(before):])
	if !ok {
		return recipe.Value{}, false
	}
	if place.Text = before; place.Call != nil {
		s.draft.note("The token for %s came from an earlier call, which a crawl will repeat: check that it changes nothing.", name)
	}
	return place, true
}

func (s *secrets) headers() map[string]recipe.Value {
	header, kept := s.request.header.Clone(), map[string]recipe.Value{}
	if address, err := weburl.Resolve("", s.request.url); err == nil && weburl.Redact(address) != address {
		header.Set("Authorization", "Basic")
	}
	if header.Get("Cookie") != "" {
		s.draft.note("Cookies are left out. If the site needs yours, give them in Job.Header as 'Cookie: ...', or sign in with Config.Prepare.")
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := strings.Join(header[name], ", ")
		if value == "" || api.IsBrowsersHeader(name, value) {
			continue
		}
		if !s.isSecretHeader(name, value) {
			kept[name] = recipe.Value{Text: value}
		} else if place, ok := s.placeOf(name, value); ok {
			kept[name] = place
		} else {
			s.draft.note("The header %s is left out. If the site needs it, give it in Job.Header as '%[1]s: ...', or sign in with Config.Prepare.", name)
		}
	}
	return kept
}

func (s *secrets) isSecretHeader(name, value string) bool {
	isNamedSo := api.NamesSecret(name) || weburl.IsCredential(name, value) || strings.HasSuffix(name, "-Key")
	return isNamedSo || weburl.IsCode(scheme.ReplaceAllString(value, "")) || s.holdsKnown(value)
}

// isSecret goes by a parameter's name, since a long value may be the name of an index or of a stored query.
func (s *secrets) isSecret(p api.Parameter) bool {
	value, own := strings.Join(p.Values, " "), p.Name[strings.LastIndexByte(p.Name, '.')+1:]
	switch {
	case value == "", value == "true", value == "false":
		return false
	case s.holdsKnown(value):
		return true
	case weburl.IsCode(value) && slices.ContainsFunc(strings.Split(p.Name, "."), api.NamesSecret): // as in {"auth": {"id": ...}}
		return true
	case own == "key" && own != p.Name && plainWord.MatchString(value): // as in {"sort": {"key": "town"}}
		return false
	}
	return api.NamesSecret(p.Name) || weburl.IsCredential(own, value)
}

// parameters returns a call without its secrets, and the places of those that can be fetched.
func (s *secrets) parameters(call api.Call) (recipe.Request, map[string]recipe.Value) {
	tokens := map[string]recipe.Value{}
	strip := func(r formmodel.Request) recipe.Request {
		part, _ := api.Parse(r) // it has been parsed before
		for _, p := range part.Parameters() {
			if !s.isSecret(p) {
				continue
			}
			if place, ok := s.placeOf(p.Name, p.Value()); ok {
				tokens[p.Name], part = place, part.With(p.Name, "")
				continue
			}
			part = part.Without(p.Name)
			s.draft.note("The parameter %s is left out. If the site needs it, name its place under request.tokens, "+
				"or give it in Job.Header if the site takes it so. Failing those, put it back and keep this file private.", p.Name)
		}
		return part.Recipe()
	}
	// The address and the body are taken apart, since both may have a parameter of one name.
	whole := call.Request()
	address := strip(formmodel.Request{URL: sessionsPath.ReplaceAllString(whole.URL, "")}).URL
	whole.URL = ""
	public := strip(whole)
	public.URL = address
	return public, tokens
}

// publicAddress is a page's address without its secrets.
func (s *secrets) publicAddress(address string) string {
	call, _ := api.Parse(formmodel.Request{URL: weburl.Redact(address)}) // only a body can fail
	quiet := secrets{trace: untraced, draft: &draft{}, known: s.known}
	public, _ := quiet.parameters(call)
	return public.URL
}
