package formmodel

import "github.com/hiddenweb-go/hiddenweb/internal/text/words"

// Words for what a form does.
var (
	searchWords = newVocabulary(`*search* find lookup look_up query srch *suche* finden recherch* cherch* trouver busca*
		busque* pesquis* procur* cerca ricerca trova zoek* sök* søg* søk hae haku etsi *szukaj* wyszuk* hled* vyhled*
		hľad* vyhľad* keres* caut* ara arama cari traži pretra* išči paieška ieškoti meklēt otsi* tìm поиск* найти искать
		пошук* шукати знайти търс* αναζήτηση *بحث* جستجو* חיפוש חפש खोज* *ค้นหา* *搜索* *搜尋* *查询* *查詢* *查找* *检索* *検索* *검색*`)
	// consultWords are how the button of a register says "search". Elsewhere they also mean to ask for advice.
	consultWords = newVocabulary(`consultar consulter raadplegen raadpleeg abfragen abfrage sorgula sorgulama lekérdezés`)
	filterWords  = newVocabulary(`filter* filtr* refine browse results matches matching anzeigen afficher фильтр* показать
		подобрать *筛选* *絞り込*`)
	loginWords = newVocabulary(`*login* log_in logon log_on signin sign_in anmelden einloggen connexion connecter
		iniciar_sesión entrar acceder accedi inloggen zaloguj* přihlás* giriş войти вход* *登录* *登入* *ログイン* *로그인*`)
	registerWords = newVocabulary(`register regist* signup sign_up create_account create_an_account join inscri*
		cadastr* zarejestr* kayıt *регистр* *注册* *会員登録* *회원가입*`)
	recoveryWords = newVocabulary(`forgot* lost_password lostpassword reset_password password_reset recover* remind*
		my_account your_account vergessen oublié olvid* recuper* забыли восстанов* *找回*`)
	contactWords = newVocabulary(`contact* kontakt* contato comment* kommentar* comentar* feedback enquir* inquir* reply
		message nachricht коммент* *留言* *问题反馈* *問い合わせ*`)
	sendWords       = newVocabulary(`send senden absenden envoyer enviar invia verstuur wyślij отправить`)
	newsletterWords = newVocabulary(`*newsletter* *subscri* mailing alert alerts abonn* suscri* подпис* рассылк* *订阅* *購読*`)
	orderWords      = newVocabulary(`cart basket checkout buy purchase donate pay place_order order_now book_now addtocart
		warenkorb kaufen bestellen panier acheter carrito comprar carrello winkelwagen koszyk* корзин* купить заказать
		*购物车* *购买* *カート*`)
	changeWords = newVocabulary(`delete remove save edit upload create add post publish vote rate sell export download
		logout log_out sign_out cancel confirm report speichern löschen supprimer enregistrer voter guardar eliminar
		votar salva удалить сохранить голосовать добавить *删除* *保存* *削除* *投票*`)
	serviceWords = newVocabulary(`quote quotes estimate valuation appraisal offer calculat* convert* book booking reserv* appointment
		request callback call_me sell trade_in angebot* *rechner berechn* buchen *anfrage* verkaufen termin devis estimer
		calcul* réserv* vendre presupuesto cotiza* solicit* vender orçamento preventivo calcol* prenot* offerte bereken*
		wycen* oblicz* rezerw* рассчита* калькулятор заявк* заброниров* продать *予約* *見積* *预订* *计算* *예약*`)
	settingWords = newVocabulary(`language lang locale currency theme style skin timezone preferences settings jump* switch*
		poll sort sortby orderby per_page sprache währung sortier* umfrage langue devise trier sondage idioma moneda
		ordenar encuesta lingua valuta taal język waluta язык валюта сортир* опрос *语言* *言語* *언어*`)
	// commandWords change something when they end an address, or are sent under one of commandNames.
	commandWords = words.Set(`add create save update delete del remove destroy cancel vote subscribe unsubscribe logout
		signout addtocart add-to-cart add_to_cart replace purge put patch insert store submitnew doadd dosave docreate`)
	// nounCommands may also be what a search is about.
	nounCommands = words.Set(`vote update del patch put`)
	commandNames = words.Set(`action act do op cmd task mode _method`)
	// actingVerbs are seldom nouns, so they act wherever they stand in a button.
	actingVerbs = newVocabulary(`delete remove erase purge destroy replace save create add subscribe unsubscribe buy publish
		unpublish rename merge send löschen entfernen ersetzen speichern anlegen erstellen einrichten abonnieren kaufen bestellen
		supprimer remplacer enregistrer sauvegarder créer créez ajouter abonner acheter eliminar reemplazar sustituir guardar crear crea
		añadir suscribirse comprar excluir substituir salvar criar elimina sostituisci salva aggiungi verwijder verwijderen vervang
		vervangen opslaan bewaar bewaren aanmaken instellen usuń zamień zastąp zapisz utwórz dodaj radera ersätt spara skapa bevaka
		удалить заменить сохранить создать *删除* *削除* *替换* *置換* *保存*`)
	closingVerbs = newVocabulary(`löschen entfernen ersetzen speichern anlegen erstellen einrichten abonnieren verwijderen vervangen
		opslaan bewaren aanmaken instellen`)
	conjunctions = words.Set(`and & + then und et puis y e och og ja és и`)
	// joinedSearchWords have an "and" that is another word in other languages.
	joinedSearchWords = newVocabulary(`zoek_en zoeken_en vind_en szukaj_i wyszukaj_i znajdź_i`)
	storedWords       = newVocabulary(`alert alerts alerte alertes alerta alertas avviso avvisi *alert *alarm notification* *agent suchauftrag*
		*benachrichtigung* zoekopdracht attendering powiadomieni* *bevakning* this_search my_search cette_recherche esta_búsqueda`)
	notifyWords = newVocabulary(`notify_me alert_me email_me mail_me send_me keep_me benachrichtigen m_avertir m_alerter prévenez_moi
		avísame avísenme avisarme notificarme avise_me avvisami powiadom meddela_mig houd_mij`)
	replaceWords = newVocabulary(`replace_with replace_by ersetzen remplacer reemplazar sustituir substituir sostituisci vervang
		vervangen zamień zastąp ersätt заменить`)
	duplicateWords = newVocabulary(`duplicat* dubletten doublons duplicad* from_results`)
	frequencyWords = newVocabulary(`daily weekly monthly immediately instantly once_a every_day every_week täglich wöchentlich monatlich sofort
		quotidien* hebdomadaire* mensuel* chaque_jour chaque_semaine par_jour par_semaine les_jours les_semaines diari* semanal* mensual* mensal*
		cada_día cada_semana giornalier* settimanal* ogni_giorno ogni_settimana dagelijks wekelijks maandelijks codziennie co_tydzień
		raz_w dagligen varje_dag varje_vecka ежедневно еженедельно`)
	addressWords = newVocabulary(`postcode post_code postal* zip zipcode address plz postleitzahl adres* huisnummer hausnummer dirección
		endereço cep cap indirizzo pocztowy postnummer индекс`)
	showWords = newVocabulary(`show display list view compare apply submit retrieve get anzeigen zeigen afficher voir valider mostrar ver
		consultar mostra visualizza toon tonen bekijk pokaż visa vis näytä`)
	// auxiliaryWords are on the buttons that stand beside a search, and do not send it.
	auxiliaryWords = newVocabulary(`help tips hint home back previous advanced simple basic options more fewer less close print
		calendar rss feed menu toggle hilfe zurück erweitert* aide retour avancée réinitialiser ayuda volver avanzada borrar ajuda limpar
		avançada aiuto indietro avanzata pulisci hulp terug wissen uitgebreid pomoc wstecz wyczyść zaawansowane hjälp rensa помощь`)
	goWords    = newVocabulary(`go ok los`)
	clearWords = newVocabulary(`clear reset new_search zurücksetzen effacer limpiar сброс* очистить`)
)

