// Scrolls a virtual list, which keeps in the document only the rows that are in sight or near it. It
// is scrolled by no more than those rows at a time, and the next view has all the rows that went by.

let sweep = null; // {pane, list, rows, atFirst, stepsInVain}, where rows has the HTML of each row that was seen, by its key
const swept = new Set(); // the panes that we have scrolled

const rowKey = row => `${wordsOf(row)} ${[row, ...row.querySelectorAll('a')].map(link => link.getAttribute('href') ?? '').join(' ')}`;

// rowsIn gives the children of an element that have text, from the top down.
const rowsIn = list => childrenOf(list).filter(row => row instanceof Element && (row.shadowRoot || row.textContent.trim()))
  .map(row => ({row, box: row.getBoundingClientRect()})).filter(({box}) => box.height > 0).sort((a, b) => a.box.top - b.box.top);

// listIn is the element in a pane that has the most rows one below another, or null.
function listIn(pane) {
  let [best, most] = [null, 2];
  for (const element of [pane, ...descendantsOf(pane)]) {
    const lines = childrenOf(element).length > most ? new Set(rowsIn(element).map(({box}) => box.top)).size : 0;
    if (lines > most) [best, most] = [element, lines];
  }
  return best;
}

// seemsVirtual tells a pane that keeps room for rows which it does not have.
function seemsVirtual(pane) {
  const list = !is(pane, '[role=listbox], [role=menu]') && listIn(pane);
  if (!list) return false;
  const rows = rowsIn(list);
  const room = pane === document.scrollingElement ? list.getBoundingClientRect().height : pane.scrollHeight;
  return room - (rows.at(-1).box.bottom - rows[0].box.top) > rows[0].box.height * 2;
}

// noteRows keeps the rows that the swept pane has now.
function noteRows() {
  sweep.list = listIn(sweep.pane) ?? sweep.list;
  const writer = new Writer(shownElements());
  for (const {row} of rowsIn(sweep.list)) sweep.rows.set(rowKey(row), writer.fragment(row));
}

// beginSweep reports whether one of the panes seems virtual. Of several it takes the largest, and the page itself last.
function beginSweep(panes) {
  const area = pane => pane === document.scrollingElement ? 0 : pane.clientWidth * pane.clientHeight;
  const pane = panes.toSorted((a, b) => area(b) - area(a)).find(seemsVirtual);
  if (!pane) return false;
  sweep = {pane, rows: new Map(), stepsInVain: 0};
  swept.add(pane);
  noteRows();
  sweep.atFirst = sweep.rows.size;
  return sweepOn();
}

// sweepOn brings the last row before any gap to the top of the pane. It reports whether the pane moved.
function sweepOn() {
  const {pane} = sweep;
  const rows = rowsIn(sweep.list);
  const top = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
  const last = rows.find(({box}, i) => box.bottom > top && !(rows[i + 1]?.box.top < box.bottom + box.height));
  const from = pane.scrollTop;
  pane.scrollTo({top: from + Math.max(last ? last.box.top - top : 0, pane.clientHeight / 2), behavior: 'instant'});
  return pane.scrollTop > from;
}

// rowsGoneFrom gives the HTML of the rows that an element has dropped during the sweep.
function rowsGoneFrom(element) {
  if (element !== sweep?.list) return [];
  const present = new Set(rowsIn(element).map(({row}) => rowKey(row)));
  return [...sweep.rows].filter(([key]) => !present.has(key)).map(([, html]) => html);
}

// rewind is due before other rows are asked for, since a page may leave its list scrolled past the first of them.
function rewind() {
  for (const pane of swept) pane.scrollTo({top: 0, behavior: 'instant'});
  swept.clear();
  sweep = null;
}
