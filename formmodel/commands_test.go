package formmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
)

func TestCommandsAreNoOptions(t *testing.T) {
	checkFields(t, func(f *formmodel.Field) string {
		return fmt.Sprintf("%d+%d %s", len(f.Options), len(f.Commands), f.Role)
	}, [][2]string{
		{`<select name=a><option>Pokaż<option>Usuń znalezione<option>Zarezerwuj znalezione</select>`, "1+2 "},
		{`<label>Operacja <select name=a><option>Pokaż<option>Przenieś<option>Zablokuj</select></label>`, "1+2 "},
		{`<select name=action><option value="">--<option>Archive<option>Delete</select>`, "1+2 "},
		{`<label><input type=radio name=a value=1 checked>Anzeigen</label><label><input type=radio name=a value=2>Treffer buchen</label>`, "1+1 "},
		{`<label><input type=checkbox name=a>Réserver les documents</label>`, "0+1 "},
		{`<label><input type=checkbox name=a>Incorporar los resultados a mi carpeta</label>`, "0+1 "},
		{`<label><input type=checkbox name=a>Detroit, MI</label>`, "1+0 filter"},
		{`<select name=a><option>Books<option>Maps<option>Удалить найденные</select>`, "2+1 filter"},
		{`<label>Operación <select name=a><option>Comprar<option>Alquilar</select></label>`, "2+0 filter"},
		{`<select name=a><option>Judgment<option>Order<option>Reserve</select>`, "3+0 filter"},
		{`<select name=action><option>Search titles<option>Authors</select>`, "2+0 filter"},
		{`<label><input type=checkbox name=a>Eliminar duplicados</label>`, "1+0 filter"},
	})
}

func TestPresetCommandIsRefused(t *testing.T) {
	f := parse(t, "/", `<form><input name=q><select name=a><option>Pokaż<option selected>Usuń znalezione</select><button>Szukaj</button></form>`)
	if why := f.Refusal(sureSearch); !strings.Contains(why, "Usuń znalezione") {
		t.Errorf("refusal %q", why)
	}
}

func TestButtonsAndLinksKnowTheSameCommands(t *testing.T) {
	refusal := func(label string) string {
		return parse(t, "/", `<form><input name=q><button>`+label+`</button></form>`).Refusal(sureSearch)
	}
	for label := range strings.SplitSeq(`Eintrag löschen,Vertrag kündigen,Abbestellen,Reservieren,Jetzt bestellen,Bezahlen,Nachricht senden,Speichern,`+
		`Supprimer,Résilier mon abonnement,Se désabonner,Réserver,Commander,Payer ma facture,Envoyer un message,Enregistrer,`+
		`Eliminar,Cancelar,Dar de baja,Reservar,Realizar pedido,Pagar,Enviar mensaje,Guardar,`+
		`Elimina,Disdici,Disiscriviti,Prenota,Ordina ora,Paga,Invia messaggio,Salva,`+
		`Excluir,Cancelar assinatura,Descadastrar,Encomendar,Enviar mensagem,Salvar,`+
		`Verwijderen,Abonnement opzeggen,Uitschrijven,Reserveren,Bestel,Betalen,Bericht versturen,Opslaan,`+
		`Usuń,Anuluj,Wypisz się,Zarezerwuj,Zamów,Zapłać,Wyślij wiadomość,Zapisz,`+
		`Удалить,Отменить,Отписаться,Забронировать,Заказать,Оплатить,Отправить сообщение,Сохранить`, ",") {
		if refusal(label) == "" {
			t.Errorf("the button %q is pressed", label)
		}
		if !acting.Link("http://site.test/c?x=5", label) {
			t.Errorf("the link %q is followed", label)
		}
	}
	for _, label := range []string{"Enviar", "Suche absenden", "Wissen durchsuchen"} {
		if why := refusal(label); why != "" {
			t.Errorf("%q: %s", label, why)
		}
	}
}