// Words for what a field asks.
var (
	passwordWords = newVocabulary(`*password* passwd pwd passphrase *passwort* kennwort mot_de_passe contraseña senha
		wachtwoord hasło heslo пароль *密码* *パスワード* *비밀번호*`)
	paymentWords = newVocabulary(`card_number cardnumber card_no credit_card creditcard ccnum* cc_num* cc_exp* cc_csc cvv
		cvc iban cardholder kartennummer kreditkarte* numéro_de_carte número_de_tarjeta номер_карты`)
	emailWords = newVocabulary(`*email* mail courriel correo почта почты *邮箱* *メール* *이메일*`)
	yourWords  = newVocabulary(`your ihre deine votre tu su seu tua uw ваш*`)
	myWords    = newVocabulary(`my mein meine meinem meinen meiner mon ma mes mi mis mio mia miei meu minha meus mijn mój mojej mojego moich
		мой мою мои моё моей`)
	personalWords = newVocabulary(`phone telephone tel mobile telefon* téléphone teléfono телефон* your_name username
		user_name *captcha* *电话* *電話*`)
	keywordWords = newVocabulary(`keyword* key_word* term terms words phrase fulltext full_text stichw* schlagw* *begriff*
		mot_clé mots_clés palabra* palavra* parol* trefwoord* ключев* запрос* *关键* *關鍵* *キーワード* *키워드*`)
	keywordNames = words.Set(`q s k kw qs qt qry key keys text txt wd word`)
	dateWords    = newVocabulary(`date dates *datum* fecha checkin check_in checkout check_out arrival departure дата даты
		tarih *日期* *日付* *날짜* yyyy jjjj aaaa`)
	sortWords = newVocabulary(`sort sorted sorting sortby sortorder sortdir* sortfield sortkey sorter* sortow* *sortier* order_by orderby ordering ordenar orden ordem ordina* trier tri řazení
		sırala* сортир* *排序* *並び* *정렬* asc desc ascending descending aufsteigend absteigend`)
	sortOptionWords = newVocabulary(`relevan* pertinence newest oldest asc desc ascending descending low_to_high
		high_to_low a_z z_a aufsteigend absteigend croissant décroissant возрастанию убыванию`)
	orderKeyWords     = newVocabulary(`name title date price score rank rating popular* up down`)
	layoutNames       = words.Set(`order dir direction view layout display viewmode`)
	layoutOptionWords = newVocabulary(`grid list table gallery tiles thumbnails compact detailed liste raster`)
	pageSizeWords     = newVocabulary(`*perpage* per_page *pagesize* page_size pagelen* page_length rpp pp hpp
		max_results maxresults num_results pro_seite par_page por_página per_pagina na_stron* na_stránku per_sida per_side pr_side sivulla oldalanként sayfa_başına ανά_σελίδα на_странице *每页* *表示件数*`)
	countWords = newVocabulary(`limit rows num n size count show display results hits items records entries max
		anzahl treffer résultats resultados показ*`)
	limitWords     = newVocabulary(`limit límite limite limiet`)
	limitFillers   = words.Set(`result row record returned return of number maximum search the`)
	listedWords    = newVocabulary(`rows results hits records items entries treffer`)
	sortPhrases    = newVocabulary(`order_by orderby sort_by sortby sort_order sortieren sortierung trier_par ordenar_por ordina_per sorteren sortuj`)
	shownPartWords = newVocabulary(`columns cols fields attributes attrs spalten felder colonnes champs columnas campos colonne kolommen kolumny`)
	displayWords   = newVocabulary(`show shown display* output return visible anzeige* affich* mostrar mostra tonen pokaż`)
	excludingWords = newVocabulary(`none_of without exclude excluding ohne sans_les sin_las senza zonder`)
	textWords      = newVocabulary(`text freitext volltext texte texto testo tekst`)
	lowWords       = newVocabulary(`min minimum from start begin after since low lower lo gte gt between at_least von ab
		mindest* de du depuis desde mínimo da dal van vanaf od från fra от с мин *最低* *最小* *下限* *开始* *から*`)
	highWords = newVocabulary(`max maximum to end before until till through thru high upper hi lte lt at_most bis höchst* au jusqu
		hasta máximo até al tot do til до по макс *最高* *最大* *上限* *结束* *まで*`)
	boundWords    = newVocabulary(`min max minimum maximum from to at_least at_most von bis ab desde hasta от до`)
	quantityWords = newVocabulary(`min max minimum maximum price* cost year* yr age amount size area mileage km salary rent
		weight rooms *preis* *jahr* prix année precio año preço ano prezzo anno prijs jaar cena rok цена год *价格* *価格*`)
	allWords = newVocabulary(waysToSayAll)
	anyWords = newVocabulary(waysToSayAll + " " + waysToSayChoose)
	// genericWords follow "all" or "choose" in a field of any name.
	genericWords = newVocabulary(`one please option* categor* kategor* type* typen kinds fields items products results
		records areas locations regions countries states cities departments sections subjects topics makes models brands
		years dates times prices sizes formats languages bitte bereiche marken orte`)
	// operatorWords mark "all" and "any" as ways to match words.
	operatorWords = newVocabulary(`word words terms match* wörter* mots palabras слова`)
	anyValues     = words.Set(`all any * % -1 __all__ _all`)
)

// What an option that stands for no choice says. Only a filter offers "all"; any menu says "choose".
const (
	waysToSayAll = `all any anything anywhere either both no_preference no_limit no_min* no_max* alle alles beliebig* egal
		tous toutes tout indifférent todos todas cualquier* qualquer tutti tutte qualsiasi alla kaikki wszystk* dowoln* vše*
		tümü hepsi все любой любая любое всі *全部* *不限* *すべて* *全て* *指定なし* *전체*`
	waysToSayChoose = `select choose pick *wählen choisi* sélectionne* seleccion* selecione elige seleziona scegli kies
		wybierz vyberte seçiniz выберите *请选择* *選択*`
)
