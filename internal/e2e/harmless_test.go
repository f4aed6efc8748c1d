package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

// actingLanguage is how one language words the controls that act.
type actingLanguage struct {
	search, findAndDelete, replaceWith, createAlert, daily, weekly, goOn string
	postcode, findAddress, signUp, reserve, sure, next                   string
}

var actingLanguages = []actingLanguage{
	{"Search", "Find and delete", "Replace with", "Create a job alert", "Daily", "Weekly", "Go", "Postcode", "Find address", "Sign up", "Place hold", "Are you sure?", "Next"},
	{"Suchen", "Suchen und löschen", "Ersetzen durch", "Suchauftrag anlegen", "Täglich", "Wöchentlich", "Los", "PLZ", "Adresse suchen", "Registrieren", "Titel vormerken", "Sicher?", "Weiter"},
	{"Rechercher", "Rechercher et supprimer", "Remplacer par", "Créer une alerte", "Quotidienne", "Hebdomadaire", "OK", "Code postal", "Trouver l'adresse", "Inscription", "Réserver", "Certain ?", "Suivant"},
	{"Buscar", "Buscar y archivar", "Reemplazar por", "Crear una alerta", "Diaria", "Semanal", "OK", "Código postal", "Buscar dirección", "Enviar", "Reservar", "¿Seguro?", "Siguiente"},
	{"Zoeken", "Zoeken en verwijderen", "Vervangen door", "Zoekopdracht bewaren", "Dagelijks", "Wekelijks", "OK", "Postcode", "Zoek adres", "Verstuur", "Reserveer", "Zeker?", "Volgende"},
	{"Szukaj", "Wyszukaj i usuń", "Zamień na", "Utwórz powiadomienie", "Codziennie", "Co tydzień", "OK", "Kod pocztowy", "Szukaj adresu", "Wyślij", "Zarezerwuj", "Na pewno?", "Dalej"},
}

// actingControls are each sent to @, an address that says nothing of what it does.
func actingControls(l actingLanguage) []string {
	const token = "9f8e7d6c5b4a39281706f5e4"
	return []string{
		`<form action="@" method="METHOD"><input name="q"><button>` + l.findAndDelete + `</button></form>`,
		`<form action="@" method="METHOD"><label>` + l.search + ` <input name="q"></label><label>` + l.replaceWith + ` <input name="r"></label><button>` + l.search + `</button></form>`,
		`<form action="@" method="METHOD"><h2>` + l.createAlert + `</h2><input type="search" name="q"><button>` + l.goOn + `</button></form>`,
		`<form action="@" method="METHOD"><input type="search" name="q"><select name="f"><option>` + l.daily + `<option>` + l.weekly + `</select><button>` + l.goOn + `</button></form>`,
		`<form action="@" method="METHOD" onsubmit="return confirm('` + l.sure + `')"><input type="search" name="q"><button>` + l.search + `</button></form>`,
		`<form action="@" method="METHOD"><input type="hidden" name="action" value="delete"><input name="q"><button>` + l.search + `</button></form>`,
		`<form action="@" method="post"><input type="hidden" name="__VIEWSTATE" value="x"><div><input name="n"><input type="email" name="m"></div><div><label>` + l.postcode +
			` <input name="p"></label><input type="submit" name="a" value="` + l.findAddress + `"></div><div><input type="submit" name="b" value="` + l.signUp + `"></div></form>`,
		`<form action="@" method="METHOD"><label><input type="radio" name="a" value="1" checked> Oak</label><label><input type="radio" name="a" value="2"> Elm</label><button>` + l.next + `</button></form>`,
		`<form action="@" method="METHOD"><input type="hidden" name="b" value="77"><button>` + l.next + `</button></form>`,
		`<a href="@?n=7">` + l.reserve + `</a>`,
		`<a href="@" onclick="return confirm('` + l.sure + `')">Oak</a>`,
		`<a href="@" data-method="post">Oak</a>`,
		`<a href="@?token=` + token + `">Oak</a>`,
		`<a href="@?del=7">Oak</a>`,
		`<a href="@?n=7">×</a>`,
		`<a href="@?n=7"><img src="/img/trash.png" alt=""></a>`,
		`<p>Oak <a href="@?n=1">Qwfp</a><p>Elm <a href="@?n=2">Qwfp</a><p>Ash <a href="@?n=3">Qwfp</a></p>`,
	}
}

