package response

import "github.com/hiddenweb-go/hiddenweb/internal/text/phrase"

// What sites say, by meaning. Case and accents do not matter; see [phrase.NewSet] for "_" and "*".
var (
	emptyPhrases = phrase.NewSet(`no result*, no search result*, no match*, no hits, no record*, no rows, no documents, no entries,
		no _ found, no _ match, no _ matched, no _ matches, no _ matching, no data available, nothing found, nothing _ found,
		nothing match*, zero results, not match any, t match any, not find any*, t find any*, not return any, t return any,
		not yield any, not produce any, returned no, yielded no, produced no, found no, found nothing, unable to find any,
		could not find, couldn t find, no _ meet, no _ met, no _ satisf*, no _ returned, no _ to display, no _ to show, no data found,
		did not _ any result*, did not _ any record*, not _ any match*, nothing to display, nothing to show,
		keine datensatze, keine eintrage, keine ubereinstimmung*, kein ergebnis, keine passenden, keine daten _ vorhanden,
		aucun enregistrement, aucun document, aucun element, aucune donnee, aucune _ correspond*, aucune notice, pas de reponse*,
		ningun registro, ningun _ encontrad*, ningun _ coincid*, ninguna coincidencia, no hay registros, no hay datos, no hay coincidencias,
		no existen registros, no existen resultados, no existen datos, no se _ obten*, no se _ hallad*, sin coincidencias,
		nenhum registo, nao existem resultados, nao existem regist*, nao devolveu, sem registos, sem registros,
		nessuna _ trovat*, nessun record, nessun elemento, nessun documento, nessun dato, nessuna corrispondenza, non ci sono risultati,
		non ha restituito, geen resultaat, geen treffers, geen gegevens, geen _ voldoen, niets opgeleverd,
		inga _ hittades, inga poster, inga sokresultat, inget resultat, ingen traff, ingen _ fundet, ingen _ funnet, ingen resultat,
		ei osumia, brak rekordow, brak danych, brak pozycji, nie odnaleziono, nie zwrocił*, zadny zaznam, zadne zaznamy, nebyly _ nalezen*,
		nenasli sa, ziadne vysledky, nu _ gasit*, nicio inregistrare, ni zadetkov, ni rezultatov,
		keine treffer, keine ergebnisse, keine suchergebnisse, keine _ gefunden, kein _ gefunden, nichts gefunden, kein treffer,
		aucun resultat*, aucun _ trouve*, aucune _ trouve*, aucun _ correspond*, aucune reponse, pas de resultat*,
		sin resultados, ningun resultado, no se _ encontr*, no hay resultados, no encontramos, no produjo,
		nenhum resultado, nenhum registro, nenhum _ encontrad*, nenhuma _ encontrad*, nao _ encontrad*, nao encontr*,
		sem resultados, nao retornou, nao ha resultado*, nessun risultato, nessun _ trovat*, non ha prodotto, non _ trovat*,
		geen resultaten, geen zoekresultaten, geen _ gevonden, niets gevonden, inga traffar, inga resultat, ingen resultater,
		ingen treff, ei tuloksia, ei hakutuloksia, ei loytynyt, brak wynikow, nie znaleziono, zadne vysledky, nic nenalezeno,
		nebyl _ nalezen*, nebylo _ nalezen*, nincs talalat, niciun rezultat, sonuc bulunamadı, kayıt bulunamadı, nema rezultata,
		tidak ditemukan, tidak ada hasil, khong tim thay, δεν βρεθηκ*, ничего не найдено, не найдено, не дал результат*,
		нет результатов, ничего не нашлось, не знайдено, няма намерени, لا توجد نتائج, لم يتم العثور, לא נמצאו, یافت نشد,
		कोई परिणाम नहीं, 見つかりません, 該当する商品がありません, 該当するデータはありません, 結果はありません, 結果がありません,
		一致する情報は, 没有找到, 未找到, 没有相关, 无结果, 暂无数据, 沒有找到, 找不到, 查無, 결과가 없습니다, ไม่พบ`)

	refusalPhrases = phrase.NewSet(`too short, too common, too many results, too many matches, too broad, too general, too long,
		at least _ characters, at least _ letters, minimum _ characters, must be at least, must contain, is required, required field,
		please enter, please specify, please provide, please select, please choose, at most _ days, must enter, must specify, is invalid, not valid, not a valid,
		invalid, syntax error, stop word*, zu kurz, zu viele treffer, mindestens _ zeichen, bitte geben, ungultig, ungultige,
		trop court*, au moins _ caracteres, veuillez saisir, demasiado cort*, al menos _ caracteres, muito curt*,
		pelo menos _ caracteres, obrigatorio, obligatorio, troppo cort*, almeno _ caratteri, te kort, слишком коротк*,
		не менее _ символ*, enter at least, enter a valid, specify at least, at least one _ required, at least one _ must, cannot exceed, must not exceed,
		may not exceed, can not exceed, cannot be _ than, must be _ than, must be between, must begin with, must start with, must be a,
		cannot be blank, cannot be empty, is too large, is too wide, no search criteria, no search term*, are not allowed,
		bitte wahlen sie, bitte fullen, darf hochstens, darf nicht, darf maximal, mindestens ein*, mindestens _ buchstaben, ist erforderlich,
		veuillez renseigner, veuillez indiquer, veuillez selectionner, au moins un*, ne peut _ depasser, ne doit pas, invalide, pas valide,
		no es valid*, no valida, no valido, debe introducir, debe indicar, debe seleccionar, debe tener, introduzca, al menos un*, no puede superar,
		invalida, invalido, nao e valid*, pelo menos um*, preencha, tem de comecar, deve comecar, deve ter, nao pode exceder,
		non valid*, non e valid*, indicare almeno, inserire almeno, inserisci almeno, compilare almeno, obbligatorio, non puo superare,
		ongeldig*, vul _ in, voer _ in, minimaal _ tekens, minstens _ tekens, is verplicht, mag niet, mag maximaal,
		ogiltig*, ange minst, minst _ tecken, maste anges, maste ange, fyll i, ugyldig*, mindst _ tegn, minst _ tegn, virheellinen,
		wypełnij, co najmniej _ znak*, co najmniej jed*, nie podano, nieprawidłow*, niepoprawn*, jest wymagan*, przekroczono,
		neplatn*, zadejte alespon, 文字以上, 入力してください, 请输入, 太短`)

	tooManyPhrases = phrase.NewSet(`too many results, too many matches, too many records, too many hits, too many _ found,
		too broad, too general, zu viele treffer, zu viele ergebnisse, trop de resultats, trop de reponses, demasiados resultados,
		troppi risultati, te veel resultaten, слишком много результатов, 多すぎ, 结果过多, 结果太多,
		too many entries, too many items, too many rows, too many _ match*, too many _ returned, too many to, more results than,
		more records than, exceeds _ maximum number of re*, exceeded _ maximum number of re*, results exceed*, records exceed*,
		zu viele datensatze, zu viele eintrage, zu viele _ gefunden, treffermenge _ zu groß, zu allgemein, trop d enregistrements,
		trop de documents, resultats _ trop eleve, trop large, demasiados registros, demasiadas coincidencias, demasiado amplia,
		demasiados registos, muitos resultados, muitos registros, troppi record, troppi documenti, troppi elementi, troppo generica,
		te veel treffers, teveel resultaten, te veel zoekresultaten, for manga traffar, for manga resultat, for mange resultater,
		for mange treff, liian monta tulosta, liikaa tuloksia, zbyt wiele wynikow, za duzo wynikow, zbyt duzo wynikow,
		zbyt wiele rekordow, prilis mnoho vysledku, prilis mnoho zaznamu, tul sok talalat, prea multe rezultate`)

	// Beside a list, these say that it was cut, though not where.
	cutPhrases = phrase.NewSet(`too many results, too many matches, too many records, results _ truncated, list _ truncated,
		not all results, not all records, not all matches, size limit exceeded, zu viele treffer, nicht alle treffer, nicht alle ergebnisse,
		trop de resultats, liste _ tronquee, demasiados resultados, troppi risultati, te veel resultaten, niet alle resultaten,
		for manga traffar, zbyt wiele wynikow`)

	// These open advice, which is there whatever the answer.
	advicePhrases = phrase.NewSet(`if, tip, tips, hint, in case, wenn, falls, sollten, tipp, si vous, si aucun*, si votre, si no, si su,
		si obtiene, se non, se la ricerca, se nao, caso, als u, als er, indien, om du, om inga, hvis, jesli, jezeli, pokud, если`)

	hastePhrases = phrase.NewSet(`too quickly, too fast, too rapidly, too frequently, too often, too many requests, too many searches,
		too many queries, slow down, rate limit*, between searches, zu schnell, zu viele anfragen, zu viele suchanfragen,
		trop rapidement, trop vite, trop de requetes, trop de recherches, demasiado rapido, demasiadas solicitudes, demasiadas peticiones,
		demasiadas consultas, demasiados pedidos, muitas requisicoes, muitas solicitacoes, troppo velocemente, troppe richieste,
		te snel, te veel verzoeken, te veel aanvragen, te veel zoekopdrachten, for snabbt, for manga forfragningar, for manga sokningar,
		for mange foresp*, zbyt szybko, zbyt wiele zapytan, zbyt wiele zadan, prilis mnoho pozadavku, слишком часто, слишком много запросов`)

	waitPhrases = phrase.NewSet(`please wait, wait a moment, wait a few, wait _ seconds, try again in, try again shortly, try again later,
		bitte warten, warten sie, spater _ erneut, spater noch einmal, veuillez patienter, reessayer plus tard, reessayer dans,
		por favor espere, espere un*, intentelo _ mas tarde, aguarde, novamente mais tarde, attendere, riprova* piu tardi,
		even geduld, probeer het _ opnieuw, vanligen vanta, forsok igen senare, prøv igen senere, prosze czekac, sprobuj ponownie, подождите`)

	// With these, "please wait" is said until a script has filled the page.
	loadingPhrases = phrase.NewSet(`loading, searching, processing, javascript, geladen, chargement, cargando, carregando, caricamento, laden, laddar`)

	closedPhrases = phrase.NewSet(`scheduled maintenance, planned maintenance, for maintenance, undergoing maintenance, maintenance mode,
		maintenance in progress, performing _ maintenance, currently unavailable, temporarily closed, temporarily offline, temporarily down,
		be back soon, be back shortly, server _ busy, system _ busy, system _ unavailable, wartungsarbeiten, wartungsmodus,
		vorubergehend nicht, derzeit nicht verfugbar, zurzeit nicht, en maintenance, maintenance en cours, temporairement indisponible,
		momentanement indisponible, en mantenimiento, tareas de mantenimiento, no disponible temporalmente, temporalmente no disponible,
		fuera de servicio, em manutencao, temporariamente indisponivel, in manutenzione, temporaneamente non disponibile,
		momentaneamente non disponibile, in onderhoud, wegens onderhoud, onderhoudswerkzaamheden, tijdelijk niet, planerat underhall,
		stangd _ underhall, underhall pagar, tillfalligt _ tillganglig, tillfalligt stangd, midlertidigt utilg*, midlertidig utilg*,
		huoltokatko, przerwa techniczna, prace serwisowe, prace konserwacyjne, chwilowo niedostepn*, tymczasowo niedostepn*,
		probiha udrzba, docasne nedostupn*, технические работы, временно недоступ*`)

	// Beside a count, and with no list, these say the same.
	narrowPhrases = phrase.NewSet(`narrow your, narrow down, narrow the, refine your, refine the, please refine, more specific, additional criteria,
		more criteria, restrict your, limit your search, schranken sie, grenzen sie, verfeinern sie, bitte _ einschranken, bitte _ eingrenzen,
		affiner votre, affinez, preciser votre, precisez, restreindre, acote, refine su, restrinja, refine a, restringere, restringi, affinare,
		raffinare, verfijn uw, verfijn je, beperk uw, begransa _ sokning*, forfina, precisera, zawez, doprecyzuj, upresnete, уточните`)

	failurePhrases = phrase.NewSet(`page not found, 404 not found, error 404, 404 error, page can t be found,
		url _ not found, php on line, stack trace, uncaught exception, sql syntax, page _ not exist, page _ not be found,
		internal server error, server error, internal error, database error, fatal error, unexpected error, an error _ occurred,
		something went wrong, service unavailable, temporarily unavailable, bad gateway, gateway timeout, bad request,
		down for maintenance, under maintenance, try again later, seite nicht gefunden, fehler _ aufgetreten, page introuvable,
		page non trouvee, erreur _ survenue, pagina no encontrada, pagina nao encontrada, ocorreu um erro, producido un error,
		pagina non trovata, pagina niet gevonden, страница не найдена, произошла ошибка, ページが見つかりません,
		エラーが発生, 页面不存在, 系统错误`)

	stalePhrases = phrase.NewSet(`csrf, xsrf, invalid _ token, token _ invalid, token _ expired, token mismatch, token _ missing,
		missing _ token, bad token, expired token, authenticity token, forgery, session _ expired, session _ timed out,
		session timeout, invalid session, page expired, page has expired, form _ expired, viewstate, sitzung _ abgelaufen,
		session _ expire*, sesion _ expirad*, sesion _ caducad*, sessao _ expir*, sessione _ scaduta, sessie _ verlopen,
		сессия истекла, セッションがタイムアウト, 会话已过期`)

	expiringPhrases = phrase.NewSet(`about to expire, about to time out, will expire, will time out, expiring soon, expires in,
		lauft _ ab, va expirer, va bientot expirer, expirera, a punto de expirar, a punto de caducar, expirara, caducara, prestes a expirar,
		sta per scadere, scadra, verloopt`)

	banPhrases = phrase.NewSet(`access denied, access _ blocked, been blocked, been banned, too many requests, rate limit*,
		unusual traffic, automated queries, automated requests, not a robot, are you a robot, you are human, you are a human,
		checking your browser, cookies to continue, verify you are, complete the captcha, solve the captcha,
		 security check, attention required, zugriff verweigert, acces refuse, acceso denegado,
		acesso negado, accesso negato, доступ запрещен, вы не робот, 访问被拒绝, 人机验证, アクセスが拒否`)

	loginPhrases = phrase.NewSet(`must _ logged in, must _ log in, must _ sign in, must _ signed in, need to _ log*, need to sign in,
		please log in, please login, please sign in, login required, log in to continue, sign in to continue, log in to view,
		authentication required, bitte _ anmelden, melden sie sich, anmeldung erforderlich, veuillez vous connecter,
		debe iniciar sesion, необходимо авторизоваться, ログインが必要, 请先登录`)

	resultHeadings = phrase.NewSet(`results, matches, suchergebnis, suchergebnisse, treffer, resultats, resultados, risultati,
		zoekresultaten, wyniki, результаты, 検索結果, 搜索结果, 검색결과`)

	loginTitles = phrase.NewSet(`login, log in, log on, logon, sign in, signin, sign on, anmelden, anmeldung, connexion, entrar,
		iniciar sesion, accedi, inloggen, logowanie, вход, авторизация, ログイン, 登录, 登入, 로그인`)
)
