// The words by which controls that search or page are known. A final * matches any ending.

// fold gives text in lower case, as words parted by spaces, without the accents of Latin letters.
const fold = text => text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().normalize('NFD').replace(/[\u0300-\u036f]/g, '')
  .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();

// phrases makes tests from a list that is parted by commas: whether a text has one of them, and
// whether it is nothing but such phrases and numbers. Scripts that do not part their words match anywhere.
function phrases(list) {
  let pattern;
  const compiled = () => pattern ??= new RegExp(list.split(',').map(phrase => phrase.trim()).sort((a, b) => b.length - a.length).map(phrase => {
    const words = fold(phrase) + (phrase.endsWith('*') ? '\\S*' : '');
    return /[\u0e00-\u0eff\u3040-\ud7ff]/.test(phrase) ? words : `(?<!\\S)${words}(?!\\S)`;
  }).join('|'), 'g');
  return {
    list,
    in: text => fold(text).search(compiled()) >= 0,
    fill: text => !/\p{L}/u.test(fold(text).replace(compiled(), '')),
  };
}

const SEARCH = phrases(`search*, find, look up, lookup, query, filter*, filtr*, such*, finden, recherch*, cherch*, trouver, busca*,
  búsque*, pesquis*, procur*, cerca, ricerca, trova, zoek*, sök*, søg*, søk, hae, haku, etsi, szukaj, wyszuk*, hled*, vyhled*,
  keres*, caut*, ara, arama, cari, tìm, поиск*, найти, искать, пошук*, шукати, знайти, търс*, αναζήτηση, بحث, جستجو, חיפוש, חפש,
  खोज*, ค้นหา, 搜索, 搜尋, 查询, 查詢, 查找, 检索, 検索, 검색`);
const GO = phrases('go, ok, los, apply, show, results, anzeigen, afficher, показать');
const KEYWORD = phrases('q, keyword*, term, terms, stichwort, suchbegriff, mot clé, palabra clave, 关键, キーワード');

// ACTS are what a control that changes something says, whatever else it says.
const ACTS = phrases(`save*, delete, remove, clear, reset, cancel, close, subscribe, alert*, notify, send, buy, add, cart, checkout,
  sign, log in, login, logout, register, share, export, download, advanced, voice, speichern, löschen, zurücksetzen, enregistrer,
  supprimer, effacer, guardar, eliminar, borrar, limpiar, salva, сохранить, удалить, очистить, 保存, 删除, 削除, 清除`);

const NEXT = phrases(`next, older, weiter, nächste*, ältere, suivant*, siguiente*, próxim*, seguinte, successiv*, avanti, volgende,
  nästa, neste, næste, seuraava, następn*, dalej, další, ďalšia, következő, următoarea, sonraki, berikutnya, selanjutnya, tiếp,
  επόμεν*, следующ*, далее, дальше, вперед, наступна, далі, التالي, التالية, הבא, अगला, 次へ, 次の, 次ページ, 下一页, 下一頁, 下页, 다음, ถัดไป`);
const MORE = phrases(`more, mehr, weitere, plus, davantage, más, mais, altri, altro, più, meer, fler, flere, mer, lisää, więcej, více,
  több, daha fazla, lebih banyak, thêm, περισσότερα, ещё, більше, ще, больше, المزيد, עוד, 更多, もっと, さらに, 더보기, 더 보기, เพิ่มเติม`);
// LOAD and RESULTS are all else that a paging control may say: so "read more" and "next step" are none.
const LOAD = phrases(`load*, show, view, see, get, laden, anzeigen, zeigen, charger, afficher, voir, cargar, mostrar, ver, carregar, carica,
  mostra, laad, toon, visa, vis, ladda, näytä, pokaż, załaduj, načíst, zobrazit, göster, yükle, muat, xem, показать, загрузить, показати,
  عرض, تحميل, 加载, 載入, 显示, 查看, 見る, 表示, 読み込む`);
const RESULTS = phrases(`page, result*, items, records, entries, products, hits, matches, rows, posts, seite, ergebnisse, treffer, página,
  risultati, sida, strona, wyników, sayfa, страница, результат*, ページ, 件, 结果, 페이지`);
// A control may name what it loads, as "show more recipes" does, unless that is one of these.
const LOADS_NAMED = phrases('load, show, view, see, laden, anzeigen, charger, afficher, cargar, mostrar, carregar, показать');
const NOT_RECORDS = phrases(`filter*, filtr*, option*, setting*, detail*, info*, text, description*, comment*, komment*, coment*, replies,
  review*, photo*, foto*, image*, categor*, kategor*, tags, language*, link*, about, like, from, action*, tool*, field*, ads`);
const PAGING = phrases([NEXT.list, MORE.list, LOAD.list, RESULTS.list, 'go, to, the, of, remaining, left, de, di, zur, la, btn, button'].join());
