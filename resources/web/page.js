// Draws patches, and sends each click to the part of the page that it is for.

import { addressOf } from './addresses.js';
import { awaitTyping, drawComposer, resetComposer, startComposer } from './composer.js';
import { ask, closeDialog, showPicture, toast } from './dialogs.js';
import { all, byId } from './dom.js';
import { drawList, drawSearch, resetList, startList } from './list.js';
import { drawLock } from './lock.js';
import { drawBanners, drawDetails, drawHeader, drawNotices } from './panels.js';
import { keepPosition, scrolled, startReading } from './scroll.js';
import { link, useLink, view } from './state.js';
import { drawThread, forgetRows, keepRows, patchRows } from './thread.js';
import { look, setLook, showPortrait } from './widgets.js';

const app = byId('app');
let drawn = {}, panel = '', warning = null;

export function draw(patch) {
  scrolled(); // its event may still be on its way
  if (patch.look) {
    setLook(patch.look);
    drawn = { place: drawn.place };
  }
  if (patch.view && view.conversation && (patch.view.loading || addressOf({ ...view, ...patch.view }) !== addressOf(view))) keepRows();
  Object.assign(view, patch.view);
  patchRows(patch);
  if (patch.view || patch.confirmed) redraw();
  else keepPosition();
}

// Draws what has changed since the last time, whether in the view or in the link.
export function redraw() {
  if (!look || !view.composer) return;
  const before = drawn, shown = (drawn = { ...link.amend(view), place: link.place() });
  const any = (...fields) => fields.some(field => shown[field] !== before[field]);
  if (any('place')) panel = '';
  Object.assign(app.dataset, { conversation: shown.conversation, tone: shown.tone, panel: shown.conversation ? panel : 'picker' });
  app.classList.toggle('inert', shown.inert);
  document.title = shown.anchor?.text ?? shown.title;
  drawHeader(shown, panel);
  drawBanners([...shown.banners, warning]);
  drawNotices(shown);
  drawComposer(shown);
  drawSearch(shown);
  drawThread(shown);
  if (any('portrait')) showPortrait(shown.portrait);
  if (any('groups', 'notice', 'place', 'search')) drawList(shown);
  if (any('facts', 'continue_on', 'manage')) drawDetails(shown);
  if (any('lock', 'down')) drawLock(shown.down ? null : shown.lock);
  markPressed();
  if (document.body.hidden) {
    document.body.hidden = false;
    awaitTyping();
  }
  if (any('place')) startReading();
  keepPosition();
}

// A press that waits for the lab shows as taken, and cannot be made a second time.
function markPressed() {
  for (const button of all('[data-press][aria-busy]')) button.ariaBusy = null;
  for (const { control } of link.unsent().filter(gesture => gesture.type === 'press')) {
    for (const button of all(`[data-press="${CSS.escape(control)}"]`)) button.ariaBusy = 'true';
  }
}

export function showPanel(name) {
  panel = name;
  redraw();
}

// Closes the topmost dialog or panel. False if none was open.
export function closeOverlay() {
  if (closeDialog()) return true;
  if (!panel) return false;
  showPanel('');
  return true;
}

// A banner of the page's own, which stays until the next click or key.
export function warn(text) {
  warning = text ? { text, tone: 'fault', icon: 'warning' } : null;
  redraw();
}

// Back to how the page was when it loaded, for the next surface that is shown in it.
export function reset() {
  closeDialog();
  document.activeElement?.blur();
  getSelection().removeAllRanges();
  for (const scroller of ['details', 'banners']) byId(scroller).scrollTop = 0;
  [drawn, panel, warning] = [{}, '', null];
  for (const field of Object.keys(view)) delete view[field];
  resetComposer();
  resetList();
  forgetRows();
  toast('');
  document.body.hidden = true;
}

function copy(row) {
  // The clipboard API needs HTTPS, which a phone on the local network does not have. Safari needs a selection.
  document.addEventListener('copy', event => {
    event.clipboardData.setData('text/plain', row.message.copy_text || row.message.text);
    event.preventDefault();
  }, { once: true });
  getSelection().selectAllChildren(row);
  if (document.execCommand('copy')) toast(look.labels.copied);
  getSelection().removeAllRanges();
}

function press(button) {
  const { press: control, prompt } = button.dataset;
  if (view.down) return link.tell({ type: 'relaunch' });
  if (view.inert || button.ariaBusy) return;
  const at = button.closest('[data-at]')?.dataset.at ?? link.place();
  const gesture = { type: 'press', at, control, row: button.closest('article')?.dataset.id, turn: view.turn };
  const report = answer => {
    link.report({ ...gesture, answer });
    showPanel(button.closest('.fact') ? panel : '');
  };
  if (prompt) ask(JSON.parse(prompt), report);
  else report();
}

function choose(move) {
  if (view.inert) return;
  move();
  showPanel('');
  awaitTyping();
}

function click(event) {
  const anchor = event.target.closest('a[href]'), button = event.target.closest('button');
  if (anchor) {
    event.preventDefault();
    return link.openLink(anchor.href);
  }
  const { open, go, start, press: control, detach, copy: copies, view: views } = button?.dataset ?? {};
  if (open === panel) showPanel('');
  else if (open === 'picker') link.showList();
  else if (open) showPanel(open);
  else if (go) choose(() => link.go(go));
  else if (start) choose(() => link.start(start));
  else if (control) press(button);
  else if (detach) link.detach(detach);
  else if (copies) copy(button.closest('article'));
  else if (views) showPicture(button.querySelector('img'));
}

export function start(chosen) {
  useLink(chosen);
  startComposer();
  startList(choose);
  document.addEventListener('click', click);
  for (const type of ['click', 'keydown']) document.addEventListener(type, () => warning && warn(''), true);
  document.addEventListener('keydown', event => event.key === 'Escape' && !event.isComposing && closeOverlay());
  link.open();
}
