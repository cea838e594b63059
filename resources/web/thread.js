// The rows of the thread.

import { addressOf } from './addresses.js';
import { drawParts, loadWhenSeen } from './content.js';
import { byId, element, fill, parse } from './dom.js';
import { noteNewText } from './scroll.js';
import { isAhead, link, view } from './state.js';
import { badge, button, icon, iconButton, look, text } from './widgets.js';

const KEPT_THREADS = 8;
const list = byId('rows'), standIn = byId('kept');
const rows = new Map();
const keptThreads = new Map(); // by address: what a conversation last showed, to show again until it has loaded

function makeRow(id) {
  const row = element('article', { 'data-id': id }, element('div', { class: 'parts' }), element('div', { class: 'bubble' }), element('footer', {}));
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
  if (!block.isChosen) block.open = !row.message.text && row.message.parts.length === 0; // while there is nothing else to read
  block.firstChild.onclick = () => (block.isChosen = true);
}

function patchRow(row, { set, append, keep, blocks }) {
  const message = Object.assign(row.message, set), footer = row.lastChild, bubble = footer.previousSibling;
  for (const [field, more] of Object.entries(append)) message[field] += more;
  if (blocks) {
    blocks.forEach((html, index) => fill(
      bubble.children[keep + index] ?? bubble.appendChild(element('div', { dir: 'auto' })), [...parse(html).childNodes]));
    while (bubble.children.length > keep + blocks.length) bubble.lastChild.remove();
  }
  if (message.reasoning || 'reasoning' in set) drawReasoning(row);
  if (Object.keys(set).length === 0) return;
  if (set.parts) {
    fill(bubble.previousSibling, drawParts(set.parts));
    loadWhenSeen(row);
  }
  row.className = [message.kind, message.mine && 'mine', message.stalled && 'stalled'].filter(Boolean).join(' ');
  fill(footer, text(message.meta), badge(message.status, 'status'),
    message.facts.map(fact => badge(fact.chip, 'pill', { 'data-open': 'details', 'data-testid': `chip:${fact.key}` })),
    message.controls.map(control => button(control, 'small')),
    message.kind === 'message' && !message.mine && message.text
      && iconButton('copy', look.labels.copy, { 'data-copy': 'true', 'data-testid': `copy:${row.dataset.id}` }));
}

function arrange(order) {
  const wanted = new Set(order);
  for (const [id, row] of rows) {
    if (wanted.has(id)) continue;
    rows.delete(id);
    row.remove();
  }
  let next = list.firstChild;
  for (const id of order) {
    if (!rows.has(id)) rows.set(id, makeRow(id));
    if (rows.get(id) === next) next = next.nextSibling;
    else list.insertBefore(rows.get(id), next);
  }
}

export function patchRows({ order, rows: changes = [] }) {
  const last = list.lastChild;
  if (order) arrange(order);
  for (const change of changes) patchRow(rows.get(change.id), change);
  if ((last?.isConnected && list.lastChild !== last) || changes.some(change => change.append.text)) noteNewText();
}

// Only a browser's view says when a thread is `loading`. In the lab's window, a surface shows just what it has.
export function keepRows() {
  if (view.loading !== false) return;
  keptThreads.delete(addressOf(view));
  keptThreads.set(addressOf(view), [...list.querySelectorAll('.message')].map(row => row.cloneNode(true)));
  if (keptThreads.size > KEPT_THREADS) keptThreads.delete(keptThreads.keys().next().value);
}

function unsentRow({ text: words, parts, status }) {
  return element('article', { class: 'outbox mine' },
    element('div', { class: 'parts' }, drawParts(parts)),
    element('div', { class: 'bubble plain', dir: 'auto' }, words),
    element('footer', {}, badge(status, 'status')));
}

export function drawThread(shown) {
  const isDeleted = () => shown.groups.length > 0 && !shown.search?.query && !shown.groups.some(({ agent, conversations }) =>
    conversations.some(({ conversation }) => addressOf({ agent, conversation }) === shown.place));
  const kept = (isAhead() || view.loading) && !isDeleted() ? (keptThreads.get(shown.place) ?? []) : [];
  if (standIn.firstChild !== (kept[0] ?? null)) standIn.replaceChildren(...kept);
  if (isAhead()) list.remove();
  else if (!list.isConnected) standIn.after(list);
  fill(byId('older'), shown.loading_older ? text(look.labels['loading-older'], 'small') : button(shown.older, 'small'));
  fill(byId('unsent'), link.unsent().filter(gesture => gesture.type === 'say').map(unsentRow));
  byId('caught-up').dataset.by = shown.caught_up_by;
  fill(byId('caught-up'), text(shown.caught_up));
}

export function forgetRows() {
  arrange([]);
}
