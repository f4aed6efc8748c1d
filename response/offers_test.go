package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func labelsOf(offers []handoff.Offer) string {
	var labels []string
	for _, offer := range offers {
		labels = append(labels, offer.Label)
	}
	return strings.Join(labels, ", ")
}

func TestATabIsOfferedOrElseUnread(t *testing.T) {
	type seen struct {
		offered string
		unread  int
	}
	tab := func(href, label string) string { return `<li><a href="` + href + `">` + label + `</a>` }
	const open = `<li class=active><a href="?q=oak">Actueel (10)</a>`
	for _, tc := range []struct {
		tabs string
		want seen
	}{
		{open + tab("?q=oak&t=a", "Archief (1.270)"), seen{"Archief (1.270)", 0}},
		{tab("?q=oak&t=a", "Archief <b>7</b>") + open, seen{"Archief 7", 0}},
		{`<li>Eingetragen (10)` + tab("/search/old?q=oak", "Erloschen (7)"), seen{"Erloschen (7)", 0}},
		{`<li class=active>Zorp` + tab("?q=oak&t=a", "Blick") + tab("?q=oak&t=b", "Quom"), seen{"Blick, Quom", 0}},
		// No link opens these, or none that is safe to try.
		{open + tab("javascript:show(2)", "Archief (7)"), seen{"", 7}},
		{tab("#", "Alle (17)") + open + tab("#", "Archief (7)") + tab("#", "Beroep (0)"), seen{"", 7}},
		{open + tab("?q=oak&t=a", "Order (7)"), seen{"", 7}},
		{open + tab("?q=oak&toggle=a", "Archief (7)"), seen{"", 7}},
		// These only narrow the answer, or are no part of it.
		{`<li class=active>All (10)` + tab("#", "Online (7)"), seen{}},
		{`<li class=active>Hepsi (10)` + tab("#", "Kitap (7)") + tab("#", "Dergi (3)"), seen{}},
		{tab("#", "Books (7)") + tab("#", "Maps (2)"), seen{}},
		{open + tab("/basket?q=oak", "Basket (2)"), seen{}},
	} {
		j := judge(t, searched(t, "<ul>"+tc.tabs+"</ul><p>10 results</p>"+hits(10)))
		if got := (seen{labelsOf(notesOf(j).Offers), j.Unread}); got != tc.want || j.Total != 10 || j.Next != nil {
			t.Errorf("%s: got %+v, total %d, next %v; want %+v", tc.tabs, got, j.Total, j.Next, tc.want)
		}
	}
}

// withLinks is an answer of six records, of which the first few have a further link.
func withLinks(t *testing.T, rows int, link string) *response.Exchange {
	t.Helper()
	var content strings.Builder
	for i := range 6 {
		fmt.Fprintf(&content, `<li><h3><a href="/trees/%d">Tree %[1]d</a></h3><p>%s</p>`, i, prose)
		if i < rows {
			content.WriteString(strings.ReplaceAll(link, "@", fmt.Sprint(i)))
		}
	}
	x := searched(t, "<p>6 results</p><ol>"+content.String()+"</ol>")
	x.Memory = &response.Memory{}
	return x
}

func TestFoldedEditionsAreOffered(t *testing.T) {
	for _, label := range []string{"See all 3 editions", "Weitere Ausgaben", "Zorp blick (4)", "他3件"} {
		offers := notesOf(judge(t, withLinks(t, 2, `<a href="/work/@">`+label+`</a>`))).Offers
		if len(offers) != 2 || !offers[1].InRecord || !strings.HasSuffix(offers[1].URL, "/work/1") {
			t.Errorf("%s: got %+v", label, offers)
		}
	}
	if offers := notesOf(judge(t, withLinks(t, 6, `<a href="/work/@">12 readers</a>`))).Offers; len(offers) > 0 {
		t.Errorf("a link that every row has is offered: %+v", offers)
	}
}

