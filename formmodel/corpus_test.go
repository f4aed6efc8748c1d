package formmodel_test

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

type part struct {
	Name  string
	Value []byte `json:"value_base64"`
}

type submission struct {
	ID          string
	PageURL     string `json:"page_url"`
	ContentType string `json:"content_type"`
	Page        []byte `json:"page_base64"`
	Form        int
	Set         formmodel.Query
	Submitter   *int
	Expected    struct {
		Method, URL string
		ContentType string `json:"content_type"`
		Body        []byte `json:"body_base64"`
		Parts       []part
	}
}

func TestSubmitsAsChromiumDoes(t *testing.T) {
	for _, c := range testenv.Lines[submission](t, "corpora/submissions/cases.jsonl") {
		t.Run(c.ID, func(t *testing.T) {
			forms, err := formmodel.Parse(c.PageURL, c.ContentType, c.Page)
			if err != nil {
				t.Fatal(err)
			}
			got, err := forms[c.Form].Request(c.Set)
			if c.Submitter != nil {
				got, err = forms[c.Form].Press(*c.Submitter, c.Set)
			}
			if err != nil {
				t.Fatal(err)
			}
			want := c.Expected
			kind, params, _ := mime.ParseMediaType(got.ContentType)
			if want.Parts != nil {
				checkParts(t, multipart.NewReader(bytes.NewReader(got.Body), params["boundary"]), want.Parts)
				got.Body = nil
			}
			if got.Method != want.Method || got.URL != want.URL || kind != want.ContentType || !bytes.Equal(got.Body, want.Body) {
				t.Errorf("got  %s %s %s %q\nwant %s %s %s %q", got.Method, got.URL, kind, got.Body, want.Method, want.URL, want.ContentType, want.Body)
			}
		})
	}
}

func checkParts(t *testing.T, r *multipart.Reader, parts []part) {
	t.Helper()
	for _, want := range parts {
		got, err := r.NextPart()
		if err != nil {
			t.Fatal(err)
		}
		if value, _ := io.ReadAll(got); got.FormName() != want.Name || !bytes.Equal(value, want.Value) {
			t.Errorf("part %s=%q, want %s=%q", got.FormName(), value, want.Name, want.Value)
		}
	}
	if _, err := r.NextPart(); err == nil {
		t.Error("too many parts")
	}
}

type labelledPage struct {
	ID, URL, Site, File string
	Forms               []struct {
		Index     int
		Type      string
		Duplicate bool
		Labels    map[string]string `json:"field_labels"`
	}
}

func (p labelledPage) parse(tb testing.TB, rewrite func([]byte) []byte) []*formmodel.Form {
	tb.Helper()
	forms, err := formmodel.Parse(p.URL, "text/html; charset=utf-8", rewrite(testenv.Gunzip(tb, "corpora/forms/"+p.File)))
	if err != nil || len(forms) != len(p.Forms) {
		tb.Fatalf("page %s: %d forms, want %d; error %v", p.ID, len(forms), len(p.Forms), err)
	}
	return forms
}

var (
	labelTag   = regexp.MustCompile(`(?i)(</?)label\b`)
	controlTag = regexp.MustCompile(`(?i)<(?:input|select|textarea)\b[^>]*>`)
	idAttr     = regexp.MustCompile(`(?i)\sid\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)`)
)

// unlink leaves only the layout to tell which label is whose.
func unlink(page []byte) []byte {
	return controlTag.ReplaceAllFunc(labelTag.ReplaceAll(page, []byte("${1}span")), func(tag []byte) []byte {
		return idAttr.ReplaceAll(tag, nil)
	})
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func TestLabelsFromLayoutOnRealPages(t *testing.T) {
	var sum, count float64
	for _, page := range testenv.Lines[labelledPage](t, "corpora/forms/labels.jsonl") {
		var forms []*formmodel.Form
		for _, want := range page.Forms {
			if want.Duplicate || len(want.Labels) == 0 {
				continue
			}
			if forms == nil {
				forms = page.parse(t, unlink)
			}
			got := map[string]string{}
			for _, field := range forms[want.Index].Fields {
				got[field.Name] = field.Label
			}
			for name, label := range want.Labels {
				if letters(got[name]) == letters(label) {
					sum += 1 / float64(len(want.Labels))
				} else {
					t.Logf("%s/%s of %d: %.60q, want %.60q", page.ID, name, len(want.Labels), got[name], label)
				}
			}
			count++
		}
	}
	t.Logf("accuracy %.4f over %.0f forms", sum/count, count)
	if sum/count < 0.95 {
		t.Error("want at least 0.95")
	}
}

func refusal(t *testing.T, f *formmodel.Form) string {
	t.Helper()
	class, err := formmodel.Classifier{}.Classify(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return f.Refusal(class)
}
