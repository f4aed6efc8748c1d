package copied

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const token = "0f9e8d7c6b5a43210f9e8d7c" //nolint:gosec // of no site

// oneRequest is the same request as each browser copies it.
var oneRequest = map[string]string{
	"Chrome": `curl 'https://a.example/api?x=1%202&y=2' \
  -H 'accept: */*' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  -H 'x-view: full' \
  -b 'sid=` + token + `' \
  --data-raw $'{"q":"O\'Neil \\"é\\" 5%a\u0021","n":12345678901234567890}'`,
	"Firefox": `curl 'https://a.example/api?x=1%202&y=2' --compressed -X POST -H 'User-Agent: Mozilla' -H 'X-View: full' ` +
		`-H 'Cookie: sid=` + token + `' --data-raw $'{"q":"O\'Neil \\"\xc3\xa9\\" 5%a\041","n":12345678901234567890}'`,
	"cmd": "curl ^\"https://a.example/api?x=1^%^202^&y=2^\" ^\r\n  -H ^\"x-view: full^\" ^\r\n  -b ^\"sid=" + token + "^\" ^\r\n" +
		`  --data-raw ^"^{^\^"q^\^":^\^"O'Neil ^\^\^\^"é^\^\^\^" 5^%^a^!^\^",^` + "\r\n\r\n" + `^\^"n^\^":12345678901234567890^}^"`,
	"cmd with doubled quotes": `curl "https://a.example/api?x=1"%"202&y=2" -H "X-View: full" --data-raw "{""q"":""O'Neil \\""é\\"" 5"%"a!"",""n"":12345678901234567890}"`,
	"typed":                   "\ufeff# a search\n$ curl -sSL -XPOST -H X-View:\\ full --json \"{\\\"q\\\":\\\"O'Neil \\\\\\\"é\\\\\\\" 5%a!\\\",\\\"n\\\":12345678901234567890}\" https://a.example/api?x=1%202\\&y=2 | jq .",
}

