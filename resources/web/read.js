// What the page shows, read from its elements for a scenario's checks.

import { byId, byTestId } from './dom.js';

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isShown = node => node.checkVisibility({ visibilityProperty: true });
const textsOf = selector => all(selector).map(node => node.textContent);

// A block of a message is one text, however much of it is bold or linked. The button that only scrolling brings is left out.
function visibleTexts() {
  const holders = new Set(), walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() && !parentElement.closest('#latest')) holders.add(parentElement.closest('.bubble > *') ?? parentElement);
  }
  const texts = [...holders].filter(isShown).map(holder => holder.innerText.trim());
  const fields = all('textarea, input:not([type="file"])').filter(isShown).map(field => field.value || field.placeholder);
  return [...texts, ...fields, ...all('[data-testid="send"]').filter(isShown).map(send => send.ariaLabel)];
}

// While the thread is on screen, a bubble counts only for what is rendered of it.
function readRow(row) {
  const bubbles = all('.bubble', row), covered = !isShown(byId('thread'));
  return {
    id: row.dataset.id,
    text: bubbles.map(bubble => (covered ? bubble.textContent : isShown(bubble) ? bubble.innerText : '')).join(''),
    pictures: all('img.picture', row).length,
  };
}

export function read() {
  const { live, error = '' } = byTestId('connection').dataset;
  const listed = all('.conversation');
  return {
    controls: {
      live: live === 'true', conversation: byId('app').dataset.conversation, error,
      draft: byTestId('composer').value, can_stop: byTestId('stop') !== null, caught_up_by: byId('caught-up').dataset.by,
      texts: visibleTexts(),
      asking: textsOf('#thread [data-question]')[0] ?? '',
      notifications: all('#lock .notification .text').filter(isShown).map(node => node.textContent),
    },
    rows: all('article[data-id]').map(readRow),
    listed: listed.map(item => ({
      id: item.dataset.testid, title: item.querySelector('.name').textContent, unread: item.querySelector('.unread') !== null,
    })),
  };
}
