// What surrounds the thread: the header, banners, notices, and the sheet of memory and settings.

import { byId, element, fill } from './dom.js';
import { badge, button, icon, look, notice, text } from './widgets.js';

export function drawHeader(view, panel) {
  const toggle = (name, label, ...content) => element('button', {
    class: 'quiet', 'data-testid': `toggle-${name}`, 'data-open': name, 'aria-label': label, title: label,
    'aria-controls': name, 'aria-expanded': String(panel === name),
  }, content);
  const unread = view.conversation && view.groups.flatMap(group => group.conversations).find(item => item.unread);
  fill(byId('header'),
    toggle('picker', look.labels.conversations,
      view.conversation && icon(panel === 'picker' ? 'close' : 'chevron-left'),
      look.logo && element('img', { src: look.logo, alt: ' ' }),
      text(view.title, 'title'),
      unread && element('b', { class: 'unread', 'data-tone': unread.tone })),
    element('div', { class: 'anchor' }, badge(view.anchor, 'pill', { 'data-testid': 'anchor' })),
    badge(view.connection, 'pill', {
      'data-testid': 'connection', 'data-live': view.live && 'true', 'data-error': view.error,
      hidden: look.audience && view.live && !view.inert, // a product mentions its connection only when something is wrong with it
    }),
    view.conversation && toggle('details', look.labels.more, icon(panel === 'details' ? 'close' : 'more')));
}

export function drawBanners(banners) {
  fill(byId('banners'), banners.map(banner => badge(banner, 'banner')));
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
    view.manage.length > 0 && element('div', { class: 'menu' }, view.manage.map(control => button(control, 'quiet'))));
}

export function drawNotices({ notice: shown, down }) {
  fill(byId('notice'), notice(shown));
  fill(byId('down'), down && [notice(down.notice), button(down.relaunch, 'primary')]);
}
