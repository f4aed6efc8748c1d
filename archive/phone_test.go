//go:build unix

package archive_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const phoneWidth, phoneHeight = 360, 740

// overflowing names the first shown element that reaches past the screen's edge, or is empty.
var overflowing = fmt.Sprintf(`[...document.querySelectorAll("body *:not(svg *)")]
	.find(e => e.checkVisibility() && e.getBoundingClientRect().right > %d)?.outerHTML.slice(0, 200) ?? ""`, phoneWidth)

// tooSmall names the first shown control that a finger would miss, or is empty.
const tooSmall = `[...document.querySelectorAll("nav a, .button, .menu a, button, summary")]
	.find(e => e.checkVisibility() && e.getBoundingClientRect().height < 44)?.outerHTML.slice(0, 200) ?? ""`

func TestReportOnAPhone(t *testing.T) {
	testenv.Long(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Chromium(t)), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	m, books := inFile(t), library()
	for _, book := range books.Records[:60] {
		book[1] = strings.Repeat("Unbroken", 12)
	}
	m.crawl(books, libraryURL, hiddenweb.Job{})
	m.crawl(hiddenwebtest.Cars(200, 1), dealerURL, hiddenweb.Job{MaxRequests: 8})

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, kill := chromedp.NewExecAllocator(ctx, options...)
	defer kill()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(phoneWidth, phoneHeight)); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		action chromedp.Action[chromedp.Void]
		stays  bool // on the same page
		shows  string
		menus  int // that are open
	}{
		{action: chromedp.Navigate(m.url), shows: "Incomplete in 1 of 2 jobs"},
		{action: chromedp.Click(".heading a"), shows: "1 to 50 of "},
		{action: chromedp.Click(`//button[.="Site"]`), stays: true, shows: "library.example", menus: 1},
		{action: chromedp.KeyEvent("\x1b"), stays: true, shows: "Site"},
		{action: chromedp.Click(`//button[.="Site"]`), stays: true, shows: "library.example", menus: 1},
		{action: chromedp.Click(`.menu a[href*="site=library"]`), shows: "1 to 50 of 300"},
		{action: chromedp.Click("a[rel=next]"), shows: "51 to 100 of 300"},
		{action: chromedp.SendKeys("input[name=page]", "\x7f5\r"), shows: "201 to 250 of 300"},
		{action: chromedp.SendKeys("input[type=search]", "castle Subject:History\r"), shows: fmt.Sprint(booksOn(books, "History", "castle"), " matches")},
		{action: chromedp.Click("tbody tr:first-child a.name"), shows: "Where it came from"},
		{action: chromedp.Click(`nav[aria-label=Back] a`), shows: " matches"},
	} {
		var err error
		if step.stays {
			err = chromedp.Do(ctx, step.action)
		} else {
			_, err = chromedp.RunResponse(ctx, step.action)
		}
		text, textErr := chromedp.Run(ctx, chromedp.Evaluate[string](`document.body.innerText`))
		wide, wideErr := chromedp.Run(ctx, chromedp.Evaluate[string](overflowing))
		small, smallErr := chromedp.Run(ctx, chromedp.Evaluate[string](tooSmall))
		menus, menusErr := chromedp.Run(ctx, chromedp.Evaluate[int](`document.querySelectorAll(":popover-open").length`))
		if err := errors.Join(err, textErr, wideErr, smallErr, menusErr); err != nil || !strings.Contains(text, step.shows) {
			t.Fatalf("want %q, got %v and:\n%.500s", step.shows, err, text)
		}
		if small != "" || menus != step.menus {
			t.Errorf("the page with %q has %d open menus, and too small to tap: %q", step.shows, menus, small)
		}
		if wide != "" {
			t.Errorf("the page with %q is too wide at %s", step.shows, wide)
		}
	}
}
