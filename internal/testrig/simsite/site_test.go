package simsite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// shop has five records, whose titles start with the letters A to E.
func shop(change func(*Site)) *Site {
	s := &Site{
		Columns: []string{"Title", "Kind", "Price", "Added"},
		Records: [][]string{
			{"Ash table for the garden", "Table", "$1,200", "2020-01-05"},
			{"Bench for gardens", "Seat", "$90", "2021-06-01"},
			{"Chair for the garden garden", "Seat", "$90", "2019-03-27"},
			{"Desk with gardenia inlay", "Table", "$450.50", "2021-06-02"},
			{"E 東京の椅子", "", "", ""},
		},
		Fields: []Field{
			{}, {Control: Select, Column: "Kind"}, {Control: NumberRange, Column: "Price"},
			{Control: DateRange, Column: "Added"}, {Column: "Title"}, {Control: SortBy}, {Control: ViewAs},
		},
	}
	if change != nil {
		change(s)
	}
	return s
}

// visitor reads a site's pages by their markup, with none of the library's guesswork.
type visitor struct {
	t      *testing.T
	client *http.Client
	status int
	body   string
	root   *html.Node
}

func visit(t *testing.T, site http.RoundTripper, target string) *visitor {
	t.Helper()
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	v := &visitor{t: t, client: &http.Client{Transport: site, Jar: jar}}
	return v.send(http.MethodGet, target, nil)
}

func (v *visitor) send(method, target string, form url.Values) *visitor {
	v.t.Helper()
	target, sent := "http://any.example"+target, form.Encode()
	if method == http.MethodGet && form != nil {
		target, sent = target+"?"+sent, ""
	}
	r := httptest.NewRequest(method, target, strings.NewReader(sent))
	r.RequestURI = ""
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := v.client.Do(r)
	if err != nil {
		v.t.Fatal(err)
	}
	body, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		v.t.Fatal(err)
	}
	v.status, v.body = resp.StatusCode, string(body)
	if v.root, err = html.Parse(strings.NewReader(v.body)); err != nil {
		v.t.Fatal(err)
	}
	return v
}

func (v *visitor) all(selector string) []*html.Node {
	return cascadia.QueryAll(v.root, cascadia.MustCompile(selector))
}

// initials are the first letters of the titles on the page.
func (v *visitor) initials() (letters string) {
	for _, n := range v.all("h3 a, td a, h4") {
		letters += n.FirstChild.Data[:1]
	}
	return letters
}

// submit sends a form's hidden fields with the values given.
func (v *visitor) submit(form *html.Node, values url.Values) *visitor {
	for _, n := range cascadia.QueryAll(form, cascadia.MustCompile("[type=hidden]")) {
		values.Set(dom.Attr(n, "name"), dom.Attr(n, "value"))
	}
	return v.send(strings.ToUpper(dom.Attr(form, "method")), dom.Attr(form, "action"), values)
}

// next goes to the next page, if there is one.
func (v *visitor) next() bool {
	controls := v.all(`a:contains("Next"), a:contains("More results"), button:contains("Next")`)
	if len(controls) == 0 {
		return false
	}
	if n := controls[0]; n.Data == "a" {
		v.send(http.MethodGet, dom.Attr(n, "href"), nil)
	} else {
		v.submit(n.Parent, url.Values{dom.Attr(n, "name"): {dom.Attr(n, "value")}})
	}
	return true
}

