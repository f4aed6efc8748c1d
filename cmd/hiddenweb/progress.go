package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hiddenweb-go/hiddenweb"
)

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 5 * time.Second
	barSteps     = 1000
)

// progress shows a live bar on a terminal, and a plain line now and then elsewhere.
type progress struct {
	w     io.Writer
	bar   *progressbar.ProgressBar
	shown time.Time
}

func newProgress(w io.Writer, mayDraw bool) *progress {
	p := &progress{w: w, shown: time.Now()}
	if mayDraw && isTerminal(w) {
		p.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(w),
			progressbar.OptionSetWidth(15),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
		)
	}
	return p
}

func (p *progress) show(now hiddenweb.Progress) {
	p.update(now.Records, now.Expected, func() string { return describe(now) })
}

// update asks for the text only when it is time to show it.
func (p *progress) update(done, total int, text func() string) {
	interval := lineInterval
	if p.bar != nil {
		interval = barInterval
	}
	if time.Since(p.shown) < interval {
		return
	}
	p.shown = time.Now()
	if p.bar == nil {
		fmt.Fprintln(p.w, text())
		return
	}
	// A full bar takes no more updates, and another form may yet turn up. Nor is a bar that cannot
	// be drawn a reason to stop a crawl.
	_ = p.bar.Set(min(barSteps-1, barSteps*done/max(1, total)))
	p.bar.Describe(text())
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func describe(p hiddenweb.Progress) string {
	text := count(p.Records, "record")
	if p.Expected > p.Records {
		text += " of ~" + number(p.Expected)
	}
	text += ", " + count(p.Requests, "request") + ", " + count(p.SearchForms, "form")
	if p.Sites > 1 {
		text += fmt.Sprintf(", %s/%s", number(p.SitesDone), count(p.Sites, "site"))
	}
	return text
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
