package scout

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// A recipe holds no token, only the place where one is found. A token that cannot be traced is left out,
// and the call has to work without it.

// randomValue is a word such as "Bearer", if any, and then a long run of letters and digits.
var randomValue = regexp.MustCompile(`^(\w+ )?([\w+/=.:~%|-]{12,})$`)

// requestFor returns the headers and tokens of a listing, and its call without the tokens' values.
func (s *Scout) requestFor(l *listing) (request recipe.Request, call api.Call, ok bool) {
	request, call = recipe.Request{Headers: map[string]recipe.Value{}, Tokens: map[string]recipe.Value{}}, l.call
	for name := range l.header {
		value := l.header.Get(name)
		if api.IsBrowsersHeader(name, value) {
			continue
		}
		if place, isToken := s.placeOf(name, value); !isToken || recipeinfo.IsToken(place) {
			request.Headers[name] = place
		}
	}
	for _, p := range call.Parameters() {
		// A long value may be no secret, but the name of an index or of a stored query.
		if !api.NamesSecret(p.Name) {
			continue
		}
		if place, isToken := s.placeOf(p.Name, p.Value()); recipeinfo.IsToken(place) {
			request.Tokens[p.Name], call = place, call.With(p.Name, "")
		} else if isToken {
			call = call.Without(p.Name)
		}
	}
	return request, call, !api.Acts(call.Request(), l.header)
}

// placeOf is a value as a recipe may have it.
func (s *Scout) placeOf(name, value string) (place recipe.Value, isToken bool) {
	parts := randomValue.FindStringSubmatch(value)
	isRandom := parts != nil && strings.ContainsAny(parts[2], "0123456789") && !strings.Contains(parts[2], "://")
	switch {
	case value == "" || !isRandom && !api.NamesSecret(name):
		return recipe.Value{Text: value}, false
	case parts == nil:
		parts = []string{value, "", value}
	}
	place, _ = s.trace(parts[2])
	place.Text = parts[1]
	return place, true
}

// trace looks in the page and its cookies, then in the answers to its calls, and then in its scripts.
func (s *Scout) trace(token string) (recipe.Value, bool) {
	if place, ok := api.Trace(token, calls.Document(s.Page), s.Client.Jar.Cookies(weburl.NetURL(s.Page.URL))); ok {
		place.Call = s.callThatSets(place.Cookie)
		return place, true
	}
	for _, made := range slices.Concat(s.seen, s.Tab.Scripts()) {
		if made.Err != nil {
			continue
		}
		place, ok := api.Trace(token, calls.Document(made.Response), nil)
		call, unreadable := api.Parse(made.Request.Request)
		if !ok || unreadable != nil {
			continue
		}
		if made.Kind != render.Document { // the page itself has another token each time that it is opened
			if !mayRepeat(call) {
				continue
			}
			place.Call = new(call.Recipe())
		}
		return place, true
	}
	return recipe.Value{}, false
}

// mayRepeat reports whether a call that gave a token can stand in a recipe. It holds no secret of its own, and
// nothing says that it does more. A POST has to say that it is for a token, since it may as well have made a cart.
func mayRepeat(call api.Call) bool {
	request := call.Request()
	path := weburl.Split(request.URL).Path
	holdsSecret := slices.ContainsFunc(call.Parameters(), func(p api.Parameter) bool { return api.NamesSecret(p.Name) && p.Value() != "" })
	isForToken := request.Method == http.MethodGet || lang.TokenAddress.Within(strings.ToLower(path))
	return isForToken && !holdsSecret && !acting.Address(request.URL)
}

// callThatSets is the call that gave a cookie, or nil if a page did.
func (s *Scout) callThatSets(cookie string) *recipe.Request {
	sets := func(header http.Header) bool {
		return slices.ContainsFunc(header.Values("Set-Cookie"), func(line string) bool { return strings.HasPrefix(line, cookie+"=") })
	}
	for _, made := range s.seen {
		if cookie == "" || sets(s.Page.Header) {
			break
		}
		if !isAnswered(made) || !sets(made.Response.Header) {
			continue
		}
		if call, err := api.Parse(made.Request.Request); err == nil && mayRepeat(call) {
			return new(call.Recipe())
		}
	}
	return nil
}
