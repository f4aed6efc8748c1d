package response

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
)

// An answer may be data, in JSON, XML or CSV, and no page. This file parses it and finds its list and its paging. Its
// verdict is in dataverdict.go, its records in datarecords.go, and any HTML inside it is read in datamarkup.go.

// format is the kind of data that an answer is. It is empty for a page.
type format string

const (
	jsonFormat format = "JSON"
	xmlFormat  format = "XML"
	csvFormat  format = "CSV"
)

func formatOf(x *Exchange) format {
	switch contentType := strings.ToLower(dom.ContentType(x.Header)); {
	case data.JSONIn(x.Body) != nil:
		return jsonFormat
	case data.IsXML(contentType, x.Body):
		return xmlFormat
	case data.IsCSV(x.URL, x.Header, x.Body):
		return csvFormat
	}
	return ""
}

// dataAnswer is an answer that is data, while it is being read.
type dataAnswer struct {
	*Exchange
	format   format
	rules    rules
	root     any
	columns  []string // of CSV, in order
	envelope object   // the values outside its arrays
	list     data.List
	total    data.Total
}

// readData reads an answer that is data. It reports false for a page.
func readData(x *Exchange, rules rules) (Judgement, bool) {
	a := dataAnswer{Exchange: x, format: formatOf(x), rules: rules}
	if a.format == "" {
		return Judgement{}, false
	}
	if err := a.parse(); err != nil {
		return a.broken(err)
	}
	a.findList()
	if out, ok := a.readMarkup(); ok {
		return out, true
	}
	if out, ok := a.verdict(); ok {
		return out, true
	}
	if x.Memory != nil {
		x.Memory.listKey = a.list.Key()
	}
	return a.results(), true
}

func (a *dataAnswer) parse() (err error) {
	switch a.format {
	case jsonFormat:
		a.root, err = data.ParseJSON(data.JSONIn(a.Body))
	case xmlFormat:
		text, _ := dom.Decode(a.Body, dom.ContentType(a.Header))
		a.root, err = data.ParseXML(text, a.Memory.jsonListKey())
	case csvFormat:
		text, _ := dom.Decode(a.Body, dom.ContentType(a.Header))
		if a.Status >= http.StatusBadRequest {
			a.root = string(text) // a message, and no table
			return nil
		}
		a.root, a.columns, err = data.ParseCSV(string(text))
	}
	return err
}

// broken is the verdict on a body that does not parse. It reports false if the body may be a page that
// merely begins with a bracket.
func (a dataAnswer) broken(err error) (Judgement, bool) {
	isSurelyData := a.format != jsonFormat || errors.Is(err, io.ErrUnexpectedEOF) || strings.Contains(dom.ContentType(a.Header), "json")
	switch {
	case errors.Is(err, dom.ErrTooLarge):
		return unreadable(err), true
	case !isSurelyData:
		return Judgement{}, false
	case a.Status >= http.StatusBadRequest:
		return byStatus(a.Status), true
	}
	return Judgement{Verdict: Error, Cause: Unavailable, Reason: "the " + string(a.format) + " answer is cut off or malformed: " + err.Error()}, true
}

// findList finds the array of records, by the caller's path or by a guess, and reads the values around it.
func (a *dataAnswer) findList() {
	if path := a.rules.paths.records; path != nil {
		picked := path.Select(a.root)
		a.list = data.ListOf(picked)
		a.root = data.FirstAnswer(a.root)
		// A path that picks nothing may be wrong, so the answer itself must show that it is empty.
		guessed := data.MainList(a.root, "")
		a.list.Path = guessed.Path
		a.list.IsExpected = len(picked) > 0 || guessed.IsExpected && guessed.Length == 0
	} else {
		a.root = data.FirstAnswer(a.root)
		a.list = data.MainList(a.root, a.Memory.jsonListKey())
	}
	for i := 0; a.columns != nil && i < len(a.list.Rows); i++ {
		a.list.Rows[i].Columns = a.columns
	}
	a.envelope = object{}
	a.envelope.add("", a.root, false)
	a.total = data.ReadTotal(a.envelope, a.Header, a.list)
}

func (a dataAnswer) results() Judgement {
	out := Judgement{Verdict: Results, Records: withIDs(a.Exchange, a.records(), a.rules.key), Rows: len(a.list.Rows)}
	a.readPaging(&out)
	return out
}

// readPaging sets the total and the way on, where the answer states them.
func (a dataAnswer) readPaging(out *Judgement) {
	total := a.total
	mayCountPage := total.MayCountPage && total.Matches == out.Rows
	next := paging.JSON{
		URL: a.URL, Method: a.Request.Method, Shown: out.Rows, Total: total.Matches,
		Find: func(keys ...string) string { return a.envelope.find(keys, true) },
	}.Next()
	out.Next = cmp.Or(paging.NextInHeader(a.URL, a.Header), next, out.Next)
	if total.IsStated && (!mayCountPage || out.Next == nil) {
		out.Total, out.Approximate = total.Matches, total.Approximate
	}
}