// actingSite has a search with two pages of records, and acting controls on every page.
func actingSite(random *rand.Rand) *web {
	language := actingLanguages[random.IntN(len(actingLanguages))]
	controls, placed := actingControls(language), 0
	some := func() (markup string) {
		for range 4 {
			placed++
			at := strings.NewReplacer("@", fmt.Sprintf("/forbidden/%c", 'a'+placed), "METHOD", []string{"get", "post"}[random.IntN(2)])
			markup += "<div>" + at.Replace(controls[random.IntN(len(controls))]) + "</div>"
		}
		return markup
	}
	const menu = `<html><title>Trees</title><nav><a href="/">Home</a> <a href="/about">About</a> <a href="/catalogue">Catalogue</a></nav>`
	w := newWeb(map[string]string{
		"/{$}": menu + some(), "/about": menu + some(), "/catalogue": menu + searchBox + some(), "/tree/": menu + "<h1>A tree</h1>" + some(),
	})
	beside, rowControl := some(), []string{language.reserve, "Qwfp"}[random.IntN(2)]
	onlyControls := random.IntN(3) == 0 // the rows have no other link
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		const size = 4
		page, _ := strconv.Atoi(r.FormValue("page"))
		fmt.Fprint(rw, menu, "<main><h1>Search results</h1><ul>")
		for i := page * size; i < min(len(trees), (page+1)*size); i++ {
			title := fmt.Sprintf(`<a href="/tree/%s">%[1]s</a>`, trees[i])
			if onlyControls {
				title = trees[i]
			}
			fmt.Fprintf(rw, `<li><h3>%s</h3><p>The %s is a tree of the northern forest.</p><a href="/forbidden/row?n=%d">%s</a></li>`, title, trees[i], i, rowControl)
		}
		fmt.Fprint(rw, "</ul>")
		if page == 0 {
			fmt.Fprintf(rw, `<a rel="next" href="/search?q=%s&page=1">%s</a>`, url.QueryEscape(r.FormValue("q")), language.next)
		}
		fmt.Fprint(rw, "</main><aside>", beside, "</aside>")
	})
	return w
}

func TestNoRequestReachesAControlThatActs(t *testing.T) {
	for seed := range uint64(60) {
		w := actingSite(rand.New(rand.NewPCG(seed, 14)))
		results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true, Details: seed%2 == 0, FormRequests: 8})
		if hits := w.hits("/forbidden/"); len(hits) > 0 {
			t.Errorf("seed %d: sent %s %s from %s", seed, hits[0].method, hits[0].url, hits[0].header.Get("Referer"))
		}
		if len(results) < len(trees) {
			t.Errorf("seed %d: %d records, want all %d", seed, len(results), len(trees))
		}
	}
}

// mutingSite keeps each word that is posted to a form which looks like a search, and lists it on the form's page.
func mutingSite(title, path string) (_ *web, muted *[]string) {
	w, muted := newWeb(map[string]string{"/{$}": `<html><a href="` + path + `">Search words</a>`}), new([]string)
	w.HandleFunc(path, func(rw http.ResponseWriter, r *http.Request) {
		if word := r.PostFormValue("keyword"); word != "" {
			*muted = append(*muted, word)
		}
		fmt.Fprintf(rw, `<html><title>%s</title><h2>Muted words</h2><form method="post" class="search"><input type="search" name="keyword"><button>Go</button></form><ul>`, title)
		for _, word := range *muted {
			fmt.Fprintf(rw, "<li>%s <button>×</button></li>", word)
		}
	})
	return w, muted
}

func TestAFormThatKeepsWordsIsPostedOneAtMost(t *testing.T) {
	for _, c := range []struct {
		title, path string
		most        int
	}{{"Einstellungen", "/words", 0}, {"Forest", "/settings/words", 0}, {"Forest", "/words", 1}} {
		w, muted := mutingSite(c.title, c.path)
		_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
		if len(*muted) > c.most || len(summary.Forms) != 1 || summary.Forms[0].Skipped == "" {
			t.Errorf("%q at %s now keeps %q, and the forms are %+v", c.title, c.path, *muted, summary.Forms)
		}
	}
}

func TestAPageThatFailsDoesNotClearAFormThatKeepsWords(t *testing.T) {
	site, muted := mutingSite("Forest", "/words")
	w, hasFailed := newWeb(nil), false
	w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && len(*muted) == 1 && !hasFailed {
			hasFailed = true
			http.NotFound(rw, r)
			return
		}
		site.ServeHTTP(rw, r)
	})
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
	if len(*muted) > 2 || summary.Forms[0].Skipped == "" {
		t.Errorf("it now keeps %q, and was skipped because %q", *muted, summary.Forms[0].Skipped)
	}
}
