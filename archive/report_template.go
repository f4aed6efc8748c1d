package archive

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Every page is rendered from these embedded templates. The pages have no script, and their content policy
// forbids any, since they show text that came from other people's sites.

var (
	//go:embed report.html
	reportHTML string
	//go:embed records.html
	recordsHTML string
	//go:embed changes.html
	changesHTML string
	//go:embed fleet.html
	fleetHTML string
	//go:embed report.css
	reportCSS string
)

// contentPolicy lets a page do nothing but use its own styles and send its forms home.
var contentPolicy = sync.OnceValue(func() string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(reportCSS, "\r\n", "\n"))) // as a browser reads it
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) +
		"'; img-src data:; base-uri 'none'; form-action 'self'"
})

var templates = sync.OnceValue(func() *template.Template { return parseTemplates(strings.NewReplacer()) })

// parseTemplates returns the pages. They pass each of the crawl's own messages through "message", and no record.
func parseTemplates(rewording *strings.Replacer) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"styles":  func() template.CSS { return template.CSS(reportCSS) },
		"policy":  contentPolicy,
		"number":  english.Number,
		"count":   english.Count,
		"tone":    func(c probe.Completeness) string { return tones[c] },
		"share":   share,
		"percent": percent,
		"ratio":   func(a, b int) string { return fmt.Sprintf("%.1f", float64(a)/float64(max(b, 1))) },
		"width":   func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
		"at":      func(place float64) string { return fmt.Sprintf("%.1f%%", place) },
		"when":    when,
		"explain": probenotes.Explain[probe.Stop],
		"message": rewording.Replace,
	}).Parse(reportHTML + recordsHTML + changesHTML + fleetHTML))
}

// tones are the styles of the degrees of completeness. Only proof is green.
var tones = map[probe.Completeness]string{probe.Proven: "good", probe.Estimated: "match", probe.Unknown: "warn", probe.Incomplete: "bad"}

func render[View *recordTable | *recordPage | *changesPage | *errorPage](name string, view View) ([]byte, error) {
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, name, view)
	return page.Bytes(), err
}

func (rep reporter) render(view *report) ([]byte, error) {
	pages := templates()
	if rep.rewording != nil {
		pages = parseTemplates(rep.rewording)
	}
	var page bytes.Buffer
	err := pages.ExecuteTemplate(&page, "report", view)
	return page.Bytes(), err
}

func when(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// percent rounds down, so that 100% means all.
func percent(share float64) string { return fmt.Sprintf("%.0f%%", math.Floor(100*share+1e-9)) }
