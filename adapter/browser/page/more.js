// Finds the way to further results: a control that says so and nothing else, or else scrolling.

const ARROW = /^[›»>→❯⟩▶▸]$/;
const PAGER = /pagin|pager|paging|load.?more/i;
const NOT_RESULTS = /carousel|slider|slick|swiper|gallery|calendar|datepicker|wizard|facet|filter|dropdown|menu/i;
const MAX_PAGING_LABEL = 64;
const MAX_STEPS_IN_VAIN = 2;

const sourceNames = element => attributesOf(element, 'id', 'class', 'role', 'aria-label', 'aria-roledescription');

// pagingScore is above zero for a control that leads to further results, and highest for the plainest.
function pagingScore(control) {
  if (control.textContent.trim().length > 4 * MAX_PAGING_LABEL) return 0;
  const label = labelOf(control);
  const holders = ancestry(control).slice(0, 4).filter(holder => !is(holder, 'body, html'));
  const inPager = holders.some(holder => PAGER.test(sourceNames(holder)));
  const worded = /\p{L}/u.test(label);
  const says = worded
    ? label.length <= MAX_PAGING_LABEL && (NEXT.in(label) || MORE.in(label)) && PAGING.fill(label) || loadsNamed(control, label)
    : !/\d/.test(label) && (is(control, '[rel~=next]') || inPager && (ARROW.test(label) || NEXT.in(hintsOf(control))));
  if (!says || isDisabled(control) || is(control, '[aria-haspopup], [aria-expanded], [download]')) return 0;
  if (!inPager && (holders.some(holder => NOT_RESULTS.test(sourceNames(holder))) || isInRecord(control, label))) return 0;
  if (submits(control) && control.form && [...control.form.elements].some(isForeign)) return 0;
  if (worded && !inPager && MORE.fill(label) && (!mayPress(control) || control.closest('nav, header'))) return 0; // a bare "more"
  return 1 + inPager + RESULTS.in(label) + (LOAD.in(label) && MORE.in(label)) + (label !== '»') / 2;
}

// loadsNamed tells a label such as "show 12 more recipes", with one word that we do not know.
function loadsNamed(control, label) {
  const words = fold(label).split(' ');
  return words.length <= 6 && LOADS_NAMED.in(label) && MORE.in(label) && !ACTS.in(label) && !NOT_RECORDS.in(label) && mayPress(control) &&
    words.filter(word => !PAGING.fill(word)).length === 1;
}

// followingNumber is the control for the page after the current one, in a pager that has only numbers.
function followingNumber(shown) {
  const numberOf = element => /^\d{1,5}$/.test(element.textContent.trim()) ? Number(element.textContent) : NaN;
  const isCurrent = element => !is(element, PRESSABLE) && !element.closest(PRESSABLE) && !element.querySelector(PRESSABLE) ||
    is(element, '[aria-current]:not([aria-current=false]), :disabled') || /active|current|selected/i.test(element.getAttribute('class'));
  const pagers = [...shown].filter(element => element.childElementCount > 0 && !is(element, 'body, html') && PAGER.test(sourceNames(element)));
  for (const pager of pagers.reverse()) {
    if (ancestry(pager).slice(0, 3).some(holder => !is(holder, 'body, html') && NOT_RESULTS.test(sourceNames(holder)))) continue;
    const numbered = [...pager.querySelectorAll('*')].filter(element => shown.has(element) && !is(element, 'select, option') && numberOf(element) > 0);
    const current = new Set(numbered.filter(isCurrent).map(numberOf));
    const next = current.size === 1 && numbered.find(element => is(element, PRESSABLE) && current.has(numberOf(element) - 1));
    if (next && !(submits(next) && next.form && [...next.form.elements].some(isForeign))) return next;
  }
  return null;
}

// isInRecord tells a control that stands with other text in one of a run of like elements.
function isInRecord(control, label) {
  const alike = (a, b) => a?.localName === b.localName && a.className === b.className;
  return ancestry(control).slice(1, 5).some(holder =>
    (is(holder, 'li, tr, article') || holder.className) &&
    (alike(holder.previousElementSibling, holder) || alike(holder.nextElementSibling, holder)) &&
    holder.textContent.trim().length > label.length &&
    (is(holder, 'li, tr, article') || [holder.previousElementSibling, holder.nextElementSibling].some(next => next?.textContent.includes(label))));
}

// pagingControl is the best one or, of equals, the last.
function pagingControl(shown) {
  let best = null;
  let bestScore = 0;
  for (const element of shown) {
    const score = is(element, PRESSABLE) ? pagingScore(element) : 0;
    if (score > 0 && score >= bestScore) [best, bestScore] = [element, score];
  }
  return best ?? followingNumber(shown);
}

// scrollers are the page and its panes that have not been scrolled to their end.
function scrollers(shown) {
  const hasRoom = element => element.scrollHeight - element.clientHeight - element.scrollTop > 1;
  return [...shown].filter(element => hasRoom(element) && !is(element, 'select, textarea') &&
    (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY)));
}

function turnPage(shown) {
  const control = pagingControl(shown);
  if (control) {
    rewind();
    click(control);
  } else {
    for (const element of scrollers(shown)) element.scrollTo({top: element.scrollHeight, behavior: 'instant'});
  }
}

// more goes through a virtual list before it turns the page. It reports whether scrollOn is to follow.
api.more = () => {
  const shown = shownElements();
  expectChange();
  if (beginSweep(scrollers(shown))) return true;
  turnPage(shown);
  return false;
};

// scrollOn takes the next step, and reports whether another may follow. A list that shows no new
// row is not virtual, so the page is turned after all.
api.scrollOn = () => {
  if (!sweep) return false; // the page has gone to another
  expectChange();
  noteRows();
  if (sweep.rows.size > sweep.atFirst) return sweepOn();
  if (++sweep.stepsInVain < MAX_STEPS_IN_VAIN && sweepOn()) return true;
  turnPage(shownElements());
  return false;
};
