// The messages, and where they are scrolled to.

import { byId, element, fill, parse } from './dom.js';
import { badge, button, icon, look, text } from './parts.js';

const NEAR_END_PX = 24, NEAR_TOP_PX = 80;
const scroller = byId('thread'), list = byId('rows'), latest = byId('latest');
const rows = new Map();
let following = true, lastTop = 0, handScrolled = false;

function makeRow(id) {
  const row = element('article', { 'data-id': id }, element('div', { class: 'bubble' }), element('footer', {}));
  row.message = {};
  return row;
}

function drawReasoning(row) {
  let block = row.querySelector(':scope > details');
  if (!row.message.reasoning) return block?.remove();
  block ??= row.insertBefore(element('details', {},
    element('summary', { 'data-testid': `reasoning:${row.dataset.id}` }), element('div', { dir: 'auto' })), row.firstChild);
  fill(block.firstChild, icon('chevron-right'), text(look.labels.reasoning));
  fill(block.lastChild, row.message.reasoning);
}

function patchRow(row, { set, append, keep, blocks }) {
  const message = Object.assign(row.message, set), footer = row.lastChild, bubble = footer.previousSibling;
  for (const [field, more] of Object.entries(append)) message[field] += more;
  if (blocks) {
    message.blocks = [...(message.blocks ?? []).slice(0, keep), ...blocks];
    blocks.forEach((html, index) => fill(
      bubble.children[keep + index] ?? bubble.appendChild(element('div', { dir: 'auto' })), [...parse(html).childNodes]));
    while (bubble.children.length > keep + blocks.length) bubble.lastChild.remove();
  }
  if ('reasoning' in set || 'reasoning' in append) drawReasoning(row);
  if (Object.keys(set).length === 0) return;
  row.className = [message.kind, message.mine && 'mine', message.stalled && 'stalled'].filter(Boolean).join(' ');
  fill(footer, text(message.meta), badge(message.status, 'status'),
    message.facts.map(fact => badge(fact.chip, 'pill', { 'data-open': 'details', 'data-testid': `chip:${fact.key}` })),
    message.controls.map(control => button(control, 'small')),
    message.kind === 'message' && !message.mine && element(
      'button', { class: 'quiet copy', 'data-copy': 'true', 'data-testid': `copy:${row.dataset.id}`, 'aria-label': look.labels.copy, title: look.labels.copy }, icon('copy')));
}

function arrange(order) {
  const wanted = new Set(order);
  for (const [id, row] of rows) if (!wanted.has(id)) rows.delete(id), row.remove();
  let next = list.firstChild;
  for (const id of order) {
    if (!rows.has(id)) rows.set(id, makeRow(id));
    if (rows.get(id) === next) next = next.nextSibling;
    else list.insertBefore(rows.get(id), next);
  }
}

export function drawThread(view, { order, rows: changes = [], view: changed = {} }) {
  const inView = !following && order && [...list.children].find(row => row.offsetTop + row.offsetHeight > scroller.scrollTop);
  const [topBefore, lastBefore] = [inView?.offsetTop, list.lastChild];
  if (order) arrange(order);
  for (const change of changes) patchRow(rows.get(change.id), change);
  if ('older' in changed || 'loading_older' in changed) {
    fill(byId('older'), view.loading_older ? text(look.labels['loading-older'], 'small') : button(view.older, 'small'));
  }
  if ('caught_up' in changed || 'caught_up_by' in changed) {
    byId('caught-up').dataset.by = view.caught_up_by;
    fill(byId('caught-up'), text(view.caught_up));
  }
  if (inView?.isConnected) lastTop = scroller.scrollTop += inView.offsetTop - topBefore;
  if (following) latest.hidden = true;
  else if (list.lastChild !== lastBefore || changes.some(change => change.append.text)) {
    fill(latest, icon('arrow-down'), text(look.labels['new-messages']));
    latest.hidden = false;
  }
}

export function follow() {
  following = latest.hidden = true;
  scroller.scrollTop = scroller.scrollHeight;
  lastTop = scroller.scrollTop;
}

// Following ends only when the position moves up: a reply that grows faster than we scroll must not end it.
export function noteScroll() {
  const top = scroller.scrollTop, movedUp = top < lastTop;
  lastTop = top;
  if (scroller.scrollHeight - scroller.clientHeight - top < NEAR_END_PX) following = latest.hidden = true;
  else if (movedUp) following = false;
  return movedUp;
}

// Only a person's own scrolling asks for older messages: the page takes no action of its own accord.
function scrolled() {
  if (noteScroll() && handScrolled && scroller.scrollTop < NEAR_TOP_PX) byId('older').querySelector('button')?.click();
}

export function forgetRows() {
  arrange([]);
}

export function forgetScroll() {
  handScrolled = false;
  follow();
}

const sizes = new ResizeObserver(() => following && follow());
sizes.observe(scroller);
sizes.observe(byId('sheet'));
scroller.addEventListener('scroll', scrolled, { passive: true });
for (const type of ['wheel', 'touchmove', 'keydown', 'pointerdown']) {
  scroller.addEventListener(type, event => (handScrolled = !event.target.closest('button')), { passive: true });
}
latest.addEventListener('click', follow);