// reread is the recipe as a crawl gets it from its file.
func reread(t *testing.T, read func(io.Reader) (*recipe.Recipe, []string, error), input string) (*recipe.Recipe, string) {
	t.Helper()
	made, notes, err := read(strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	r, err := recipe.Parse(made.YAML())
	if err != nil || strings.Contains(string(made.YAML())+strings.Join(notes, "\n"), token[:12]) {
		t.Fatalf("it has a secret, or cannot be read: %v\n%s", err, made.YAML())
	}
	if strings.ContainsAny(strings.Join(notes, ""), "\r\n") {
		t.Fatalf("a note is more than one line: %q", notes)
	}
	return r, strings.Join(notes, "\n")
}

func TestEachBrowsersLineGivesTheSameRecipe(t *testing.T) {
	for name, line := range oneRequest {
		t.Run(name, func(t *testing.T) {
			r, _ := reread(t, Curl, line)
			got := fmt.Sprint(r.Page, " ", r.Request.Method, " ", r.Request.URL, " ", string(r.Request.JSON), " ", len(r.Request.Headers), " ", r.Request.Headers["X-View"].Text)
			if want := `https://a.example/ POST https://a.example/api?x=1+2&y=2 {"q":"O'Neil \"é\" 5%a!","n":12345678901234567890} 1 full`; strings.Replace(got, "%20", "+", 1) != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestSecretsAreLeftOutAndNamed(t *testing.T) {
	for args, note := range map[string]string{
		`https://a.example/s -H 'authorization: Bearer SECRET'`:                        "Job.Header as 'Authorization: ...'",
		`https://a.example/s -H 'x-client: SECRET'`:                                    "Job.Header as 'X-Client: ...'",
		`https://a.example/s -u ann:SECRET`:                                            "Authorization",
		`https://ann:SECRET@a.example/s`:                                               "Authorization",
		`'https://a.example/s?api_key=SECRET' -d api_key=SECRET`:                       "parameter api_key",
		`'https://a.example/s;jsessionid=SECRET?s=SECRET' -b id=SECRET`:                "Config.Prepare",
		`https://a.example/s -d '{"auth":{"token":"SECRET"},"q":""}'`:                  "parameter auth.token",
		`https://a.example/s -d '{"auth":{"id":"SECRET"},"q":""}'`:                     "parameter auth.id",
		`https://a.example/s -d '{"params":"query=oak&apiKey=SECRET"}'`:                "parameter params.apiKey",
		`https://a.example/s -d '{"a\nexpect: b.token":"SECRET"}'`:                     "a expect: b.token",
		`https://a.example/s -d _csrf=SECRET -e 'https://a.example/find?token=SECRET'`: "parameter _csrf",
	} {
		t.Run(args, func(t *testing.T) {
			if _, notes := reread(t, Curl, "curl "+strings.ReplaceAll(args, "SECRET", token)); !strings.Contains(notes, note) {
				t.Errorf("the notes lack %q: %s", note, notes)
			}
		})
	}
}

func TestWhatIsNoSecretIsKept(t *testing.T) {
	body := `{"sort":{"key":"town"},"author":"Lee","pageToken":"","sha256Hash":"9a8b7c6d5e4f3a2b1c0d9a8b"}`
	r, _ := reread(t, Curl, `curl https://api.a.example/s -e 'https://www.a.example/find?tab=2' -d '`+body+`'`)
	if string(r.Request.JSON) != body || r.Page != "https://www.a.example/find?tab=2" {
		t.Errorf("got %s on %s", r.Request.JSON, r.Page)
	}
	if r, _ = reread(t, Curl, `curl -G https://a.example/s -e https://b.example/ --data-urlencode 'q=a&b'`); r.Page != "https://a.example/" || r.Request.URL != "https://a.example/s?q=a%26b" {
		t.Errorf("got %s on %s", r.Request.URL, r.Page)
	}
}

func TestABadLineIsRefusedWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		``:                                                             "not a curl line",
		`fetch("https://a.example/")`:                                  "not a curl line",
		`curl -s `:                                                     "no address",
		`curl file:///tmp/a`:                                           "not a full URL",
		`curl 'https://a.example/`:                                     "cut off",
		`curl ^"https://a.example/`:                                    "cut off",
		`curl "https://a.example/$(echo a)"`:                           "nothing is ever run",
		`curl https://a.example/ -H "A: $B"`:                           "nothing is ever run",
		`curl https://a.example/; curl b`:                              "more than one",
		`curl https://a.example/ -d @a.json`:                           "from a file",
		`curl https://a.example/ -F a=b`:                               "multipart",
		`curl https://a.example/ -K a`:                                 "not understood",
		`curl https://a.example/ -d '{"a":'`:                           "not JSON",
		`curl https://a.example/ -X DELETE`:                            `"DELETE"`,
		`curl https://a.example/ --request=put`:                        `"PUT"`,
		`curl https://a.example/ -d _method=PATCH`:                     "may act",
		`curl https://a.example/ -d '{"query":"mutation { a(b:1) }"}'`: "mutation",
		"curl " + strings.Repeat("a", maxCurlBytes):                    "larger than",
	} {
		if _, _, err := Curl(strings.NewReader(line)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s: got %v, want %q", line, err, cause)
		}
	}
}

// entry is one of a HAR file. Of the headers, Set-Cookie goes to the answer.
func entry(method, url, body, answer string, headers ...string) map[string]any {
	sent, answered := []any{}, []any{}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if pair := map[string]string{"name": name, "value": value}; name == "Set-Cookie" {
			answered = append(answered, pair)
		} else {
			sent = append(sent, pair)
		}
	}
	media := "application/json"
	if strings.HasPrefix(answer, "<") {
		media = "text/html"
	}
	return map[string]any{
		"request":  map[string]any{"method": method, "url": "https://a.example" + url, "headers": sent, "postData": map[string]string{"text": body}},
		"response": map[string]any{"status": 200, "headers": answered, "content": map[string]string{"mimeType": media, "text": answer}},
	}
}

func har(entries ...map[string]any) string {
	text, _ := json.Marshal(map[string]any{"log": map[string]any{"entries": entries}})
	return string(text)
}

func rows(n int, format string) string {
	var all []string
	for i := range n {
		all = append(all, fmt.Sprintf(format, i))
	}
	return "[" + strings.Join(all, ",") + "]"
}

var permits = `{"total":90,"items":` + rows(5, `{"id":%d,"name":"Permit %[1]d","town":"Ashby"}`) + `}`

func TestTheSearchIsTakenFromAHARFile(t *testing.T) {
	r, notes := reread(t, HAR, har(
		entry("GET", "/api/towns", "", rows(200, `{"id":%d,"name":"Town %[1]d"}`)),
		entry("POST", "/api/search", `{"page":1}`, permits),
		entry("POST", "/api/search", `{"page":2}`, permits),
		entry("POST", "/collect", `{"event":"search"}`, `{"ok":true}`),
	))
	if string(r.Request.JSON) != `{"page":1}` || strings.Count(notes, "candidate") != 1 || !strings.Contains(notes, "GET https://a.example/api/towns, with 200") {
		t.Errorf("got %+v with %s", r.Request, notes)
	}
}

func TestAHARFileShowsWhereATokenCameFrom(t *testing.T) {
	for _, c := range []struct {
		source       map[string]any
		cookie, want string
	}{
		{entry("GET", "/", "", `<meta name="t" content="`+token+`">`), "", `{"text":"Bearer ","from":"meta[name=\"t\"]","attribute":"content"}`},
		{entry("GET", "/", "", `<p>`, "Set-Cookie: t="+token), "t=" + token, `{"text":"Bearer ","cookie":"t"}`},
		{entry("GET", "/start", "", `{}`, "Set-Cookie: t="+token), "t=" + token, `{"text":"Bearer ","cookie":"t","call":{"url":"https://a.example/start"}}`},
		{entry("GET", "/guest", "", `{"t":"`+token+`"}`), "", `{"text":"Bearer ","call":{"url":"https://a.example/guest"},"from":"$.t"}`},
		{entry("POST", "/login", `{"password":"oak"}`, `{"t":"`+token+`"}`), "", `{}`},
		{entry("PUT", "/guest", "", `{"t":"`+token+`"}`), "", `{}`},
	} {
		r, _ := reread(t, HAR, har(c.source, entry("GET", "/api?q=", "", permits, "Authorization: Bearer "+token, "Cookie: "+c.cookie)))
		if got, _ := json.Marshal(r.Request.Headers["Authorization"]); string(got) != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestABadHARFileIsRefusedWithItsCause(t *testing.T) {
	whole := har(entry("GET", "/api", "", permits))
	for file, cause := range map[string]string{
		whole[:len(whole)/2]:                 "cut off",
		`{}`:                                 "no requests",
		har(entry("GET", "/api", "", "")):    "with its content",
		har(entry("PUT", "/a", "", permits)): `"PUT"`,
		har(entry("POST", "/a", `{"query":"mutation M { a }"}`, permits)): "mutation",
	} {
		if _, _, err := HAR(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// fuzz checks that any draft gives a file that states the same call.
func fuzz(f *testing.F, read func(io.Reader) (*recipe.Recipe, []string, error)) {
	f.Fuzz(func(t *testing.T, input string) {
		made, _, err := read(strings.NewReader(input))
		if err != nil {
			return
		}
		if r, err := recipe.Parse(made.YAML()); err != nil || r.Request.URL != made.Request.URL || r.Request.Body != made.Request.Body {
			t.Errorf("%v\n%s", err, made.YAML())
		}
	})
}

func FuzzCurl(f *testing.F) {
	for _, line := range oneRequest {
		f.Add(line)
	}
	fuzz(f, Curl)
}

func FuzzHAR(f *testing.F) {
	f.Add(har(entry("GET", "/guest", "", `{"t":"`+token+`"}`), entry("POST", "/api", "_token="+token, permits)))
	fuzz(f, HAR)
}