func TestSearch(t *testing.T) {
	zip := func(s *Site) {
		s.Fields = append(s.Fields, Field{Control: InertBox, Label: "ZIP code", Required: true, Pattern: `\d{5}`})
	}
	prefixed := func(s *Site) { s.Fields[4].Control, s.MinLength = PrefixBox, 2 }
	twoDays := func(s *Site) { s.Fields[3].MaxDays = 2 }
	capped := func(total Total) func(*Site) { return func(s *Site) { s.Cap, s.Total = 2, total } }
	tests := []struct {
		name         string
		change       func(*Site)
		query        string
		want         string
		says, silent string
		status       int
	}{
		{name: "whole words", query: "q=GARDEN", want: "AC", says: "1–2 of 2 results"},
		{name: "stems", change: func(s *Site) { s.Matching = Stems }, query: "q=gardening", want: "ABC"},
		{name: "substrings", change: func(s *Site) { s.Matching = Substrings }, query: "q=arden", want: "ABCD"},
		{name: "no spaces", query: "q=椅子", want: "E"},
		{name: "one character", change: func(s *Site) { s.Matching = Substrings }, query: "q=京", want: "E"},
		{name: "all words", query: "q=garden+chair", want: "C"},
		{name: "all words, the first unknown", query: "q=zebra+chair", says: "nothing matched"},
		{name: "any word", change: func(s *Site) { s.AnyWord = true }, query: "q=desk+zebra+ash", want: "AD"},
		{name: "ranked", change: func(s *Site) { s.Ranked = true }, query: "q=garden", want: "CA"},
		{name: "every column", query: "q=seat", want: "BC"},
		{name: "one column", query: "title=table", want: "A"},
		{name: "two boxes", query: "q=seat&title=garden", want: "C"},
		{name: "a prefix", change: prefixed, query: "title=B%C3%89n", want: "B"},
		{name: "a prefix of a later word", change: prefixed, query: "title=gar", says: "nothing matched"},
		{name: "a short prefix", change: prefixed, query: "title=b", says: "at least 2 characters"},
		{name: "the longest period", change: twoDays, query: "added_min=2021-06-01&added_max=2021-06-02", want: "BD"},
		{name: "a longer period", change: twoDays, query: "added_min=2021-06-01&added_max=2021-06-03", says: "at most 2 days"},
		{name: "too many to show", change: func(s *Site) { s.Cap, s.OverCap = 1, ShowNone }, query: "q=garden", says: "Too many results"},
		{name: "a page past the cap", change: func(s *Site) { s.Cap, s.PageSize, s.OverCap = 1, 1, FailPastCap }, query: "q=garden&page=2", says: "Bad Request", status: http.StatusBadRequest},
		{name: "empty is refused", query: "q=+&sort_by=price", says: "Please enter something"},
		{name: "empty matches all", change: func(s *Site) { s.MatchAll = true }, query: "q=", want: "ABCDE"},
		{name: "no wildcard", change: func(s *Site) { s.MatchAll = true }, query: "q=*", says: "nothing matched"},
		{name: "stop word", change: func(s *Site) { s.StopWords = []string{"The"} }, query: "q=the", says: "too common"},
		{name: "stop word left out", change: func(s *Site) { s.StopWords = []string{"the"} }, query: "q=the+bench", want: "B"},
		{name: "too short", change: func(s *Site) { s.MinLength = 4 }, query: "q=ash", says: "at least 4"},
		{name: "too common", change: func(s *Site) { s.TooCommon = 0.4 }, query: "q=for", says: "too common"},
		{name: "just rare enough", change: func(s *Site) { s.TooCommon = 0.4 }, query: "q=the", want: "AC"},
		{name: "select", query: "kind=Table", want: "AD"},
		{name: "no such option", query: "kind=Tab", says: "nothing matched"},
		{name: "inclusive range", query: "price_min=90&price_max=450.5", want: "BCD"},
		{name: "open range leaves out blanks", query: "price_max=90", want: "BC"},
		{name: "backward range", query: "price_min=500&price_max=1", says: "nothing matched"},
		{name: "bad number", query: "price_min=cheap", says: "is not a number"},
		{name: "dates", query: "added_min=2020-01-05&added_max=2021-06-01", want: "AB"},
		{name: "bad date", query: "added_min=2020", says: "is not a date"},
		{name: "fields together", query: "q=for&kind=Seat&added_min=2020-01-01", want: "B"},
		{name: "sorted as numbers", query: "price_min=0&sort_by=price", want: "BCDA"},
		{name: "table view", query: "q=desk&view_as=table", want: "D", says: "<th>Price</th>"},
		{name: "cards", change: func(s *Site) { s.Layout = Cards }, query: "q=desk", want: "D", says: "<dt>Price</dt>"},
		{name: "required", change: zip, query: "q=desk", says: "ZIP code is required"},
		{name: "pattern", change: zip, query: "q=desk&zip_code=100010", says: "valid ZIP code"},
		{name: "inert box", change: zip, query: "q=desk&zip_code=10001", want: "D"},
		{name: "stated cap", change: capped(ExactTotal), query: "q=for", want: "AB", says: "Only the first 2"},
		{name: "nothing past the cap", change: capped(ExactTotal), query: "q=for&page=2", says: "nothing matched"},
		{name: "capped total", change: capped(CappedTotal), query: "q=for", want: "AB", says: "of 2 results", silent: "Only the first"},
		{name: "silent cap", change: capped(NoTotal), query: "q=for", want: "AB", silent: "Only the first"},
		{name: "no total", change: capped(NoTotal), query: "q=for", want: "AB", silent: "Showing"},
		{name: "size on offer", change: func(s *Site) { s.PageSize, s.PageSizes = 1, []int{2} }, query: "q=for&limit=2", want: "AB"},
		{name: "size not on offer", change: func(s *Site) { s.PageSize, s.PageSizes = 1, []int{2} }, query: "q=for&limit=3", want: "A"},
		{name: "size in the form", change: func(s *Site) {
			s.PageSize, s.PageSizes, s.Fields = 1, []int{2}, []Field{{}, {Control: PerPage, Name: "n"}}
		}, query: "q=for&n=2", want: "AB", silent: "Per page:"},
		{name: "no paging", change: func(s *Site) { s.PageSize, s.Paging = 1, NoPaging }, query: "q=for&page=2", want: "A", silent: "Next"},
		{name: "forged cursor", change: func(s *Site) { s.PageSize, s.Paging = 1, Cursor }, query: "q=for&after=2", want: "A"},
		{name: "no bounds", query: "q=desk", want: "D", silent: ` min="`},
		{name: "number bounds", change: func(s *Site) { s.Fields[2].Bounds = true }, query: "q=desk", want: "D", says: `min="90" max="1200"`},
		{name: "date bounds", change: func(s *Site) { s.Fields[3].Bounds = true }, query: "q=desk", want: "D", says: `min="2019-03-27" max="2021-06-02"`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			v := visit(t, shop(tt.change), "/search?"+tt.query)
			if got := v.initials(); got != tt.want || v.status != cmp.Or(tt.status, http.StatusOK) {
				t.Errorf("got %q with status %d, want %q", got, v.status, tt.want)
			}
			if !strings.Contains(v.body, tt.says) || tt.silent != "" && strings.Contains(v.body, tt.silent) {
				t.Errorf("want a page with %q and without %q, got\n%s", tt.says, tt.silent, v.body)
			}
		})
	}
}

