package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// shared is the one browser of most tests. Its limit is far off, so that a slow machine passes.
var shared = &chromium{pageTimeout: 2 * time.Minute}

// ForCrawls is the one browser of the tests that crawl, made as a user would. Like shared, it starts with its first tab.
var ForCrawls *hiddenweb.Browser

func TestMain(m *testing.M) {
	shared.path, _ = find("")
	ForCrawls, _ = New(Config{}) // without Chromium, the tests that need it skip
	code := m.Run()
	err := shared.Close()
	if ForCrawls != nil {
		err = errors.Join(err, ForCrawls.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// home is where a test's pages seem to be. Nothing listens there: they are served from memory.
const home = "http://localhost:8099"

// visit is a tab on a site of the test's own.
type visit struct {
	*testing.T
	tab   render.Tab
	view  *render.View
	site  *http.ServeMux
	asked []render.Request
	// before is called ahead of each request, and may refuse it.
	before func(render.Request) error
}

func newVisit(t *testing.T) *visit {
	t.Helper()
	testenv.Chromium(t)
	return visitIn(t, shared)
}

func visitIn(t *testing.T, b render.Browser) *visit {
	t.Helper()
	v := &visit{T: t, site: http.NewServeMux(), before: func(render.Request) error { return nil }}
	var err error
	if v.tab, err = b.NewTab(t.Context(), v.fetch); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.tab.Close() })
	return v
}

func (v *visit) fetch(ctx context.Context, r render.Request) (*render.Response, error) {
	v.asked = append(v.asked, r)
	if err := v.before(r); err != nil {
		return nil, err
	}
	request := httptest.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	request.Header = r.Header
	w := httptest.NewRecorder()
	v.site.ServeHTTP(w, request)
	return &render.Response{Status: w.Code, Header: w.Header(), Body: w.Body.Bytes()}, nil
}

// serve puts a page or a script at a path, and returns its URL.
func (v *visit) serve(at, body string) string {
	v.site.HandleFunc(at, func(w http.ResponseWriter, _ *http.Request) {
		if path.Ext(at) == ".js" {
			w.Header().Set("Content-Type", "text/javascript")
		} else {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, "<!doctype html>")
		}
		_, _ = io.WriteString(w, body)
	})
	return home + at
}

// open loads a new page with the given body.
func (v *visit) open(body string) {
	v.Helper()
	v.must(v.tab.Load(v.Context(), v.serve(fmt.Sprint("/page", len(v.asked)), body)))
}

// on is the same tab in a subtest, which spares opening another.
func (v *visit) on(t *testing.T) {
	parent := v.T
	v.T = t
	t.Cleanup(func() { v.T = parent })
}

func (v *visit) must(view *render.View, err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
	v.view = view
}

func (v *visit) forms() []*formmodel.Form {
	v.Helper()
	forms, err := formmodel.Parse(v.view.URL, "text/html", v.view.HTML)
	if err != nil {
		v.Fatal(err)
	}
	return forms
}

// form is the view's last.
func (v *visit) form() *formmodel.Form {
	v.Helper()
	forms := v.forms()
	if len(forms) == 0 {
		v.Fatalf("no form in %s", v.view.HTML)
	}
	return forms[len(forms)-1].Focus()
}

// search fills the last form, and submits it by its first button if it has one.
func (v *visit) search(q formmodel.Query) {
	v.Helper()
	v.must(v.tab.Fill(v.Context(), v.form(), q))
	v.must(v.tab.Submit(v.Context(), v.form(), min(len(v.form().Buttons)-1, 0)))
}

func (v *visit) shows(text string) bool {
	return strings.Contains(strings.Join(pieces(v.view.HTML), " "), text)
}

func (v *visit) want(text string) {
	v.Helper()
	if !v.shows(text) {
		v.Errorf("no %q in %s", text, v.view.HTML)
	}
}
