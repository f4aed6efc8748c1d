package formmodel_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func BenchmarkRealPages(b *testing.B) {
	var pages [][]byte
	var docs []*dom.Document
	var forms []*formmodel.Form
	for _, page := range testenv.Lines[labelledPage](b, "corpora/forms/labels.jsonl")[:100] {
		body := testenv.Gunzip(b, "corpora/forms/"+page.File)
		doc, err := dom.Parse(page.URL, "charset=utf-8", body)
		if err != nil {
			b.Fatal(err)
		}
		pages, docs, forms = append(pages, body), append(docs, doc), append(forms, page.parse(b, bytes.Clone)...)
	}
	each := func(name string, n int, do func(i int)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for i := range n {
					do(i)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*n), "µs/each")
		})
	}
	each("tree", len(pages), func(i int) { _, _ = dom.Parse(docs[i].URL, "charset=utf-8", pages[i]) })
	each("FromTree", len(docs), func(i int) { formops.FromTree(docs[i].URL, "", docs[i].Root) })
	each("Classify", len(forms), func(i int) { _, _ = formmodel.Classifier{}.Classify(b.Context(), forms[i]) })
}

func BenchmarkCarSearch(b *testing.B) {
	page := []byte(sketch{"search", "get", "/cars", "Used cars", "Keywords;Make=Any,Audi,Ford;Model=Any,A3;Price:range;Year:range;" +
		"Mileage=Any,10000;Fuel:checkbox=Petrol,Diesel,Electric;ZIP code*;Sort by=Newest,Price", "Search"}.html(true))
	forms, err := formmodel.Parse("http://site.test/", "", page)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("Parse", func(b *testing.B) {
		for b.Loop() {
			_, _ = formmodel.Parse("http://site.test/", "", page)
		}
	})
	b.Run("Classify", func(b *testing.B) {
		for b.Loop() {
			_, _ = formmodel.Classifier{}.Classify(b.Context(), forms[0])
		}
	})
}

// BenchmarkHugeForms shows the same bytes a second at both sizes if the work is linear.
func BenchmarkHugeForms(b *testing.B) {
	for _, c := range []struct {
		name, start, unit string
		count             int
	}{
		{"boxes", "", `<p>Price <input name=f#>`, 10_000},
		{"radios", "", `<input type=radio name=r value=#> r#`, 10_000},
		{"buttons", "<input type=hidden name=__VIEWSTATE>", `<input type=button value=x><input name=q#><button name=b#>Search</button>`, 10_000},
		{"options", "<select name=s>", `<option>#`, 100_000},
	} {
		for _, n := range []int{c.count / 10, c.count} {
			page := []byte("<form>" + c.start)
			for i := range n {
				page = append(page, strings.ReplaceAll(c.unit, "#", fmt.Sprint(i))...)
			}
			b.Run(fmt.Sprint(c.name, n), func(b *testing.B) {
				b.SetBytes(int64(len(page)))
				for b.Loop() {
					forms, _ := formmodel.Parse("http://site.test/", "", page)
					f := forms[0].Focus()
					class, _ := formmodel.Classifier{}.Classify(b.Context(), f)
					_, _ = f.Key(), f.Refusal(class)
					_, _ = f.Request(nil)
				}
			})
		}
	}
}