func TestPagingShowsEachMatchOnce(t *testing.T) {
	for _, paging := range []Paging{PageLinks, PageButtons, Cursor} {
		for _, how := range []struct{ post, tokens bool }{{}, {post: true}, {tokens: true}, {true, true}} {
			site := shop(func(s *Site) { s.Paging, s.POST, s.Tokens, s.PageSize = paging, how.post, how.tokens, 1 })
			v := visit(t, site, "/")
			got := v.submit(v.all("form")[0], url.Values{"q": {"for"}}).initials()
			for len(got) < 10 && v.next() {
				got += v.initials()
			}
			if got != "ABC" {
				t.Errorf("paging %d with %+v gave %q", paging, how, got)
			}
		}
	}
}

func TestStatedTotals(t *testing.T) {
	for total, want := range map[Total]string{ExactTotal: "4,362 results", RoundedTotal: "about 4,400 results", CappedTotal: "1,000 results"} {
		if got := (&Site{Total: total, Cap: 1000}).statedTotal(nil, 4362); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got := (&Site{Total: WrongTotal}).statedTotal(url.Values{"q": {"oak"}}, 100)
	if n, err := parseNumber(got); err != nil || n <= 100 || n > 200 {
		t.Errorf("the wrong total for 100 is %q", got)
	}
}

func TestTokens(t *testing.T) {
	site := shop(func(s *Site) { s.POST, s.Tokens = true, true })
	v := visit(t, site, "/")
	form, desk := v.all("form")[0], url.Values{"q": {"desk"}}
	othersForm := visit(t, site, "/").all("form")[0]
	var got []int
	for _, sent := range []*html.Node{form, form, othersForm} {
		got = append(got, v.submit(sent, desk).status)
	}
	got = append(got, v.send(http.MethodGet, searchPath, desk).status)
	if want := []int{200, 403, 403, 405}; !slices.Equal(got, want) {
		t.Errorf("a fresh token, a used one, another's and a GET gave %v, want %v", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `oak "><script>x</script> & 'more'`
	for _, layout := range []Layout{List, Table, Cards} {
		site := &Site{
			Name: text, About: text, Columns: []string{"Title", text}, Records: [][]string{{text, text}, {text, text}},
			Fields: []Field{{}, {Control: Select, Column: text}}, Layout: layout, PageSize: 1, Paging: PageButtons,
		}
		for _, target := range []string{"/", "/item/10001", "/search?q=" + url.QueryEscape(text)} {
			v := visit(t, site, target)
			if len(v.all("script")) > 0 || !strings.Contains(html.UnescapeString(v.body), text) {
				t.Errorf("%s:\n%s", target, v.body)
			}
		}
	}
}

func TestLog(t *testing.T) {
	site := shop(func(s *Site) {
		s.Robots = "User-agent: *\nDisallow: /item/\n"
		s.Fault = func(n int) int { return map[int]int{1: 503, 2: -1}[n] }
	})
	if got := visit(t, site, "/robots.txt").body; got != site.Robots {
		t.Errorf("robots.txt is %q", got)
	}
	visit(t, site, "/item/10006")
	visit(t, site, "/search?q=for")
	if _, err := site.Get(t.Context(), "search?q=for"); !errors.Is(err, errDropped) {
		t.Errorf("a dropped connection gave %v", err)
	}
	visit(t, site, "/search?q=for")

	none, query := url.Values{}, url.Values{"q": {"for"}}
	want := []Request{
		{"GET", "/robots.txt", none, 200, 0}, {"GET", "/item/10006", none, 404, 0},
		{"GET", "/search", query, 503, 0}, {"GET", "/search", query, 0, 0}, {"GET", "/search", query, 200, 3},
	}
	if got := site.Requests(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestEveryLinkWorks(t *testing.T) {
	site := shop(func(s *Site) { s.PageSize, s.PageSizes = 1, []int{2} })
	targets := []string{"/", "/search?q=for"}
	for i := 0; i < len(targets); i++ {
		v := visit(t, site, targets[i])
		if v.status != http.StatusOK || len(v.all("footer")) != 1 {
			t.Errorf("%s: status %d\n%s", targets[i], v.status, v.body)
		}
		for _, a := range v.all("a") {
			if href := dom.Attr(a, "href"); !slices.Contains(targets, href) {
				targets = append(targets, href)
			}
		}
	}
}

func TestLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, began := &Site{Latency: time.Hour}, time.Now()
		visit(t, site, "/")
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := site.Get(ctx, "")
		if took := time.Since(began); took != 61*time.Minute || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a whole request and one cut short took %v and gave %v", took, err)
		}
	})
}

func TestServesManyOverHTTP(t *testing.T) {
	site := shop(nil)
	server := httptest.NewServer(site)
	defer server.Close()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			resp, err := server.Client().Get(server.URL + "/search?q=for&sort_by=price")
			if err != nil {
				t.Error(err)
				return
			}
			body, err := io.ReadAll(resp.Body)
			if err := errors.Join(err, resp.Body.Close()); err != nil || !strings.Contains(string(body), "of 3 results") {
				t.Errorf("got %v and %s", err, body)
			}
		})
	}
	wg.Wait()
	if got := len(site.Requests()); got != 8 {
		t.Errorf("logged %d of 8 requests", got)
	}
}

