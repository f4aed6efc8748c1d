package response

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file has the judge's entry point, and the order of its steps.

// Judge is the default judge. Its zero value needs no configuration, and is safe for concurrent use.
// Its fields overrule what it would find by itself.
type Judge struct {
	// Records is the CSS selector of each record, such as "div.book". Link and Title select a record's own link
	// and its title. They are matched inside each record, and need Records.
	//
	// For an answer in JSON, XML or CSV all three are JSONPaths, which begin with "$", such as "$.items[*]".
	// In Link and Title, "$" stands for the record.
	Records, Link, Title string

	// Next is the CSS selector of the link or button that leads to the following page. A page that lacks it is
	// the last. If it is there but cannot be used, the judgement is Stuck, and its Reason says why.
	Next string

	// Key names the fields that identify a record, so that it keeps its ID when the rest is edited.
	// "title" and "url" will do too. A record that has none of them is identified as usual, and so is
	// a second record with the same key.
	Key []string

	// Filters pull further fields out of each record.
	Filters []Filter
}

// Judge reads an answer. A page that reports a failure or cannot be read is no error: it has the verdict [Error]. An
// error is returned only for a bad selector or filter, and for a context that has ended.
func (j Judge) Judge(ctx context.Context, x *Exchange) (Judgement, error) {
	if err := ctx.Err(); err != nil {
		return Judgement{}, err
	}
	j, x = j.guidedBy(x)
	rules, err := j.compile()
	if err != nil {
		return Judgement{}, err
	}
	out := readAnswer(x, rules)
	noteListed(x, out.Records)
	return out, nil
}

// readAnswer reads an answer in any format.
func readAnswer(x *Exchange, rules rules) Judgement {
	if paging.IsExport(x.Request) {
		return readExport(x, rules)
	}
	if out, ok := readData(x, rules); ok {
		if ledElsewhere(x, noTemplate) {
			return otherTemplate // The form answers with pages, so this is something else, such as an export.
		}
		return out
	}
	return readPage(x, rules)
}

// readPage reads an answer in HTML.
func readPage(x *Exchange, rules rules) Judgement {
	page, err := parsePage(x)
	if err != nil {
		return unreadable(err) // one bad page must not end a crawl
	}
	found := findAnswer(x, page, rules, readAsked(x)).secondLook().chooseRows()
	a := &found.answer
	out, rule := decideVerdict(a)
	if out.Verdict == Results && ledElsewhere(x, listTemplate(a)) {
		out, rule = otherTemplate, "a link led to another kind of page"
	}
	if out.Cause == Unrecognised && x.Status < http.StatusBadRequest && !followsOffer(x) {
		if embedded, ok := readEmbedded(a); ok {
			explainVerdict(a, embedded, "the page has its records as JSON")
			return embedded
		}
	}
	explainVerdict(a, out, rule)
	switch {
	case out.Verdict == Empty:
		list := a.list
		if x.Status >= http.StatusBadRequest {
			list = region.List{} // An error page lists no records (see failedStatus), so its list is a part of the template.
		}
		a.layout.learnTemplate(a.page, list)
		private.Of(&out).Look = pageLook(a)
	case out.Verdict == Results && out.Records == nil:
		readResults(a, &out)
		out.Unread += found.missedEarlier
	}
	newOfferReader(a).readOffers(&out)
	out.Rows = max(out.Rows, len(out.Records))
	return out
}

// readResults fills in the records, the total and the way on, for a page that has been judged to list results.
func readResults(a *answer, out *Judgement) {
	a.Memory.learnResults(a)
	sections := newSectionReader(a).readSections()
	if len(sections.lists) > 0 && a.Memory != nil {
		a.Memory.selector.giveUp(a.Memory.withCrawl())
	}
	readRecords(a, out, sections.lists)
	readPaging(a, out)
	sections.addTo(out)
	offerExport(a, out)
}

// unreadable is the verdict on an answer that is past a limit.
func unreadable(err error) Judgement {
	return Judgement{Verdict: Error, Cause: TooLarge, Reason: err.Error()}
}

func parsePage(x *Exchange) (*outline.Page, error) {
	doc, err := dom.Parse(x.URL, dom.ContentType(x.Header), x.Body)
	if err != nil {
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	return outline.New(doc), nil
}
