// Everything around the thread: header, banners, the conversation list and the memory sheet.

import { byId, byTestId, element, fill } from './dom.js';
import { badge, button, icon, look, notice, pressing, text } from './parts.js';

export function drawHeader(view, panel) {
  const toggle = (name, label, ...content) => element('button', {
    class: 'quiet', 'data-testid': `toggle-${name}`, 'data-open': name, 'aria-label': label, title: label,
    'aria-controls': name, 'aria-expanded': String(panel === name),
  }, content);
  const unread = view.groups.flatMap(group => group.conversations).find(item => item.unread);
  const mark = look.logo ? element('img', { src: look.logo, alt: ' ' }) : icon(panel === 'picker' ? 'chevron-left' : 'list');
  fill(byId('header'),
    toggle('picker', look.labels.conversations, mark, text(view.title, 'title'), unread && element('b', { class: 'unread', 'data-tone': unread.tone })),
    element('div', { class: 'anchor' }, badge(view.anchor, 'pill', { 'data-testid': 'anchor' })),
    badge(view.connection, 'pill', { 'data-testid': 'connection', 'data-live': view.live && 'true', 'data-error': view.error }),
    view.conversation && toggle('details', look.labels.more, icon(panel === 'details' ? 'close' : 'more')));
}

export function drawBanners(banners) {
  fill(byId('banners'), banners.map(banner => badge(banner, 'banner')));
}

function conversation(item) {
  return element('button', { class: 'conversation', 'data-tone': item.tone, 'aria-current': item.current && 'true', ...pressing(item.join) },
    icon(item.closed ? 'lock' : 'anchor'), text(item.title, 'name'),
    item.unread && element('b', { class: 'unread', role: 'img', 'aria-label': look.labels.unread }),
    text(item.preview, 'preview'), text(item.attached, 'preview attached'));
}

export function drawPicker(view) {
  fill(byId('groups'), !view.conversation && notice(view.notice), view.groups.map(group => element('section', {},
    element('h3', {}, text(group.name), text(group.label, 'kind')),
    button(group.start, 'quiet start'), group.conversations.map(conversation))));
  fill(byTestId('agent-id'), view.groups.map(group => element('option', { value: group.agent }, group.name)));
}

function fact(shown) {
  return element('div', { class: 'fact', 'data-tone': shown.state.tone },
    element('div', { class: 'line' }, text(shown.key, 'name'), badge(shown.state, 'status')),
    text(shown.value, 'value'), text(shown.detail, 'small'),
    shown.controls.length > 0 && element('div', { class: 'controls' }, shown.controls.map(control => button(control, 'small'))));
}

export function drawDetails(view) {
  const heading = words => element('h3', {}, words);
  fill(byId('details'),
    heading(look.labels.memory),
    view.facts.length ? view.facts.map(fact) : element('p', { class: 'small' }, look.labels['no-memory']),
    view.continue_on.length > 0 && [
      heading(look.labels['continue-on']), element('div', { class: 'controls' }, view.continue_on.map(control => button(control)))],
    button(view.close, 'quiet closing'));
}

export function drawNotices(view, down) {
  fill(byId('notice'), view.conversation && notice(view.notice));
  fill(byId('down'), down && [notice(down.notice), button(down.relaunch, 'primary')]);
}
