// Tells when a page is still: no short timer is pending, no answer is being read, and the document
// has not changed for a moment. Clocks, animations and polls never stop, so a timer or a node that
// keeps going without making the document grow is no longer waited for.

const STILL_MS = 100;
const SHORT_TIMER_MS = 1500; // the longest that is waited for
const IDLE_TIMER_MS = 1000; // how long a callback may keep coming round with nothing to show
const IDLE_CHANGES = 4; // how often a node may change with nothing to show
const FRAME_MS = 16;

const nativeTimeout = window.setTimeout.bind(window);
const nativeFrame = window.requestAnimationFrame.bind(window);
const now = performance.now.bind(performance);

const timers = new Map(); // the source of each short timer's callback, by the timer's id
const frames = new Map(); // the same for animation frames
const idleTime = new Map(); // by source, since a loop makes a new closure each time round
let idleChanges = new WeakMap(); // by node or worker
let lastSource; // of the callback that ran last
const builders = new Set(); // the sources that have added elements since those were counted
let lastChange = now();
let mostElements = 0;
let bodiesBeingRead = 0;

function watchTimers(set, clears, pending, repeats) {
  const nativeSet = window[set];
  window[set] = function (callback, delay, ...args) {
    if (typeof callback !== 'function' || delay > SHORT_TIMER_MS) return nativeSet.call(window, callback, delay, ...args);
    const source = `${delay} ${Function.prototype.toString.call(callback)}`;
    const id = nativeSet.call(window, function (...given) {
      if (!repeats) pending.delete(id);
      if (isAwaited(source)) lastChange = now();
      lastSource = source;
      idleTime.set(source, (idleTime.get(source) ?? 0) + Math.max(Number(delay) || 0, FRAME_MS));
      return callback.apply(this, given);
    }, delay, ...args);
    pending.set(id, source);
    return id;
  };
  for (const clear of clears) {
    const nativeClear = window[clear];
    window[clear] = id => {
      pending.delete(id);
      nativeClear.call(window, id);
    };
  }
}
watchTimers('setTimeout', ['clearTimeout', 'clearInterval'], timers, false);
watchTimers('setInterval', [], timers, true);
watchTimers('requestAnimationFrame', ['cancelAnimationFrame'], frames, false);

const pendingSources = () => [...timers.values(), ...frames.values()];
const isAwaited = source => (idleTime.get(source) ?? 0) < IDLE_TIMER_MS;

for (const method of ['json', 'text', 'arrayBuffer', 'blob']) {
  const read = Response.prototype[method];
  Response.prototype[method] = function () {
    bodiesBeingRead++;
    return read.call(this).finally(() => {
      bodiesBeingRead--;
      lastChange = now();
    });
  };
}

function noteChange(subject) {
  const count = (idleChanges.get(subject) ?? 0) + 1;
  idleChanges.set(subject, count);
  if (count <= IDLE_CHANGES) lastChange = now();
}

const roots = [document];
const changes = new MutationObserver(records => {
  if (records.some(record => [...record.addedNodes].some(node => node instanceof Element))) builders.add(lastSource);
  new Set(records.map(record => record.target)).forEach(noteChange);
});
const EVERY_CHANGE = {subtree: true, childList: true, characterData: true, attributes: true};
changes.observe(document, EVERY_CHANGE);

const nativeAttachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = nativeAttachShadow.call(this, options);
  roots.push(root);
  changes.observe(root, EVERY_CHANGE);
  return root;
};

// noteGrowth takes it for progress if the document has more elements than ever.
function noteGrowth() {
  const elements = roots.reduce((sum, root) => sum + root.querySelectorAll('*').length, 0);
  if (elements > mostElements && builders.size > 0) {
    for (const source of builders) idleTime.delete(source);
    lastChange = now();
  }
  mostElements = Math.max(mostElements, elements);
  builders.clear();
}

// A message to a worker starts work that Go waits for.
const nativePost = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (...args) {
  noteChange(this);
  return nativePost.apply(this, args);
};

// expectChange is called before we act. Only the timers that are already going round stay ignored.
function expectChange() {
  const going = new Set(pendingSources());
  for (const source of idleTime.keys()) if (!going.has(source)) idleTime.delete(source);
  idleChanges = new WeakMap();
  mostElements = 0;
  lastChange = now();
}

// isStill watches the page for a moment. It waits for a frame, in which scrolling takes effect.
api.isStill = async () => {
  noteGrowth();
  const began = now();
  await new Promise(resolve => {
    nativeFrame(resolve);
    nativeTimeout(resolve, SHORT_TIMER_MS);
  });
  await new Promise(resolve => nativeTimeout(resolve, STILL_MS));
  noteGrowth();
  return lastChange <= began && document.readyState === 'complete' && bodiesBeingRead === 0 && !pendingSources().some(isAwaited);
};
