package response_test

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// labelled is a row of the records corpus or of the pagination corpus.
type labelled struct {
	ID, URL, File, Encoding, Note string
	Verdict                       response.Verdict
	Records                       []struct{ Link string }
	Forward, Pages                []string

	exchange *response.Exchange
}

func corpus(tb testing.TB, name string) []labelled {
	tb.Helper()
	rows := testenv.Lines[labelled](tb, "corpora/"+name+"/labels.jsonl")
	for i, row := range rows {
		rows[i].exchange = &response.Exchange{
			URL:    row.URL,
			Header: http.Header{"Content-Type": {"text/html; charset=" + row.Encoding}},
			Body:   testenv.Gunzip(tb, path.Join("corpora", name, row.File)),
		}
	}
	return rows
}

func judge(tb testing.TB, x *response.Exchange) response.Judgement {
	tb.Helper()
	j, err := response.Judge{}.Judge(tb.Context(), x)
	if err != nil {
		tb.Fatal(err)
	}
	return j
}

var origin = regexp.MustCompile(`(?i)^(https?://[^/?#]*?)(?::80|:443)?(?:/|([?#])|$)`)

// plain removes the differences that correct resolvers have: default port, host case and escapes.
func plain(address string) string {
	if m := origin.FindStringSubmatch(address); m != nil {
		address = strings.ToLower(m[1]) + "/" + m[2] + address[len(m[0]):]
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	return strings.TrimRight(address, "/")
}

func plainSet(addresses []string) map[string]bool {
	set := map[string]bool{}
	for _, address := range addresses {
		set[plain(address)] = true
	}
	return set
}

type tally struct{ right, given, wanted int }

func (c tally) require(t *testing.T, least float64) {
	t.Helper()
	f1 := 2 * float64(c.right) / float64(c.given+c.wanted)
	t.Logf("precision %.3f, recall %.3f, F1 %.3f", float64(c.right)/float64(c.given), float64(c.right)/float64(c.wanted), f1)
	if f1 < least {
		t.Errorf("F1 is %.3f, want at least %.2f", f1, least)
	}
}

func TestCorpusRecords(t *testing.T) {
	var sum tally
	for _, row := range corpus(t, "records") {
		if row.Verdict != response.Results {
			continue
		}
		var found, links []string
		for _, r := range judge(t, row.exchange).Records {
			found = append(found, r.URL)
		}
		for _, r := range row.Records {
			links = append(links, r.Link)
		}
		got, want, right := plainSet(found), plainSet(links), 0
		for link := range got {
			if want[link] {
				right++
			}
		}
		if right != len(got) || right != len(want) {
			t.Logf("%s: %d missed, %d extra of %d", row.ID, len(want)-right, len(got)-right, len(want))
		}
		sum = tally{sum.right + right, sum.given + len(got), sum.wanted + len(want)}
	}
	sum.require(t, 0.92)
}

func TestCorpusPagination(t *testing.T) {
	var sum tally
	for _, row := range corpus(t, "pagination") {
		got, want := "", plainSet(row.Forward)
		if next := judge(t, row.exchange).Next; next != nil {
			got = plain(next.URL)
		}
		if len(want) == 0 && (row.Note == "script-only" || plainSet(row.Pages)[got]) {
			continue // the labels name no next page where there are only numbers or scripts
		}
		if got != "" {
			sum.given++
		}
		if len(want) > 0 {
			sum.wanted++
		}
		if want[got] {
			sum.right++
		} else if got != "" || len(want) > 0 {
			t.Logf("%s: %q, want %q", row.ID, got, row.Forward)
		}
	}
	sum.require(t, 0.90)
}

func TestCorpusVerdicts(t *testing.T) {
	rows, right := corpus(t, "records"), 0
	for _, row := range rows {
		if j := judge(t, row.exchange); j.Verdict == row.Verdict {
			right++
		} else {
			t.Logf("%s: %s (%s), want %s", row.ID, j.Verdict, j.Reason, row.Verdict)
		}
	}
	accuracy := float64(right) / float64(len(rows))
	t.Logf("accuracy %.3f", accuracy)
	if accuracy < 0.93 {
		t.Errorf("accuracy is %.3f, want at least 0.93", accuracy)
	}
}
