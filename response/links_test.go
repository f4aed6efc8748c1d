package response_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestLinksOfRowAndOwnPage(t *testing.T) {
	row := `<tr><td><a href="/fall/#"><img src="/#.jpg"></a> <a href="/fall/#">Sache #</a><td><a href="&num;top">Oben</a> <a href="/akte/#.pdf"><img alt="Urteil" src="/pdf.gif"></a>
		<a href="mailto:amt@example.test">Post</a> <a href="/do?id=#&csrf_token=9f8e7d6c5b4a">Weg</a>`
	body := `<nav><a href="/">Start</a></nav><table><tr><th>Sache<th>Akten` + numbered(row, 1, 3)
	answer, err := response.Judge{}.Judge(t.Context(), &response.Exchange{URL: "http://amt.test/suche", Body: []byte(body)})
	if err != nil || len(answer.Records) != 3 {
		t.Fatalf("got %+v, %v", answer, err)
	}
	listed := answer.Records[0]
	want := []response.Link{{Text: "Sache 1", URL: "http://amt.test/fall/1"}, {Text: "Urteil", URL: "http://amt.test/akte/1.pdf"}}
	if !slices.Equal(listed.Links, want) {
		t.Errorf("the row has %v, want %v", listed.Links, want)
	}
	full, err := response.Judge{}.Details(t.Context(), listed, &response.Exchange{URL: listed.URL, Body: []byte(`<nav><a href="/">Start</a></nav>
		<h1>Sache 1</h1><p>Die Kammer hat am Montag entschieden.</p><table><tr><th>Art<th>Datei<tr><td>Klage<td><a href="/akte/k1.pdf">PDF</a>
		<tr><td>Ende<td><a href="/akte/1.pdf">Urteil</a></table><footer><a href="/impressum">Impressum</a></footer>`)})
	if want = append(want, response.Link{Text: "PDF", URL: "http://amt.test/akte/k1.pdf"}); err != nil || !slices.Equal(full.Links, want) {
		t.Errorf("with its page it has %v, %v, want %v", full.Links, err, want)
	}
}
