package frontier

import (
	"maps"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// The words by which Acts knows a link. A phrase is written without its spaces.
var (
	// commands act wherever they stand alone.
	commands = foldedSet(`
		logout logoff signout signoff userlogout dologout logmeout endsession
		abmelden abmeldung ausloggen déconnexion sedéconnecter déconnecter cerrarsesión desconectarse desconectar
		terminarsessão encerrarsessão disconnetti uitloggen afmelden loggaut loggut logud kirjauduulos
		wyloguj wylogujsię odhlásit odhlásitse kijelentkezés çıkışyap deconectare αποσύνδεση выйти вийти
		ログアウト 退出登录 登出 로그아웃 đăngxuất تسجيلالخروج התנתק ออกจากระบบ

		addtocart addtobasket addtobag addtowishlist addtocompare addcart cartadd add2cart buynow emptycart
		indenwarenkorb ajouteraupanier añadiralcarrito agregaralcarrito añadiralacesta adicionaraocarrinho
		aggiungialcarrello inwinkelwagen läggivarukorgen dodajdokoszyka dokoszyka dokošíku sepeteekle
		вкорзину добавитьвкорзину カートに入れる カートに追加 加入购物车 加入購物車 장바구니담기

		unsubscribe optout abbestellen sedésabonner désabonnement désinscription sedésinscrire darsedebaja
		cancelarsuscripción descadastrar disiscriviti uitschrijven отписаться 配信停止 退订 取消订阅 구독취소

		upvote downvote voteup votedown unvote unfollow unwatch markread markasread markallread markallasread
		reportabuse reportspam watchthispage

		placehold placeahold placerequest placeorder ordernow renewall clearall deleteall removeall cancelall resetall
		emptytrash notifyme jetztkaufen jetztbestellen kupteraz compraahora comprarahora`)

	// destroyVerbs and voteVerbs act even as a parameter's name or as a whole anchor.
	destroyVerbs = foldedSet(`delete remove destroy purge erase löschen loeschen entfernen supprimer effacer
		eliminar borrar excluir apagar remover elimina rimuovi verwijder verwijderen radera usuń smazat
		wissen leeren vider vaciar svuota cancella esvaziar wyczyść skasuj kasuj slet slett poista odstranit törlés șterge
		удалить видалити 削除 删除 刪除 삭제 حذف`)
	voteVerbs = foldedSet(`vote abstimmen voter votar vota głosuj zagłosuj rösta hlasovat голосовать`)
	// changeVerbs act when they are given something to act on.
	changeVerbs = foldedSet(`del edit add cancel revert rollback undelete approve reject subscribe unlike
		markpatrolled bearbeiten hinzufügen modifier ajouter editar agregar modifica aggiungi
		rm unpublish deactivate disable enable activate toggle revoke withdraw enrol enroll unenrol borrow`)
	// orders are verbs that no heading or title begins with, as an English one may. So a short anchor
	// that begins or ends with one is a command, whatever its other words.
	orders = foldedSet(`löschen entfernen leeren hinzufügen vormerken reservieren verlängern stornieren abonnieren ausleihen
		supprimer effacer vider ajouter réserver annuler prolonger renouveler emprunter
		eliminar borrar vaciar añadir agregar reservar renovar cancelar anular suscribirse excluir apagar adicionar
		elimina rimuovi cancella svuota aggiungi prenota rinnova annulla iscriviti
		verwijder verwijderen wissen toevoegen reserveer reserveren verleng verlengen annuleer annuleren
		usuń skasuj wyczyść dodaj zarezerwuj rezerwuj zamów przedłuż prolonguj anuluj wypożycz zapisz zagłosuj oceń obserwuj
		radera reservera förnya avboka beställ slet slett reserver forny poista varaa smazat přidat rezervovat zrušit
		удалить добавить забронировать продлить отменить очистить`)
	// mildVerbs also name pages, as /buy does, so they act only on an object or on a record's number.
	mildVerbs = foldedSet(`watch like follow rate flag buy clear empty trash protect move lock ban save hide unhide dismiss
		renew reserve hold place reset mark confirm accept decline claim unlock
		kaufen bestellen acheter commander comprar compra acquista kopen bestel kup köp купить заказать`)
	// buttonVerbs are also nouns and topics, so they act only when a link's text and URL both begin with one.
	buttonVerbs = foldedSet(`save unsave hide dismiss follow like flag report favourite favorite bookmark shortlist star pin
		mute block reserve renew request order book join merken speichern melden sauvegarder enregistrer signaler guardar denunciar salvar salva segnala`)
	// verbs are all that may act on an object.
	verbs = union(destroyVerbs, voteVerbs, changeVerbs, orders, mildVerbs)

	objects = foldedSet(`cart basket wishlist watchlist shortlist favorites favourites favorite favourite bookmark
		account user comment item entry post record row subscription hold holds loan loans history reservation booking alert
		warenkorb konto panier compte carrito cuenta carrinho conta carrello`)
	fillers = words.Set(`to from my this all ajax a an as now`)
	// pointers follow a verb in a command, and seldom in a title: "Request this book", "Add to my list".
	pointers = []string{"this", "to my", "from my", "to list", "as read", "selected"}

	actionNames = words.Set(`action act do op cmd command task mode func function method veaction aktion accion acao azione`)
	pagingNames = words.Set(`page p pg start offset year`)
	// routeNames hold a path, on sites that have one script for all pages.
	routeNames = words.Set(`route r page p controller mainpage module`)
	// proofNames hold proof that the user meant it, which only a link that acts needs.
	proofNames = words.Set(`wpnonce csrf csrftoken xsrftoken authenticitytoken nonce sesskey formkey
		csrfmiddlewaretoken requestverificationtoken securitytoken`)

	referenceDirs = words.Set(`wiki docs doc documentation manual reference help faq kb howto glossary
		dictionary define definition word words tag tags category questions`)
)

func foldedSet(list string) map[string]bool { return words.Set(words.Fold(list)) }

func union(sets ...map[string]bool) map[string]bool {
	all := map[string]bool{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}
