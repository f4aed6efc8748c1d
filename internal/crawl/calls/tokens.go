package calls

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// tokens are put into a request only as it is sent, so no journal has them.
type tokens struct {
	headers, parameters map[string]string // but for those in cookies, which any answer may change
	areFetched          bool
	areUntried          bool // the site has accepted no call since they were fetched
}

func (c *Caller) places() []recipe.Value {
	request := c.source.Request
	return slices.Concat(slices.Collect(maps.Values(request.Headers)), slices.Collect(maps.Values(request.Tokens)))
}

func (c *Caller) hasTokens() bool { return slices.ContainsFunc(c.places(), recipeinfo.IsToken) }

// fetchTokens loads the page, for its cookies too, and makes the calls that give tokens.
func (c *Caller) fetchTokens(ctx context.Context) error {
	c.tokens = tokens{areUntried: true}
	page, err := c.client.Read(ctx, client.Request{Request: client.Get(c.source.Page), Purpose: client.Search, FormPage: true})
	if err != nil {
		return fmt.Errorf("load %s for the request's tokens: %w", weburl.Redact(c.source.Page), err)
	}
	if c.tokens.headers, err = c.readAll(ctx, page, c.source.Request.Headers); err != nil {
		return err
	}
	c.tokens.parameters, err = c.readAll(ctx, page, c.source.Request.Tokens)
	c.tokens.areFetched = err == nil
	return err
}

func (c *Caller) readAll(ctx context.Context, page *fetch.Response, places map[string]recipe.Value) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		place, resp := places[name], page
		if place.Call != nil {
			call, err := api.Stated(c.source.Page, *place.Call)
			if err == nil {
				resp, err = c.client.Read(ctx, c.asScript(call.Request(), http.Header{}))
			}
			if err != nil {
				return nil, fmt.Errorf("fetch the token for %s: %w", name, err)
			}
		}
		if !recipeinfo.IsToken(place) || place.Cookie != "" {
			continue
		}
		if values[name] = api.TokenIn(place, Document(resp), nil); values[name] == "" {
			return nil, fmt.Errorf("%s has no token for %s where the recipe says", weburl.WithoutSecrets(resp.URL), name)
		}
	}
	return values, nil
}

// Document is a page as package api looks for tokens in it.
func Document(resp *fetch.Response) api.Document {
	return api.Document{URL: resp.URL, ContentType: resp.Header.Get("Content-Type"), Body: resp.Body}
}

// withTokens gives a request its headers and tokens, unless an answer has led it to another origin.
func (c *Caller) withTokens(request formmodel.Request) (formmodel.Request, http.Header, error) {
	stated, header := c.source.Request, http.Header{}
	own, err := weburl.Resolve(c.source.Page, stated.URL)
	if err != nil || weburl.Split(own).Origin() != weburl.Split(request.URL).Origin() {
		return request, header, err
	}
	cookies := c.client.Jar.Cookies(weburl.NetURL(c.source.Page))
	valueOf := func(place recipe.Value, fetched string) string {
		if place.Cookie != "" {
			fetched = api.TokenIn(place, api.Document{}, cookies)
		}
		return place.Text + fetched
	}
	for name, place := range stated.Headers {
		header.Set(name, valueOf(place, c.tokens.headers[name]))
	}
	if len(stated.Tokens) == 0 {
		return request, header, nil
	}
	call, err := api.Parse(request)
	if err != nil {
		return request, header, err
	}
	for _, name := range slices.Sorted(maps.Keys(stated.Tokens)) {
		call = call.With(name, valueOf(stated.Tokens[name], c.tokens.parameters[name]))
	}
	return call.Request(), header, nil
}
