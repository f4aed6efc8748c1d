package browser

import (
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// kindOf says what a request is for, and whether a page can need it to show its results.
func kindOf(paused *fetch.EventRequestPaused) (kind render.Kind, wanted bool) {
	header := headerOf(paused.Request)
	if !isWeb(paused.Request.URL) || header.Get("Sec-Purpose") != "" || header.Get("Purpose") != "" || header.Get("Service-Worker") != "" {
		return 0, false
	}
	switch accept := header.Get("Accept"); paused.ResourceType {
	case network.ResourceTypeDocument:
		return render.Document, true
	case network.ResourceTypeScript, network.ResourceTypeStylesheet:
		return render.Asset, true
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight:
		return render.Data, accept != "text/event-stream"
	case network.ResourceTypeOther: // a worker's script, or the page's icon
		return render.Asset, paused.Request.Method == http.MethodGet && !strings.HasPrefix(accept, "image/")
	default:
		return 0, false
	}
}

func isWeb(url string) bool {
	scheme, _, _ := strings.Cut(url, "://")
	return strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")
}

func headerOf(request *network.Request) http.Header {
	header := http.Header{}
	for name, value := range request.Headers {
		if text, ok := value.(string); ok {
			header.Set(name, text)
		}
	}
	return header
}

func requestOf(paused *fetch.EventRequestPaused) render.Request {
	kind, _ := kindOf(paused)
	header := headerOf(paused.Request)
	request := formmodel.Request{Method: paused.Request.Method, URL: paused.Request.URL, ContentType: header.Get("Content-Type")}
	for _, part := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, part.Bytes...)
	}
	return render.Request{Request: request, Header: header, Kind: kind}
}

// fulfill gives Chromium the answer to a request.
func (p *process) fulfill(paused *fetch.EventRequestPaused, response *render.Response) {
	params := fetch.FulfillRequestParams{
		RequestID: paused.RequestID, Body: response.Body,
		ResponseCode: int64(response.Status), ResponsePhrase: "-", // it knows no phrase for some codes
	}
	if len(params.Body) == 0 && response.Status >= http.StatusBadRequest {
		params.Body = []byte("\n") // or Chromium shows a page of its own
	}
	for name, values := range response.Header {
		switch http.CanonicalHeaderKey(name) {
		case "Content-Encoding", "Content-Length", "Transfer-Encoding": // the body is unpacked
			continue
		}
		for _, value := range values {
			// The protocol carries only UTF-8.
			if http.CanonicalHeaderKey(name) == "Location" {
				value = weburl.EscapeBytes(value)
			}
			value = strings.ToValidUTF8(value, "\uFFFD")
			params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	p.tell(func(ctx context.Context) error {
		err := send(ctx, p.browser, fetch.FulfillRequest, params)
		if err != nil {
			p.refuse(paused) // or the page would wait for ever
		}
		return err
	})
}

// refuse fails requests. "Aborted" leaves a page in place, where other reasons show an error page.
func (p *process) refuse(requests ...*fetch.EventRequestPaused) {
	for _, paused := range requests {
		p.tell(func(ctx context.Context) error {
			return send(ctx, p.browser, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
		})
	}
}
