// Where the thread is scrolled to. It follows the end, or else holds the row that is being read in its place.

import { all, byId, fill } from './dom.js';
import { isAhead, link, view } from './state.js';
import { icon, look, text } from './widgets.js';

const NEAR_END_PX = 24, NEAR_TOP_PX = 80;
const scroller = byId('thread'), latest = byId('latest');
let position = null; // {row, offset}, or null at the end
let lastTop = 0, handScrolled = false, seeking = false;

const rowsOnPage = () => all('article[data-id]', scroller);
const loadOlder = () => byId('older').querySelector('button')?.click();

function scrollTo(top) {
  if (Math.abs(scroller.scrollTop - top) >= 1) scroller.scrollTop = top; // setting it ends a flick on a phone
  lastTop = scroller.scrollTop;
}

function setPosition(next) {
  [position, seeking] = [next, false];
  if (!position) latest.hidden = true;
  link.keepReadingPosition(position);
}

export function follow() {
  if (position) setPosition(null);
  scrollTo(scroller.scrollHeight - scroller.clientHeight);
}

// For a conversation that has just come on screen.
export function startReading() {
  [position, handScrolled, latest.hidden] = [link.readingPosition(), false, true];
  seeking = position !== null;
  if (!position) follow();
}

// Puts the thread back where it was being read, after its rows have changed. The end is followed as sizes change.
export function keepPosition() {
  if (!position) return;
  const row = scroller.querySelector(`article[data-id="${position.row}"]`);
  if (row) {
    seeking = false;
    return scrollTo(row.offsetTop + position.offset);
  }
  seeking = true;
  if (isAhead() || view.loading || view.loading_older) return;
  // A restart leaves only the newest messages, so the row may be on an earlier page.
  if (link.readingPosition() && view.older && !view.error) loadOlder();
  else follow();
}

// Following ends only when the position moves up: a reply that grows faster than we scroll must not end it.
export function noteScroll() {
  const top = scroller.scrollTop, movedUp = top < lastTop;
  if (seeking || top === lastTop) return false;
  lastTop = top;
  if (scroller.scrollHeight - scroller.clientHeight - top < NEAR_END_PX) setPosition(null);
  else if (movedUp || position) {
    const row = rowsOnPage().find(each => each.offsetTop + each.offsetHeight > top);
    setPosition(row ? { row: row.dataset.id, offset: top - row.offsetTop } : null);
  }
  return movedUp;
}

// Only a person's own scrolling asks for older messages: for a scenario that is a step of its own.
export function scrolled() {
  if (noteScroll() && handScrolled && scroller.scrollTop < NEAR_TOP_PX) loadOlder();
}

export function noteNewText() {
  if (!position || seeking) return;
  fill(latest, icon('arrow-down'), text(look.labels['new-messages']));
  latest.hidden = false;
}

const sizes = new ResizeObserver(() => position || follow());
sizes.observe(scroller);
sizes.observe(byId('sheet'));
scroller.addEventListener('scroll', scrolled, { passive: true });
for (const type of ['wheel', 'touchmove', 'keydown', 'pointerdown']) {
  scroller.addEventListener(type, event => {
    handScrolled = !event.target.closest('button');
    seeking = false;
  }, { passive: true });
}
latest.addEventListener('click', follow);
