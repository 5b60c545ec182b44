// The flame graph's zoom and search. The script is the same for every graph, and takes the names
// from the document as text. All of its state is in the address: #zoom=START,DEPTH&search=PATTERN
'use strict';

const byId = id => document.getElementById(id);
const picture = document.documentElement;
const searchBox = byId('search');
const settings = byId('frames').dataset;
const margin = +settings.margin;
const height = picture.viewBox.baseVal.height;

// A frame covers the ticks from start to end. The frames come in preorder, the root first.
const frames = Array.from(byId('frames').children, group => ({
  group,
  box: group.querySelector('rect'),
  label: group.querySelector('text'),
  name: group.dataset.name,
  start: +group.dataset.start,
  end: +group.dataset.start + +group.dataset.ticks,
  depth: +group.dataset.depth,
}));
const root = frames[0];
let view = root;

function fitName(name, pixels) {
  const room = Math.floor((pixels - 4) / settings.character);
  if (room < 3) return '';
  return name.length > room ? name.slice(0, room - 1) + '\u2026' : name;
}

function layOut() {
  const width = picture.getBoundingClientRect().width;
  const scale = (width - 2 * margin) / (view.end - view.start || 1);
  for (const frame of frames) {
    const start = Math.max(frame.start, view.start);
    const pixels = (Math.min(frame.end, view.end) - start) * scale;
    const x = margin + (start - view.start) * scale;
    frame.group.style.display = pixels > 0 ? '' : 'none';
    if (pixels <= 0) continue;
    frame.group.classList.toggle('ancestor', frame.depth < view.depth);
    frame.box.setAttribute('x', x);
    frame.box.setAttribute('width', pixels);
    frame.label.setAttribute('x', x + 3);
    frame.label.textContent = fitName(frame.name, pixels);
  }
  placeControls();
}

// The controls stay at the bottom of the window, however tall the graph is.
function placeControls() {
  const hidden = Math.max(0, height - window.scrollY - window.innerHeight);
  byId('controls').setAttribute('transform', `translate(0 ${-hidden})`);
}

// The ticks of the matching frames within one frame. A match above another counts once.
function matchedTicks(matches, within) {
  let ticks = 0;
  let counted = within.start;
  for (const frame of matches) {
    const end = Math.min(frame.end, within.end);
    ticks += Math.max(0, end - Math.max(frame.start, counted));
    counted = Math.max(counted, end);
  }
  return ticks;
}

function describeMatches(matches) {
  const percent = (ticks, all) => (100 * ticks / (all || 1)).toFixed(2) + '%';
  const bound = settings.dropped ? 'at least ' : '';
  const ofAll = percent(matchedTicks(matches, root), +settings.total);
  if (view === root) return `${bound}${ofAll} matched`;
  const ofView = percent(matchedTicks(matches, view), view.end - view.start);
  return `${bound}${ofView} of the view matched, ${ofAll} of all`;
}

function search(text) {
  const hasCapital = /[A-Z]/.test(text.replace(/\\./g, ''));
  let pattern = null;
  let result = '';
  try {
    if (text) pattern = new RegExp(text, hasCapital ? '' : 'i');
  } catch (error) {
    result = 'not a valid regular expression';
  }
  searchBox.setAttribute('aria-invalid', result !== '');
  const matches = new Set(frames.filter(frame => frame !== root && pattern?.test(frame.name)));
  for (const frame of frames) {
    frame.group.classList.toggle('found', matches.has(frame));
    frame.group.classList.toggle('dimmed', pattern !== null && !matches.has(frame));
  }
  byId('matched').textContent = pattern ? describeMatches(matches) : result;
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  view = frames.find(frame => `${frame.start},${frame.depth}` === state.get('zoom')) || root;
  searchBox.value = state.get('search') || '';
  layOut();
  search(searchBox.value);
}

function addressOf(frame) {
  const state = new URLSearchParams();
  if (frame !== root) state.set('zoom', `${frame.start},${frame.depth}`);
  if (searchBox.value) state.set('search', searchBox.value);
  return '#' + state;
}

// A zoom is a step in the history, and a typed letter is not.
function zoom(frame) {
  if (frame === view) return;
  history.pushState(null, '', addressOf(frame));
  readAddress();
}

function searchAsTyped() {
  search(searchBox.value);
  history.replaceState(null, '', addressOf(view));
}

function handleKey(event) {
  if (event.key === 'f' && (event.ctrlKey || event.metaKey)) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === 'Escape' && searchBox.value) {
    searchBox.value = '';
    searchAsTyped();
  } else if (event.key === 'Escape') {
    zoom(root);
  } else {
    return;
  }
  event.preventDefault();
}

const hint = byId('status').textContent;
for (const frame of frames) {
  const tooltip = frame.group.querySelector('title').textContent;
  frame.group.addEventListener('click', () => zoom(frame));
  frame.group.addEventListener('mouseenter', () => byId('status').textContent = tooltip);
  frame.group.addEventListener('mouseleave', () => byId('status').textContent = hint);
}
searchBox.addEventListener('input', searchAsTyped);
document.addEventListener('keydown', handleKey);
window.addEventListener('hashchange', readAddress);
window.addEventListener('resize', layOut);
window.addEventListener('scroll', placeControls);

// Without the script the picture is scaled to the window. With it, the text keeps its size.
picture.removeAttribute('viewBox');
picture.setAttribute('height', height);
byId('controls').removeAttribute('display');
readAddress();
