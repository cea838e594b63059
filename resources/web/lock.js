// The lock screen and its notifications.

import { conversationAddress } from './addresses.js';
import { answers } from './content.js';
import { all, byId, element, fill } from './dom.js';
import { button, pressing, text } from './widgets.js';

// An answer names its own conversation, so that it finds its question even if the screen is unlocked by the time it arrives.
function notification({ id, agent, portrait, sender, title, when, text: words, controls, open }) {
  return element('div', { class: 'notification' },
    element('button', { class: 'summary', ...pressing(open) },
      element('b', { class: 'portrait', 'data-initial': !portrait.picture && portrait.initial }),
      text(sender, 'name'), text(title, 'title'), text(when, 'when'),
      element('span', { class: 'text', dir: 'auto', 'data-question': controls.length > 0 && 'open' }, words)),
    controls.length > 0 && element('div', { 'data-at': conversationAddress(agent, id.slice(agent.length + 1)) }, answers(controls)));
}

export function drawLock(lock) {
  const screen = byId('lock');
  screen.hidden = !lock;
  fill(screen, lock && [
    text(lock.date, 'date'), text(lock.time, 'time'),
    element('div', { class: 'notifications' }, lock.notifications.length ? lock.notifications.map(notification) : text(lock.empty, 'none')),
    button(lock.unlock, 'unlock'),
  ]);
  // The page's policy allows no style attribute, so colours that come with the view are set here.
  all('.portrait', screen).forEach(({ style }, index) => {
    const { colour, ink, picture } = lock.notifications[index].portrait;
    Object.assign(style, { color: ink, background: picture ? `url(${picture}) center / cover` : colour });
  });
}
