// Package command knows the common commands of buttons, links and options, such as "delete" and
// "reserve", in several languages. Forms and links share it, so that neither lacks a word that the
// other has.
package command

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Strength is how surely a text is a command.
type Strength int

// The strengths, weakest first.
const (
	None     Strength = iota
	Submits           // it says "send", as any form's button may
	Possible          // its verb is also a noun or opens titles: "Order", "Salvar al soldado"
	Sure              // "Résilier", or a possible verb with something to act on: "Pagar mi factura"
)

// Each list has a line for English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and
// Russian, in that order. The words of a phrase are joined by _.
var (
	sureVerbs = foldedSet(`
		unsubscribe
		löschen lösche entfernen stornieren kündigen widerrufen abbestellen abmelden austragen abonnieren reservieren vormerken ausleihen
			bestellen bezahlen speichern
		supprimer supprimez effacer annuler annulez résilier résiliez désabonner désabonnez désinscrire abonner réserver réservez emprunter
			commandez passer_commande payez sauvegarder
		eliminar borrar suprimir cancelar anular dar_de_baja darse_de_baja darme_de_baja date_de_baja desuscribirse suscribirse reservar
			realizar_pedido hacer_pedido tramitar_pedido pagar
		elimina eliminare cancella cancellare rimuovi annulla annullare disdici disdire disiscriviti prenota prenotare ordina_ora pagare
		apagar descadastrar desinscrever encomendar fazer_pedido finalizar_pedido
		verwijder verwijderen annuleer annuleren opzeggen afmelden uitschrijven reserveer reserveren bestel betaal betalen afrekenen opslaan
		usuń skasuj anuluj zrezygnuj wypisz_się zarezerwuj rezerwuj wypożycz zamów zapłać opłać zapisz
		удалить отменить аннулировать отписаться забронировать зарезервировать заказать оформить_заказ оплатить сохранить`)
	possibleVerbs = foldedSet(`
		delete erase remove cancel reserve order pay save
		abbrechen buchen zahlen sichern
		retirer commander payer régler enregistrer
		quitar pedir encargar guardar
		ordina ordinare paga salva salvare
		excluir remover salvar gravar
		wissen boeken bewaar bewaren
		odwołaj zachowaj
		отказаться`)
	sendVerbs = foldedSet(`
		send
		senden absenden versenden abschicken verschicken
		envoyer envoyez
		enviar envía
		invia inviare
		envie
		verstuur versturen verzend verzenden
		wyślij prześlij
		отправить`)

	// objects are what a command acts on: the user's own things, or what a search has found.
	objects = foldedSet(`
		my this these now selected found matches results search message mail email subscription booking
		mein meine meinen diese diesen dieses jetzt ausgewählte markierte gefundene auswahl treffer ergebnisse suche nachricht bestellung rechnung abo
		mon ma mes ce cet cette ces maintenant sélection trouvés résultats recherche courriel commande facture abonnement
		mi mis este esta estos ahora seleccionados encontrados resultados búsqueda mensaje correo pedido factura suscripción
		mio mia miei questo questa ora selezionati trovati risultati ricerca messaggio ordine fattura abbonamento
		meu minha meus agora selecionados pesquisa busca mensagem encomenda fatura assinatura
		mijn deze dit nu geselecteerde gevonden resultaten zoekopdracht bericht bestelling factuur
		mój moje moją teraz zaznaczone wybrane znalezione wyniki wyszukiwanie wiadomość zamówienie
		мой мою мои сейчас выбранные выбранное найденные найденное результаты поиск сообщение письмо заказ`)
	// queries are the objects that any search form sends.
	queries = foldedSet(`search now suche jetzt recherche maintenant búsqueda ahora ricerca ora pesquisa busca agora zoekopdracht nu teraz поиск сейчас`)
	// leadIns may stand before a verb: "Se désabonner".
	leadIns = foldedSet(`se s me m please bitte jetzt nu`)
)

// firstWords are those that the verbs begin with. Few texts do, and the rest need no closer look.
var firstWords = func() map[string]bool {
	set := map[string]bool{}
	for _, verbs := range []map[string]bool{sureVerbs, possibleVerbs, sendVerbs} {
		for verb := range verbs {
			first, _, _ := strings.Cut(verb, "_")
			set[first] = true
		}
	}
	return set
}()

// Of says how surely a text is a command. The verb opens it, or closes it as in German and Dutch.
func Of(text string) Strength {
	const maxLength = 200 // bytes; more is prose
	if len(text) > maxLength {
		return None
	}
	said := words.Split(words.Fold(text))
	if len(said) == 0 {
		return None
	}
	best, last := None, len(said)-1
	if strings.HasSuffix(said[last], "en") || said[last] == "opslaan" { // an infinitive of those languages
		best = strength(said[last], said[:last])
	}
	if last > 0 && leadIns[said[0]] {
		said = said[1:]
	}
	if !firstWords[said[0]] {
		return best
	}
	const maxPhrase = 3 // words
	for n := 1; n <= min(maxPhrase, len(said)); n++ {
		best = max(best, strength(strings.Join(said[:n], "_"), said[n:]))
	}
	return best
}

func strength(verb string, rest []string) Strength {
	const maxRest = 4 // words around a verb that may also open a title
	hasObject := func(but map[string]bool) bool {
		return len(rest) <= maxRest && slices.ContainsFunc(rest, func(word string) bool { return objects[word] && !but[word] })
	}
	switch {
	case sureVerbs[verb]:
		return Sure
	case len(rest) > 0 && sortsBy[rest[0]] && strings.HasPrefix(verb, "ord"):
		return None
	case possibleVerbs[verb] && hasObject(nil), sendVerbs[verb] && hasObject(queries):
		return Sure
	case possibleVerbs[verb]:
		return Possible
	case sendVerbs[verb]:
		return Submits
	}
	return None
}

// sortsBy follow "order" where it means to sort: "Order results by", "Ordina per".
var sortsBy = words.Set(`by results per risultati i`)

func foldedSet(list string) map[string]bool { return words.Set(words.Fold(list)) }