func TestSenselessSite(t *testing.T) {
	field := func(f Field) func(*Site) { return func(s *Site) { s.Fields = append(s.Fields, f) } }
	for want, change := range map[string]func(*Site){
		"negative":                    func(s *Site) { s.Cap = -1 },
		"PageSizes [0]":               func(s *Site) { s.PageSizes = []int{0} },
		"TooCommon is 50":             func(s *Site) { s.TooCommon = 50 },
		"not among its constants":     func(s *Site) { s.Layout = 9 },
		"record 1 has no title":       func(s *Site) { s.Records[1] = nil },
		"has 1 values for 4":          func(s *Site) { s.Records[1] = []string{"Bench"} },
		`Column "Size" is not one of`: field(Field{Control: Select, Column: "Size"}),
		`"Table" is not a number`:     field(Field{Control: NumberRange, Column: "Kind"}),
		`name "q" is taken`:           field(Field{}),
		`name "page" is taken`:        field(Field{Name: "page"}),
		"needs a Column or a Label":   field(Field{Control: InertBox}),
		"its Pattern":                 field(Field{Pattern: "("}),
		"no Control 99":               field(Field{Control: 99, Name: "x"}),
	} {
		site, recorder := shop(change), httptest.NewRecorder()
		site.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/", nil))
		_, err := site.Get(t.Context(), "")
		if !strings.Contains(cmp.Or(err, io.EOF).Error(), want) || !strings.Contains(recorder.Body.String(), want) {
			t.Errorf("got %v and the page %q, want %q", err, recorder.Body, want)
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("q=garden&kind=Seat&price_min=1&added_max=2021-01-01&sort_by=price&page=9223372036854775807")
	f.Add("sid=" + conceal("q=for") + "&after=" + conceal("2") + "&limit=-1")
	sites := []*Site{shop(nil), shop(func(s *Site) { s.Paging, s.Matching, s.PageSize = Cursor, Substrings, 1 })}
	f.Fuzz(func(t *testing.T, query string) {
		for _, site := range sites {
			r, recorder := httptest.NewRequest(http.MethodGet, searchPath, nil), httptest.NewRecorder()
			r.URL.RawQuery = query
			site.ServeHTTP(recorder, r)
			if !strings.HasSuffix(recorder.Body.String(), "</html>\n") {
				t.Errorf("the page is unfinished:\n%s", recorder.Body)
			}
		}
	})
}
