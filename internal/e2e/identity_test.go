package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// permit is a record of a linkSite. It is under two subjects, so the answers overlap.
type permit struct {
	number, holder int
	subjects       []int
}

func (p permit) ref() string { return fmt.Sprintf("PM-%d", 5000+p.number*7%1000) }

var permitRef = regexp.MustCompile(`PM-\d+`)

// linkHabits make a row's link from its record, its rank and the search's key. own says that the link
// leads to the record's page.
var linkHabits = []struct {
	name string
	own  bool
	link func(p permit, rank int, key string) string
}{
	{"keys in order", true, func(p permit, _ int, _ string) string { return fmt.Sprintf("/permit/%d", p.number) }},
	{"the holder", false, func(p permit, _ int, _ string) string { return fmt.Sprintf("/holder/%d", 100+p.holder*37%100) }},
	{"one file", false, func(permit, int, string) string { return "/gazette.pdf" }},
	{"a row", true, func(_ permit, rank int, _ string) string { return fmt.Sprintf("/show?row=%d", rank) }},
	{"a hit", true, func(_ permit, rank int, _ string) string { return fmt.Sprintf("/hit/%d", rank) }},
	{"a key and a rank", true, func(_ permit, rank int, key string) string { return fmt.Sprintf("/show?set=%s&row=%d", key, rank) }},
	{"the query and a rank", true, func(_ permit, rank int, _ string) string { return fmt.Sprintf("/show?subject=SUBJECT&row=%d", rank) }},
	{"a key in the query", true, func(p permit, rank int, key string) string {
		return fmt.Sprintf("/permit/%d?rs=%s&nth=%d#set=%s", p.number, key, rank, key)
	}},
	{"a key in the path", true, func(p permit, _ int, key string) string { return fmt.Sprintf("/in/%s/permit/%d", key, p.number) }},
}

// linkSite is a register whose form is a choice of subject.
type linkSite struct {
	link    func(p permit, rank int, key string) string
	cards   bool
	permits []permit
	random  *rand.Rand
	held    []permit // the latest answer
}

const (
	linkSubjects = 5
	permitPage   = "<h1>Permit</h1><dl><dt>File<dd>%s</dl><table><tr><th>Visit<th>Outcome<tr><td>First<td>Passed</table>"
)

func newLinkSite(seed uint64, link func(permit, int, string) string) *linkSite {
	s := &linkSite{link: link, random: rand.New(rand.NewPCG(seed, 15))}
	s.cards = s.random.IntN(2) == 0
	for number := 1; number <= 45; number++ {
		p := permit{number: number, holder: s.random.IntN(30), subjects: s.random.Perm(linkSubjects)[:2]}
		if number <= 12 {
			p.subjects[0] = 0 // so that the first answer's keys look like ranks
		}
		s.permits = append(s.permits, p)
	}
	return s
}

