// The link in a browser: a WebSocket to the gateway. Gestures are numbered and kept until they are confirmed,
// through reloads too, so each takes effect once however often it is sent.

import { element, wellFormed } from './dom.js';
import { draw, drawLink, warn } from './page.js';
import { badge, look } from './parts.js';

const BEAT_MS = 2000, SILENCE_MS = 7000, BACKOFF_MIN_MS = 250, BACKOFF_MAX_MS = 4000;
const GESTURE_BYTES = 1000000, REPLACED = 4001, STORE = 'anchorlab';
const token = new URLSearchParams(location.search).get('token');
const newTab = () => ({
  key: Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => byte.toString(16).padStart(2, '0')).join(''),
  reported: 0, waiting: [], address: '/',
});
let tab, socket, online = false, failures = 0, heardAt = 0, retry, refusal = '', oversized = false;

const save = () => sessionStorage.setItem(STORE, JSON.stringify(tab));
const transmit = message => socket.send(JSON.stringify(message, wellFormed));

// False if it was too large to send, and is still the page's to keep.
function report(gesture) {
  if (gesture.control === 'relaunch') return online && transmit({ type: 'relaunch' });
  oversized = new Blob([JSON.stringify(gesture)]).size > GESTURE_BYTES;
  if (oversized) return warn(look.offline.oversized), false;
  // A draft replaces the one before it, and sending spends it.
  if (tab.waiting.at(-1)?.type === 'type' && ['type', 'say'].includes(gesture.type)) tab.waiting.pop();
  tab.waiting.push({ ...gesture, number: ++tab.reported });
  if (online) transmit(tab.waiting.at(-1));
  else drawLink();
  save();
}

function receive({ data }) {
  heardAt = Date.now();
  const message = JSON.parse(data);
  if (message.type === 'pong') return;
  if (message.type === 'error') return (refusal = message.refusal.message), drawLink();
  if (message.confirmed !== undefined) {
    tab.waiting = tab.waiting.filter(gesture => gesture.number > message.confirmed);
    save();
  }
  if (!online) {
    [online, failures, refusal] = [true, 0, ''];
    tab.waiting.forEach(transmit);
  }
  draw(message);
}

function lose(code) {
  socket.onmessage = socket.onclose = null;
  socket.close();
  online = false;
  // A duplicated tab copies our storage and takes our place, so this one becomes a new surface.
  if (code === REPLACED) (tab = newTab()), followAddress();
  retry = setTimeout(connect, Math.min(BACKOFF_MIN_MS * 2 ** failures++, BACKOFF_MAX_MS));
  drawLink();
}

function connect() {
  clearTimeout(retry);
  retry = null;
  heardAt = Date.now();
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/v1/page?${new URLSearchParams({ token, key: tab.key })}`);
  socket.onmessage = receive;
  socket.onclose = event => lose(event.code);
}

function beat() {
  if (retry) return;
  if (Date.now() - heardAt > SILENCE_MS) lose();
  else if (online) transmit({ type: 'ping' });
}

// A reload keeps the surface where it was. An address that the person opened moves it.
function followAddress() {
  const [, agent, conversation] = location.pathname.match(/^\/c\/([^/]+)\/([^/]+)$/) ?? [];
  if (agent && location.pathname !== tab.address) {
    report({ type: 'visit', agent: decodeURIComponent(agent), conversation: decodeURIComponent(conversation) });
  }
  save();
}

export const link = {
  open() {
    tab = JSON.parse(sessionStorage.getItem(STORE)) ?? newTab();
    const typed = tab.waiting.findLast(gesture => gesture.type !== 'press');
    if (typed?.type === 'type') document.querySelector('textarea').value = typed.text;
    followAddress();
    connect();
    setInterval(beat, BEAT_MS);
    // A phone that wakes should not wait out a timer.
    const wake = () => document.hidden || (retry ? connect() : beat());
    document.addEventListener('visibilitychange', wake);
    window.addEventListener('online', wake);
  },
  report,
  settled: () => tab.waiting.length === 0 && !oversized,
  trouble() {
    const banners = [refusal ? { ...look.offline.banner, text: refusal } : look.offline.banner];
    return online ? {} : { live: false, connection: look.offline.connection, banners };
  },
  unsent: () => (online ? [] : tab.waiting.filter(gesture => gesture.type === 'say')).map(({ text }) =>
    element('article', { class: 'outbox mine' },
      element('div', { class: 'bubble plain', dir: 'auto' }, text), element('footer', {}, badge(look.offline.waiting, 'status')))),
  showAddress(path) {
    tab.address = path;
    save();
    history.replaceState(null, '', path + location.search);
  },
  visit: url => window.open(url, '_blank', 'noopener,noreferrer'),
};
