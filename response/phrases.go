package response

import "github.com/hiddenweb-go/hiddenweb/internal/text/phrase"

// What sites say, by meaning. Case and accents do not matter; see [phrase.NewSet] for "_" and "*".
var (
	emptyPhrases = phrase.NewSet(`no result*, no search result*, no match*, no hits, no record*, no rows, no documents, no entries,
		no _ found, no _ match, no _ matched, no _ matches, no _ matching, no data available, nothing found, nothing _ found,
		nothing match*, zero results, not match any, t match any, not find any*, t find any*, not return any, t return any,
		not yield any, not produce any, returned no, yielded no, produced no, found no, found nothing, unable to find any,
		could not find, couldn t find,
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
		please enter, please specify, please provide, please select, must enter, must specify, is invalid, not valid, not a valid,
		invalid, syntax error, stop word*, zu kurz, zu viele treffer, mindestens _ zeichen, bitte geben, ungultig, ungultige,
		trop court*, au moins _ caracteres, veuillez saisir, demasiado cort*, al menos _ caracteres, muito curt*,
		pelo menos _ caracteres, obrigatorio, obligatorio, troppo cort*, almeno _ caratteri, te kort, слишком коротк*,
		не менее _ символ*, 文字以上, 入力してください, 请输入, 太短`)

	tooManyPhrases = phrase.NewSet(`too many results, too many matches, too many records, too many hits, too many _ found,
		too broad, too general, zu viele treffer, zu viele ergebnisse, trop de resultats, trop de reponses, demasiados resultados,
		troppi risultati, te veel resultaten, слишком много результатов, 多すぎ, 结果过多, 结果太多`)

	// Beside a count, and with no list, these say the same.
	narrowPhrases = phrase.NewSet(`narrow your, narrow down, narrow the, refine your, more specific`)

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
