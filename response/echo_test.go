package response_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// idsOf judges page nth of an answer to query, whose records are linked by the template.
// In it, @ is the record, # its rank, and the other marks are as the replacer has them.
func idsOf(t *testing.T, template, query string, nth int, records ...string) map[string]string {
	t.Helper()
	asked := "q=" + url.QueryEscape(query) + "&p=" + strconv.Itoa(nth)
	var content strings.Builder
	for i, record := range records {
		href := strings.NewReplacer("@", record, "#", strconv.Itoa(nth*10+i), "PAGE", strconv.Itoa(nth), "ASKED", url.QueryEscape(asked),
			"WORDS", strings.ReplaceAll(query, " ", "&s[]="), "WORD", strings.Fields(query)[0], "TOKEN", "9f3a7c1e5b2d8a4c6e"+strconv.Itoa(nth)).Replace(template)
		content.WriteString(`<li><h3><a href="` + href + `">Tree ` + record + `</a></h3><p>` + prose)
	}
	x := page(content.String())
	x.URL, x.Page = "https://example.com/search?"+asked, nth
	ids := map[string]string{}
	for _, r := range judge(t, x).Records {
		ids[strings.TrimPrefix(r.Title, "Tree ")] = r.ID
	}
	if len(ids) != len(records) {
		t.Fatalf("%s: got %v, want %q", template, ids, records)
	}
	return ids
}

func TestEchoesLeaveIDsAlone(t *testing.T) {
	for template, alone := range map[string]bool{ // whether it holds on a page of one record too
		"/wiki.php?id=@&s[]=WORDS":    true,
		"/t/x@/change/?filters=ASKED": true,
		"/show?n=@&back=/find?ASKED":  true,
		"/trees/@?mark=WORD":          true,
		"/tree-@?mark=WORD":           true,
		"/show?id=@&page=PAGE":        true,
		"/show?id=@&zx=TOKEN":         true,
		"/show?db=a&id=@":             true,
		"/show?tree=@&mark=WORD":      false,
		"/show?id=@&nth=#":            false,
	} {
		first := idsOf(t, template, "tall oak", 1, "7", "31", "5")
		if again := idsOf(t, template, "river", 2, "5", "90", "7"); again["7"] != first["7"] || again["5"] != first["5"] || first["5"] == first["7"] {
			t.Errorf("%s: %v, then %v", template, first, again)
		}
		if again := idsOf(t, template, "village", 3, "7"); alone && again["7"] != first["7"] {
			t.Errorf("%s: %v, then alone %v", template, first, again)
		}
	}
}

func TestKeysThatLookLikeEchoes(t *testing.T) {
	for _, template := range []string{"/show?id=@", "/show?lang=en&word=@", "/dict-view?entry=@", "/show?db=@&id=1", "/show?@", "/go?to=/show%3Fid%3D@"} {
		oak, ash := idsOf(t, template, "oak", 1, "oak"), idsOf(t, template, "ash", 1, "ash")
		if both := idsOf(t, template, "tall", 1, "ash", "oak"); oak["oak"] == ash["ash"] || both["oak"] != oak["oak"] {
			t.Errorf("%s: %v, %v, then %v", template, oak, ash, both)
		}
	}
	if a, b := idsOf(t, "/2/show?n=@", "oak", 1, "1", "2", "3"), idsOf(t, "/2/show?n=@", "ash", 1, "3", "1"); a["1"] != b["1"] {
		t.Errorf("keys in order were taken for ranks: %v, then %v", a, b)
	}
}

func TestChosenScopeKeepsRecordsApart(t *testing.T) {
	id := func(year string) string {
		x := &response.Exchange{URL: searchURL + "&year=" + year}
		x.Body = page(`<li><h3><a href="/show?id=1&year=` + year + `">Report of ` + year + `</a></h3><p>` + prose).Body
		return judge(t, x).Records[0].ID
	}
	if id("1990") == id("1991") {
		t.Error("two records have one ID")
	}
}
