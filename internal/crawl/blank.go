package crawl

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A form's first queries often match nothing, and no records can then bear out a shortcut. But if
// the one request that carried a query was answered with an empty list, another query that gets
// the very same bytes needs no browser either.

// blank is such a request, and what came of it.
type blank struct {
	shortcut
	body   []byte
	answer probe.Answer
}

// emptyList tells a search's JSON from that of a counter, which is the same whatever matches.
var emptyList = regexp.MustCompile(`\[\s*\]`)

// learnBlank looks for the request behind an empty first page.
func (s *scripted) learnBlank(ctx context.Context, q probe.Question, settings formmodel.Query, answer probe.Answer) {
	var carriers []call
	for _, c := range s.browse().calls {
		if c.carries(settings) {
			carriers = append(carriers, c)
		}
	}
	if s.shortcuts.blanks == nil || len(carriers) != 1 {
		return
	}
	c := carriers[0]
	if c.err != nil || c.Method != http.MethodGet || c.resp.Status != http.StatusOK || json.Valid(c.resp.Body) && !emptyList.Match(c.resp.Body) {
		return
	}
	alone := probe.Answer{Judgement: s.judgeAlone(ctx, q, c, nil), URL: c.URL}
	if cut, ok := newShortcut(&c, settings); ok && alone.Verdict == response.Empty && !isMute(ctx, alone) {
		s.shortcuts.blanks[fieldSet(settings)] = blank{cut, c.resp.Body, answer}
	}
}

// sendForBlank asks without the browser. ok is true only if the answer is the one known to be empty.
func (s *scripted) sendForBlank(ctx context.Context, q probe.Question, settings formmodel.Query) (_ probe.Answer, ok bool, err error) {
	known, ok := s.shortcuts.blanks[fieldSet(settings)]
	address, fits := known.address(settings)
	if !ok || !fits || q.Page > 1 {
		return probe.Answer{}, false, nil
	}
	resp, err := s.fetchLike(ctx, known.shortcut, get(address))
	if err != nil {
		return probe.Answer{}, false, endsVisit(ctx, err)
	}
	if resp.Status != http.StatusOK || !bytes.Equal(resp.Body, known.body) {
		s.shortcuts.blanks = nil // it may echo the query, and would then cost each one twice
		return probe.Answer{}, false, nil
	}
	return known.answer, true, nil
}
