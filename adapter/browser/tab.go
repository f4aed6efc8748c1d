package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// tab is a window in a profile of its own, which is kept in memory and outlasts a window that hangs.
type tab struct {
	browser     *chromium
	fetch       render.Fetch
	pageTimeout time.Duration

	process *process
	profile cdp.BrowserContextID
	window  *window
	quota   *quota       // of the latest step
	status  int          // of the latest document
	view    *render.View // the latest
}

// open gives the tab a window, unless it has one that works. A process that has just died may not
// have ended its windows yet, so it is asked.
func (t *tab) open(ctx context.Context) error {
	if t.window != nil && t.window.ctx.Err() == nil && t.process.responds() {
		return nil
	}
	t.closeWindow()
	p, err := t.browser.running(ctx)
	if err != nil {
		return err
	}
	if p != t.process {
		made, err := cdp.Call(ctx, p.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{})
		if err != nil {
			return fmt.Errorf("open a tab: %w", err)
		}
		t.process, t.profile = p, made.BrowserContextID
	}
	err = send(ctx, p.browser, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.profile})
	if err == nil {
		t.window, err = openWindow(ctx, p, t.profile)
	}
	if err != nil {
		return fmt.Errorf("open a tab: %w", err)
	}
	return nil
}

func (t *tab) closeWindow() {
	if t.window != nil {
		t.window.close()
	}
	t.window, t.view = nil, nil
}

func (t *tab) Close() error {
	t.closeWindow()
	if p := t.process; p != nil {
		t.process = nil
		p.tell(func(ctx context.Context) error {
			return send(ctx, p.browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.profile})
		})
	}
	return nil
}

func (t *tab) Load(ctx context.Context, url string) (*render.View, error) {
	if !isWeb(url) {
		return nil, fmt.Errorf("load %s: it is not an http or https URL", url)
	}
	old, arrivals := t.window, int64(0)
	if old != nil {
		arrivals = old.arrivals.Load()
	}
	view, err := t.load(ctx, url)
	if arrivals > 0 && old.arrivals.Load() == arrivals && (errors.Is(err, errHung) || errors.Is(err, errCrashed)) {
		return t.load(ctx, url) // it was the page before that failed
	}
	return view, err
}

func (t *tab) load(ctx context.Context, url string) (*render.View, error) {
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	t.quota = newQuota()
	t.window.dropQueue()
	return t.show(ctx, "load "+url, func(ctx context.Context, s *step) error {
		if strings.Contains(url, "#") { // or the page that is open might only scroll
			if err := s.navigate(ctx, "about:blank"); err != nil {
				return err
			}
		}
		if err := s.navigate(ctx, url); err != nil {
			return err
		}
		if err := s.settle(ctx); err != nil {
			return err
		}
		if err := s.act(ctx, "openSearch"); err != nil {
			return err
		}
		return s.act(ctx, "readLists")
	})
}

func (s *step) navigate(ctx context.Context, url string) error {
	result, err := cdp.Call(ctx, s.target, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case result.IsDownload:
		return errors.New("it is a download, not a page")
	case result.ErrorText != "":
		return errors.New(result.ErrorText)
	}
	return err
}

func (t *tab) Fill(ctx context.Context, form *formmodel.Form, q formmodel.Query) (*render.View, error) {
	return t.show(ctx, "fill the form on "+form.Page, func(ctx context.Context, s *step) error {
		for _, field := range form.Fields {
			values, named := q[field.Name]
			if !named || form.Field(field.Name) != field {
				continue
			}
			if err := s.act(ctx, "fill", form.Index, field.Name, append([]string{}, values...)); err != nil {
				return err
			}
		}
		return s.settle(ctx)
	})
}

func (t *tab) Submit(ctx context.Context, form *formmodel.Form, button int) (*render.View, error) {
	view := t.view
	return t.show(ctx, "submit the form on "+form.Page, func(ctx context.Context, s *step) error {
		if button == formmodel.NoButton {
			names := []string{}
			for _, field := range form.Fields {
				names = append(names, field.Name)
			}
			if scripted, place := form.SearchButton(); place == formmodel.NoButton && scripted.Label != "" {
				return s.act(ctx, "pressScripted", form.Index, names, scripted.Label)
			}
			return s.act(ctx, "pressEnter", form.Index, names)
		}
		place := placeOf(view, form, button)
		if place < 0 {
			return fmt.Errorf("it has no button %d", button)
		}
		return s.act(ctx, "pressButton", form.Index, place)
	})
}

// placeOf finds a button among all of its form's, of which a focused form lists only some. It
// returns -1 if the view does not show it.
func placeOf(view *render.View, form *formmodel.Form, button int) int {
	if view == nil || button < 0 || button >= len(form.Buttons) {
		return -1
	}
	forms, err := formmodel.Parse(view.URL, "text/html; charset=utf-8", view.HTML)
	if err != nil || form.Index < 0 || form.Index >= len(forms) {
		return -1
	}
	all := forms[form.Index].Buttons
	if len(all) == len(form.Buttons) {
		return button
	}
	return slices.Index(all, form.Buttons[button])
}

func (t *tab) More(ctx context.Context) (*render.View, error) {
	before := t.view
	if before == nil {
		return nil, errors.New("show more results: the tab shows no page")
	}
	after, err := t.show(ctx, "show more of "+before.URL, func(ctx context.Context, s *step) error { return s.more(ctx) })
	if err != nil || !showsMore(before.HTML, after.HTML) {
		return nil, err
	}
	return after, nil
}

// more turns the page. A virtual list is scrolled some steps, or until the site has been asked for further rows.
func (s *step) more(ctx context.Context) error {
	const maxSteps = 20
	_, before := s.traffic.state()
	for steps, function := 1, "more"; ; steps, function = steps+1, "scrollOn" {
		goesOn, err := call[bool](ctx, s.window, function)
		if err == nil {
			err = s.settle(ctx)
		}
		if err != nil || !goesOn {
			return err
		}
		// It takes two steps to find out that a list is not virtual, and that the page is to be turned instead.
		_, answered := s.traffic.state()
		if hasAsked := answered > before && steps > 2; hasAsked || steps == maxSteps || s.outOfPatience() {
			return nil
		}
	}
}

// show does an action, which leaves the page settled, and reads the page.
func (t *tab) show(ctx context.Context, what string, action func(context.Context, *step) error) (*render.View, error) {
	var shown snapshot
	t.view = nil
	err := t.run(ctx, func(ctx context.Context, s *step) (err error) {
		if err = action(ctx, s); err == nil {
			shown, err = s.read(ctx)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", what, err)
	}
	t.view = &render.View{URL: shown.URL, Status: t.status, HTML: []byte(shown.HTML), HasMore: shown.HasMore}
	return t.view, nil
}