func (s *linkSite) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "text/html")
	last, _ := strconv.Atoi(r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:])
	if r.URL.Path == "/show" {
		last, _ = strconv.Atoi(r.URL.Query().Get("row"))
	}
	switch path := r.URL.Path; {
	case path == "/":
		fmt.Fprint(w, `<h1>Permits</h1><form action="/search"><label>Subject <select name="subject">`)
		for i := range linkSubjects {
			fmt.Fprintf(w, `<option value="s%d">Subject %c`, i, 'A'+i)
		}
		fmt.Fprint(w, `</select></label><button>Search</button></form>`)
	case path == "/search":
		fmt.Fprint(w, s.answer(r.FormValue("subject"), r.FormValue("page")))
	case strings.Contains(path, "/permit/") && last > 0:
		fmt.Fprintf(w, permitPage, s.permits[slices.IndexFunc(s.permits, func(p permit) bool { return p.number == last })].ref())
	case (path == "/show" || strings.HasPrefix(path, "/hit/")) && last > 0 && last <= len(s.held):
		fmt.Fprintf(w, permitPage, s.held[last-1].ref())
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

func (s *linkSite) answer(subject, page string) string {
	const size = 10
	s.held = slices.DeleteFunc(slices.Clone(s.permits), func(p permit) bool {
		return !slices.ContainsFunc(p.subjects, func(n int) bool { return subject == "s"+strconv.Itoa(n) })
	})
	before, _ := strconv.Atoi(page)
	key := fmt.Sprintf("a%07x", s.random.IntN(1<<28))
	var rows strings.Builder
	for i := before * size; i < min(len(s.held), (before+1)*size); i++ {
		p, row := s.held[i], `<tr><td>%[4]d<td><a href="%[1]s">Holder %[2]d and Sons</a><td>%[3]s<td>Works on the roof`
		if s.cards {
			row = `<li class="result" value="%[4]d"><h3><a href="%[1]s">Holder %[2]d and Sons</a></h3><p>… works on the roof, under %[5]s …<p>Number: %[3]s</li>`
		}
		fmt.Fprintf(&rows, row, strings.Replace(s.link(p, i+1, key), "SUBJECT", subject, 1), p.holder, p.ref(), i+1, subject)
	}
	list := "<table><tr><th>Nº<th>Holder<th>Number<th>Works" + rows.String() + "</table>"
	if s.cards {
		list = "<ol>" + rows.String() + "</ol>"
	}
	if (before+1)*size < len(s.held) {
		list += fmt.Sprintf(`<a href="/search?subject=%s&page=%d">Next</a>`, subject, before+1)
	}
	return fmt.Sprintf("<h1>Results</h1><p>%d results</p>%s", len(s.held), list)
}

func TestEachRecordComesOnceWhateverItsLink(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(3 * len(linkHabits)) {
		habit, details := linkHabits[int(seed)%len(linkHabits)], int(seed)/len(linkHabits) == 1
		t.Run(fmt.Sprint(habit.name, " ", seed), func(t *testing.T) {
			site, path := newLinkSite(seed, habit.link), storePath(t)
			job := hiddenweb.Job{Details: details && habit.own}
			var got []*hiddenweb.Result
			for done, stops := false, 0; !done; stops++ {
				results, _, finished := storedRun(t, path, site, job, 6+site.random.IntN(12))
				if got, done, site.held = append(got, results...), finished, nil; stops > 50 {
					t.Fatal("it makes no progress")
				}
			}
			assertEachPermitOnce(t, got, len(site.permits), job.Details)

			job.Refresh = true
			if changes, _, _ := storedRun(t, path, site, job, 0); len(changes) > 0 {
				t.Fatalf("a refresh of the same site gave %d results, as %+v", len(changes), changes[0])
			}
			added := permit{number: 46, holder: site.permits[0].holder, subjects: []int{0, 1}}
			site.permits = slices.Insert(site.permits, 0, added) // which moves every rank
			changes, _, _ := storedRun(t, path, site, job, 0)
			changes = slices.DeleteFunc(changes, func(r *hiddenweb.Result) bool { return r.Change == "changed" }) // in their rank
			if len(changes) != 1 || changes[0].Change != "new" || permitRef.FindString(changes[0].Text) != added.ref() {
				t.Errorf("after one record was added, a refresh gave %d that are new or gone", len(changes))
				for _, r := range changes {
					t.Logf("%+v", r)
				}
			}
		})
	}
}

func TestDetailsBehindPostbacks(t *testing.T) {
	const form = `<form method="post" action="/"><input type="hidden" name="__VIEWSTATE" value="x"><input type="hidden" name="__EVENTTARGET">` +
		`<input type="hidden" name="__EVENTARGUMENT"><label>Name <input name="q"></label><input type="submit" name="go" value="Search">%s</form>`
	for _, tc := range []struct {
		target, argument, label string
		read                    bool
	}{
		{"grid", "Select$%d", "Holder %d", true},
		{"grid$ctl0%d$lnkView", "", "Details", true},
		{"grid", "Delete$%d", "Holder %d", false},
		{"grid$ctl0%d$lnkDelete", "", "Holder %d", false},
		{"grid$ctl0%d$lnk", "", "Renew", false},
	} {
		opened := 0
		site := fetcherFunc(func(r *http.Request) (*http.Response, error) {
			w, rows := httptest.NewRecorder(), ""
			if event := r.FormValue("__EVENTTARGET") + r.FormValue("__EVENTARGUMENT"); event != "" {
				opened++
				fmt.Fprintf(w, "<html><h1>Permit</h1><dl><dt>File<dd>PM-50%s</dl>", regexp.MustCompile(`[1-9]`).FindString(event))
				return w.Result(), nil
			}
			for i := 1; i <= 4 && r.Method == http.MethodPost; i++ {
				rows += strings.ReplaceAll(`<tr><td><a href="javascript:__doPostBack('`+tc.target+`','`+tc.argument+`')">`+tc.label+
					`</a><td>Holder %d<td>PM-50%d`, "%d", strconv.Itoa(i))
			}
			if rows != "" {
				rows = "<p>4 results</p><table><tr><th>Permit<th>Name<th>Number" + rows + "</table>"
			}
			fmt.Fprintf(w, "<html><h1>Permits</h1>"+form, rows)
			return w.Result(), nil
		})
		results, _ := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{AllowPOST: true, Details: true})
		read := slices.DeleteFunc(slices.Clone(results), func(r *hiddenweb.Result) bool { return r.Fields["File"] != r.Fields["Number"] })
		if want := map[bool]int{true: 4}[tc.read]; len(results) != 4 || len(read) != want || opened != want {
			t.Errorf("%+v: %d records, %d opened, %d read", tc, len(results), opened, len(read))
		}
	}
}

func assertEachPermitOnce(t *testing.T, got []*hiddenweb.Result, want int, details bool) {
	t.Helper()
	refs := map[string]bool{}
	for _, r := range got {
		ref := r.Fields["Number"]
		if refs[ref] {
			t.Errorf("%s came again: %+v", ref, r)
		}
		if refs[ref] = true; details && (r.Fields["File"] != ref || len(r.Tables) != 1) {
			t.Errorf("%s has the details of %q, and %d tables", ref, r.Fields["File"], len(r.Tables))
		}
	}
	if len(got) != want || len(refs) != want {
		t.Fatalf("%d results hold %d of %d records", len(got), len(refs), want)
	}
}
