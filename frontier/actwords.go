package frontier

import "github.com/hiddenweb-go/hiddenweb/internal/text/words"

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
		reportabuse reportspam watchthispage`)

	// destroyVerbs and voteVerbs act even as a parameter's name or as a whole anchor.
	destroyVerbs = foldedSet(`delete remove destroy purge erase löschen loeschen entfernen supprimer effacer
		eliminar borrar excluir apagar remover elimina rimuovi verwijder verwijderen radera usuń smazat
		удалить видалити 削除 删除 刪除 삭제 حذف`)
	voteVerbs = foldedSet(`vote abstimmen voter votar vota głosuj голосовать`)
	// changeVerbs act when they are given something to act on.
	changeVerbs = foldedSet(`del edit add cancel revert rollback undelete approve reject subscribe unlike
		markpatrolled bearbeiten hinzufügen modifier ajouter editar agregar modifica aggiungi`)
	// mildVerbs also name pages: /watch?v=1 only shows a film.
	mildVerbs = words.Set(`watch like follow rate flag buy clear empty trash protect move lock ban save hide unhide dismiss`)
	// buttonVerbs are also nouns and topics, so they act only when a link's text and URL both begin with one.
	buttonVerbs = foldedSet(`save unsave hide dismiss follow like flag report favourite favorite bookmark shortlist star pin
		mute block reserve renew merken speichern melden sauvegarder enregistrer signaler guardar denunciar salvar salva segnala`)

	objects = foldedSet(`cart basket wishlist watchlist shortlist favorites favourites favorite favourite bookmark
		account user comment item entry post record row subscription
		warenkorb konto panier compte carrito cuenta carrinho conta carrello`)
	fillers = words.Set(`to from my this all ajax`)

	actionNames = words.Set(`action act do op cmd command task mode func function method veaction aktion accion acao azione`)
	// routeNames hold a path, on sites that have one script for all pages.
	routeNames = words.Set(`route r page p controller mainpage module`)
	// proofNames hold proof that the user meant it, which only a link that acts needs.
	proofNames = words.Set(`wpnonce csrf csrftoken xsrftoken authenticitytoken`)

	referenceDirs = words.Set(`wiki docs doc documentation manual reference help faq kb howto glossary
		dictionary define definition word words tag tags category questions`)
)

func foldedSet(list string) map[string]bool { return words.Set(words.Fold(list)) }
