package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	// fileURL stands in for a saved page's address, so that its relative links resolve.
	fileURL      = "http://page.invalid/"
	maxFileBytes = 64 << 20
)

type inspectFlags struct {
	fetchFlags
	table            tableFlag
	selectors        judgeFlags
	recipe           recipeFlag
	url, contentType string
	form, submitter  int
	values           string
	explain          bool
}

type inspection struct {
	URL         string            `json:"url"`
	Forms       []formJSON        `json:"forms"`
	Verdict     response.Verdict  `json:"verdict"`
	Reason      string            `json:"reason,omitempty"`
	Field       string            `json:"field,omitempty"`
	Total       *int              `json:"total"`
	Records     []response.Record `json:"records"`
	Next        *requestJSON      `json:"next"`
	Request     *requestJSON      `json:"request,omitempty"`
	Notes       []string          `json:"notes,omitempty"`
	Explanation []handoff.Finding `json:"explanation,omitempty"`
}

type requestJSON struct {
	Method      string `json:"method"`
	URL         string `json:"url"`
	ContentType string `json:"content_type,omitempty"`
	Body        []byte `json:"body_base64,omitempty"`
}

func inspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect FILE-or-URL",
		Short: "Print what the library sees in a page, as one JSON object; submits nothing",
		Example: `  hiddenweb inspect https://library.example/
  hiddenweb inspect saved.html --url https://library.example/ --form 0 --values '{"q": ["oak"]}'`,
		Args: needs("one file or URL", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.add(cmd)
	f.table.add(cmd)
	f.selectors.add(cmd)
	f.recipe.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", "a file's `address`, for its links; never fetched")
	flags.StringVar(&f.contentType, "content-type", "", "a file's Content-Type `header`")
	flags.IntVar(&f.form, "form", 0, "also show the request that this form, counted from 0, would send")
	flags.StringVar(&f.values, "values", "", "the form's values, as `JSON`")
	flags.IntVar(&f.submitter, "submitter", 0, "the form's submit button, counted from 0")
	flags.BoolVar(&f.explain, "explain", false, "also say why: the candidates, the signals that fired and the rule that decided")
	return cmd
}

func (f *inspectFlags) run(cmd *cobra.Command, source string) error {
	table, err := f.table.load()
	if err != nil {
		return err
	}
	judge, err := f.selectors.judge(cmd.Context())
	if err != nil {
		return err
	}
	known, err := f.recipe.load()
	if err != nil {
		return err
	}
	if known != nil && !isWebAddress(source) && !recipeinfo.IsRelative(known) {
		f.url = cmp.Or(f.url, known.Page)
	}
	page, err := f.load(cmd, source)
	if err != nil {
		return err
	}
	forms, err := formmodel.Parse(page.URL, page.Header.Get("Content-Type"), page.Body)
	if err != nil {
		return err
	}
	if known != nil {
		private.Of(page).Recipe = new(fit.Reading(known))
	}
	var findings []handoff.Finding
	if f.explain {
		private.Of(page).Explain = func(finding handoff.Finding) { findings = append(findings, finding) }
		findings = explainButtons(forms)
	}
	seen, err := inspect(cmd.Context(), page, forms, table, judge)
	if err != nil {
		return err
	}
	if known != nil {
		if err := seen.tryRecipe(cmd.Context(), known, page, forms); err != nil {
			return err
		}
	}
	if flags := cmd.Flags(); flags.Changed("form") || flags.Changed("values") || flags.Changed("submitter") {
		request, err := f.request(forms, flags.Changed("submitter"))
		if err != nil {
			return err
		}
		seen.Request = (*requestJSON)(&request)
	}
	seen.Explanation = findings
	return writeObject(cmd.OutOrStdout(), seen)
}

func inspect(ctx context.Context, page *response.Exchange, forms []*formmodel.Form, table *matcher.Table, judge response.Judge) (inspection, error) {
	for _, attribute := range table.Attributes() {
		page.Attributes = append(page.Attributes, append([]string{attribute.Name}, attribute.Aliases...))
	}
	judgement, err := judge.Judge(ctx, page)
	if err != nil {
		return inspection{}, err
	}
	seen := inspection{
		URL: page.URL, Forms: []formJSON{}, Verdict: judgement.Verdict, Reason: judgement.Reason, Field: judgement.Field,
		Records: append([]response.Record{}, judgement.Records...), Next: (*requestJSON)(judgement.Next),
	}
	if judgement.Total > 0 || judgement.Verdict == response.Empty {
		seen.Total = &judgement.Total
	}
	for _, form := range forms {
		focus := form.Focus()
		class, err := formmodel.Classifier{}.Classify(ctx, focus)
		if err != nil {
			return inspection{}, err
		}
		seen.Forms = append(seen.Forms, newFormJSON(form, class, table.Match(focus)))
	}
	return seen, nil
}

// load fetches a URL, or reads a file; "-" is standard input.
func (f *inspectFlags) load(cmd *cobra.Command, source string) (*response.Exchange, error) {
	if isWebAddress(source) {
		if f.url != "" || f.contentType != "" {
			return nil, usagef("--url and --content-type describe a file, not a page that is fetched")
		}
		engine, err := hiddenweb.New(f.config(cmd.ErrOrStderr()))
		if err != nil {
			return nil, usageError{err}
		}
		return engine.Fetch(cmd.Context(), source)
	}
	if f.url != "" && !isWebAddress(f.url) {
		return nil, usagef("--url %q is not a full URL: begin it with https:// or http://", f.url)
	}
	body, err := readPage(source, cmd.InOrStdin())
	return &response.Exchange{URL: cmp.Or(f.url, fileURL), Header: http.Header{"Content-Type": {f.contentType}}, Body: body}, err
}

func readPage(path string, stdin io.Reader) ([]byte, error) {
	in := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%w (a URL begins with https:// or http://)", err)
		}
		defer file.Close() //nolint:errcheck // only read
		in = file
	}
	return readLimited(in, path, maxFileBytes, "a page")
}

// request is what the chosen form would send.
func (f *inspectFlags) request(forms []*formmodel.Form, press bool) (formmodel.Request, error) {
	if f.form < 0 || f.form >= len(forms) {
		return formmodel.Request{}, usagef("--form %d: the page has %s, counted from 0", f.form, count(len(forms), "form"))
	}
	var query formmodel.Query
	if err := json.Unmarshal([]byte(cmp.Or(f.values, "{}")), &query); err != nil {
		return formmodel.Request{}, usagef(`--values must be like '{"q": ["oak"]}': %w`, err)
	}
	if press {
		return forms[f.form].Press(f.submitter, query)
	}
	if request, err := forms[f.form].Focus().Request(query); err == nil { // as a crawl sends it
		return request, nil
	}
	return forms[f.form].Request(query)
}
