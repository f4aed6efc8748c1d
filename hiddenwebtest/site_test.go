package hiddenwebtest

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// fetch returns the status and the body of a page of any.example.
func fetch(t *testing.T, site http.RoundTripper, target string) (int, string) {
	t.Helper()
	resp, err := site.RoundTrip(httptest.NewRequest(http.MethodGet, "http://any.example"+target, nil))
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(body)
}

// Each exported field is set alone, and must arrive in the simulator's field of the same name.
func TestEveryFieldReachesTheSimulator(t *testing.T) {
	for field := range reflect.TypeFor[Site]().Fields() {
		if field.IsExported() {
			site := &Site{}
			setNonZero(reflect.ValueOf(site).Elem().FieldByIndex(field.Index))
			if isEmpty(reflect.ValueOf(site.simulator()).Elem().FieldByName(field.Name)) {
				t.Errorf("Site.%s has no effect", field.Name)
			}
		}
	}
	for field := range reflect.TypeFor[Field]().Fields() {
		site := &Site{Fields: []Field{{}}}
		setNonZero(reflect.ValueOf(&site.Fields[0]).Elem().FieldByIndex(field.Index))
		if isEmpty(reflect.ValueOf(site.simulator().Fields[0]).FieldByName(field.Name)) {
			t.Errorf("Field.%s has no effect", field.Name)
		}
	}
}

func setNonZero(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("oak")
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case reflect.Func:
		v.Set(reflect.MakeFunc(v.Type(), nil))
	default:
		v.SetInt(1)
	}
}

func isEmpty(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

func TestGeneratedSitesLoseNothingInTheFront(t *testing.T) {
	for want, site := range map[*simsite.Site]*Site{
		simsite.Books(5, 1): Books(5, 1), simsite.Cars(5, 1): Cars(5, 1), simsite.Register(5, 1): Register(5, 1),
	} {
		got := site.simulator()
		got.Shared, got.Fields = nil, append([]simsite.Field(nil), got.Fields...) // No fields are nil, as in want.
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestChangesAfterTheFirstRequestAreSeen(t *testing.T) {
	for want, change := range map[string]func(*Site){
		"1908 Ford T":       func(s *Site) { s.Records[0][0] = "1908 Ford T" },
		"of 31 results":     func(s *Site) { s.Records = append(s.Records, s.Records[0]) },
		"of 29 results":     func(s *Site) { s.Records = s.Records[:29] },
		"Only the first 5 ": func(s *Site) { s.Cap = 5 },
		"enter something":   func(s *Site) { s.MatchAll = false },
		"502 Bad Gateway":   func(s *Site) { s.Fault = func(int) int { return http.StatusBadGateway } },
	} {
		site := Cars(30, 1)
		fetch(t, site, "/search?make=Ford")
		change(site)
		if _, body := fetch(t, site, "/search?make="); !strings.Contains(body, want) {
			t.Errorf("want a page with %q, got\n%s", want, body)
		}
		if got := len(site.Requests()); got != 2 {
			t.Errorf("logged %d of 2 requests", got)
		}
	}
}

func TestWeb(t *testing.T) {
	web := Web{"any.example": &Site{Records: [][]string{{"Writing desk"}}}, "other.example": &Site{}}
	if _, body := fetch(t, web, "/search?q=desk"); !strings.Contains(body, "Writing desk") {
		t.Errorf("a site gave %s", body)
	}
	if status, _ := fetch(t, Web{"any.example": http.NotFoundHandler()}, ""); status != http.StatusNotFound {
		t.Errorf("a handler gave %d", status)
	}
	failure := func(web Web) error {
		_, err := web.RoundTrip(httptest.NewRequest(http.MethodGet, "http://any.example/", nil)) //nolint:bodyclose // there is none
		return err
	}
	if dns, ok := errors.AsType[*net.DNSError](failure(Web{})); !ok || !dns.IsNotFound {
		t.Errorf("an unknown host gave %v", failure(Web{}))
	}
	wantError(t, failure(Web{"any.example": &Site{Total: 9}}), "Total is 9")
	wantError(t, failure(Web{"any.example": &simsite.Site{Cap: -1}}), "negative")
}
