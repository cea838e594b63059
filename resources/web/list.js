// The list of conversations, with its search and the way to open one by id.

import { conversationAddress } from './addresses.js';
import { byId, byTestId, element, fill } from './dom.js';
import { link } from './state.js';
import { icon, look, notice, text } from './widgets.js';

const search = byTestId('search');
let composing = false;

function conversation(item, agent, place, found) {
  const address = conversationAddress(agent, item.conversation);
  const attributes = { type: 'button', class: 'conversation', 'data-tone': item.tone, 'data-testid': item.join.id, 'data-go': address };
  return element('button', { ...attributes, 'aria-current': address === place && 'true' },
    element('div', { class: 'emblem' }, icon(item.closed ? 'lock' : item.asking ? 'flag' : 'chat')),
    element('div', { class: 'words' },
      text(item.title, 'name'), text(item.preview, found ? 'preview hit' : 'preview'), text(item.note, 'note') || text(item.attached, 'attached')),
    item.unread && element('b', { class: 'unread', role: 'img', 'aria-label': look.labels.unread }));
}

function section({ agent, name, label, start, conversations }, place, found) {
  return element('section', {},
    element('h3', {}, text([name, label].filter(Boolean).join(' · '))),
    element('button', { type: 'button', class: 'start', 'data-testid': start.id, 'data-start': agent },
      element('div', { class: 'emblem' }, icon(start.icon)), text(start.label)),
    conversations.map(item => conversation(item, agent, place, found)));
}

export function drawList({ groups, conversation: current, notice: shown, search: searched, place }) {
  const found = searched?.query;
  fill(byId('groups'), !current && !searched && notice(shown), text(searched?.note, 'small found'), groups.map(group => section(group, place, found)));
  fill(byTestId('agent-id'), groups.map(group => element('option', { value: group.agent }, group.name)));
  byId('search').hidden = !searched;
}

export function drawSearch({ search: found }) {
  const query = link.waiting().findLast(gesture => gesture.type === 'search')?.text ?? found?.query ?? '';
  if (!composing && search.value.trim() !== query.trim()) search.value = query;
}

export function resetList() {
  byId('by-id').reset();
  [search.value, byId('more-ways').open, byId('listing').scrollTop] = ['', false, 0];
}

// `choose` is given a function that moves the page to a conversation.
export function startList(choose) {
  search.addEventListener('input', () => link.report({ type: 'search', at: link.place(), text: search.value }));
  search.addEventListener('compositionstart', () => (composing = true));
  search.addEventListener('compositionend', () => (composing = false));
  byId('more-ways').addEventListener('toggle', ({ target }) => target.open && target.scrollIntoView({ block: 'nearest' }));
  byId('by-id').addEventListener('submit', event => {
    event.preventDefault();
    const id = byTestId('conversation-id'), at = conversationAddress(byTestId('agent-id').value, id.value);
    choose(() => (event.submitter.name === 'start' ? link.report({ type: 'start', at }) : link.go(at)));
    [id.value, byId('more-ways').open] = ['', false];
  });
}