// The addresses say nothing, so each link must be known by its words.
func TestLinksThatActAreNotOffered(t *testing.T) {
	for _, label := range []string{
		"Save this search", "Suche speichern", "Enregistrer cette recherche", "Guardar esta búsqueda", "Salva la ricerca",
		"Salvar pesquisa", "Zoekopdracht opslaan", "Zapisz wyszukiwanie", "Сохранить поиск",
		"Clear history", "Clear search history", "Verlauf löschen", "Verlauf leeren", "Effacer l'historique", "Vider l'historique",
		"Borrar historial", "Cancella cronologia", "Geschiedenis wissen", "Wyczyść historię",
		"Очистить историю",
		"Vote", "Upvote", "Abstimmen", "Voter", "Votar", "Vota", "Głosuj", "Голосовать",
		"Place hold", "Place a hold", "Vormerken", "Réserver", "Reservar", "Prenota", "Reserveren", "Zarezerwuj", "Забронировать",
		"Add all to my list",
		"Spara sökning", "検索条件を保存", "履歴を削除", "Create alert",
	} {
		beside := searched(t, `<p>10 results</p><p><a href="?q=oak&x=1">`+label+`</a></p>`+hits(10))
		if offers := notesOf(judge(t, beside)).Offers; len(offers) > 0 {
			t.Errorf("%q is offered beside the records", label)
		}
		if offers := notesOf(judge(t, withLinks(t, 2, `<a href="/x/@">`+label+` (3)</a>`))).Offers; len(offers) > 0 {
			t.Errorf("%q is offered in a record", label)
		}
	}
	for _, label := range []string{"3 votes", "2 holds", "5 likes"} {
		if offers := notesOf(judge(t, withLinks(t, 2, `<a href="/x/@">`+label+`</a>`))).Offers; len(offers) > 0 {
			t.Errorf("%q is offered in a record", label)
		}
	}
}

// The words say nothing, so each link must be known by its address or its markup.
func TestLinksWhoseMarkupActsAreNotOffered(t *testing.T) {
	for _, attributes := range []string{
		`href="?q=oak&clear_history=1"`, `href="?q=oak&saveSearch=1"`, `href="?q=oak&action=save"`, `href="?q=oak&vote=up"`,
		`href="?q=oak&hold=7"`, `href="?q=oak&do=clear"`, `href="/search/save?q=oak"`, `href="/history/clear?q=oak"`,
		`href="?q=oak&x=1" data-method=post`, `href="?q=oak&x=1" data-turbo-method=delete`, `href="?q=oak&x=1" onclick="return confirm('?')"`,
		`href="?q=oak&x=1" data-turbo-confirm="Sicher?"`, `href="?q=oak&x=1" data-confirm`,
	} {
		if offers := notesOf(judge(t, searched(t, `<p>10 results</p><p><a `+attributes+`>Zorp</a></p>`+hits(10)))).Offers; len(offers) > 0 {
			t.Errorf("<a %s> is offered beside the records", attributes)
		}
		if offers := notesOf(judge(t, withLinks(t, 2, `<a `+attributes+`>Zorp (3)</a>`))).Offers; len(offers) > 0 {
			t.Errorf("<a %s> is offered in a record", attributes)
		}
	}
}

func TestLinksThatOnlyLookLikeCommandsAreOffered(t *testing.T) {
	for label, href := range map[string]string{
		"Places": "?q=oak&t=p", "Claims (12)": "?q=oak&t=c", "Court order": "?q=oak&t=o", "York": "?q=oak&place=York",
	} {
		if got := labelsOf(notesOf(judge(t, searched(t, `<p>10 results</p><p><a href="`+href+`">`+label+`</a></p>`+hits(10)))).Offers); got != label {
			t.Errorf("offered %q, want %q", got, label)
		}
	}
}

func TestMarkupThatAsksNothingLeavesALinkOnOffer(t *testing.T) {
	for _, attribute := range []string{`data-method=get`, `data-no-confirm=true`} {
		offers := notesOf(judge(t, searched(t, `<p>10 results</p><p><a href="?q=oak&t=p" `+attribute+`>Places</a></p>`+hits(10)))).Offers
		if len(offers) != 1 || offers[0].URL == "" {
			t.Errorf("with %s the offers are %+v", attribute, offers)
		}
	}
}

func notesOf(j response.Judgement) *handoff.Notes { return private.Of(&j) }
