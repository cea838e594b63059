// Draws patches, and turns what a person does into gestures for `report`.

import { byId, byTestId, fill } from './dom.js';
import { drawBanners, drawDetails, drawHeader, drawNotices, drawPicker } from './panels.js';
import { button, look, showPortrait, wear } from './parts.js';
import { drawThread, follow, forgetRows, forgetScroll } from './thread.js';

const IME_KEY = 229; // Safari ends a composition before the Enter that confirmed it
const input = byTestId('composer'), view = {};
let link, panel = '', down = null, composing = false, warning = null;

function showPanel(name) {
  panel = name;
  byId('app').dataset.panel = view.conversation ? panel : 'picker';
  drawHeader({ ...view, ...link.trouble() }, panel);
}

// The link knows what the view cannot: that this page's own socket is dead, and what waits for it.
export function drawLink() {
  if (!look) return;
  showPanel(panel);
  drawBanners([...(link.trouble().banners ?? view.banners), warning]);
  fill(byId('unsent'), link.unsent());
}

// A banner of the page's own, which stays until the next click or key.
export function warn(text) {
  warning = text && { text, tone: 'fault', icon: 'warning' };
  drawLink();
}

// Back to how the page was when it loaded, for the next surface that is shown in it.
export function reset() {
  document.activeElement?.blur();
  getSelection().removeAllRanges();
  for (const form of document.forms) form.reset();
  for (const scroller of ['groups', 'details', 'banners']) byId(scroller).scrollTop = 0;
  [panel, down, composing, warning] = ['', null, false, null];
  view.address = null;
  forgetRows();
  document.body.hidden = true;
}

function drawComposer() {
  const { draft, placeholder, stop } = view.composer;
  input.placeholder = input.ariaLabel = placeholder;
  input.readOnly = view.asleep;
  fill(byId('stop'), button(stop));
  // What is typed here is newer than the view until every gesture is confirmed.
  if (link.settled() && !composing && input.value !== draft) input.value = draft;
  fitInput();
}

function fitInput() {
  byId('composer').classList.toggle('blank', !input.value);
  if (CSS.supports('field-sizing', 'content')) return;
  input.style.height = 'auto';
  input.style.height = `${input.scrollHeight}px`;
}

export function draw(patch) {
  if (patch.look) wear(patch.look);
  const changed = patch.view ?? {}, any = (...fields) => fields.some(field => field in changed);
  const moved = any('address') && changed.address !== view.address; // a reconnect repeats the whole view
  Object.assign(view, changed);
  if ('down' in patch) down = patch.down;
  if (moved) [panel, byId('app').dataset.conversation] = ['', view.conversation];
  if (any('asleep')) byId('app').classList.toggle('asleep', view.asleep);
  if ('turn' in patch) view.turn = patch.turn;
  if (any('portrait')) showPortrait(view.portrait);
  if (any('tone')) byId('app').dataset.tone = view.tone;
  if (any('address')) link.showAddress(view.address);
  if (any('anchor', 'title')) document.title = view.anchor?.text ?? view.title;
  if (any('groups', 'notice', 'conversation')) drawPicker(view);
  if (any('facts', 'continue_on', 'close')) drawDetails(view);
  if (any('notice', 'conversation') || 'down' in patch) drawNotices(view, down);
  if (patch.confirmed !== undefined || Object.keys(changed).length) drawLink(), drawComposer();
  if (moved) forgetScroll();
  drawThread(view, patch);
  if (document.body.hidden) (document.body.hidden = false), awaitTyping();
}

function send(event) {
  event.preventDefault();
  if (view.asleep) return;
  const words = input.value;
  input.value = '';
  follow();
  if (link.report({ type: 'say', text: words }) === false) input.value = words;
  fitInput();
}

function copy(row) {
  // The clipboard API needs HTTPS, which a phone on the local network does not have.
  document.addEventListener('copy', event => {
    event.clipboardData.setData('text/plain', row.message.text);
    event.preventDefault();
  }, { once: true });
  document.execCommand('copy');
}

function click(event) {
  const anchor = event.target.closest('a[href]');
  if (anchor) return event.preventDefault(), link.visit(anchor.href);
  const target = event.target.closest('button');
  if (target?.dataset.open) showPanel(panel === target.dataset.open ? '' : target.dataset.open);
  if (target?.dataset.copy) copy(target.closest('article'));
  if (!target?.dataset.press || (view.asleep && !down)) return;
  link.report({ type: 'press', control: target.dataset.press, turn: view.turn });
  if (target.closest('#picker')) awaitTyping();
  if (!target.closest('.fact')) showPanel('');
}

// On a touch screen this would raise a keyboard over what the person came to read.
function awaitTyping() {
  if (!matchMedia('(pointer: coarse)').matches) input.focus();
}

function openById(event) {
  event.preventDefault();
  if (view.asleep) return;
  const [agent, conversation] = [byTestId('agent-id'), byTestId('conversation-id')];
  link.report({ type: 'visit', agent: agent.value, conversation: conversation.value, start: event.submitter.name === 'start' });
  conversation.value = '';
  awaitTyping();
  showPanel('');
}

export function start(chosenLink) {
  link = chosenLink;
  const typed = () => link.report({ type: 'type', text: input.value });
  input.addEventListener('input', () => (fitInput(), composing || typed()));
  input.addEventListener('compositionstart', () => (composing = true));
  input.addEventListener('compositionend', () => ((composing = false), typed()));
  input.addEventListener('keydown', event => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY) return;
    event.preventDefault();
    if (input.value.trim()) byTestId('send').click();
  });
  byId('composer').addEventListener('submit', send);
  // A tap on Send or Stop leaves the caret, and a phone's keyboard, where they are.
  byId('composer').addEventListener('mousedown', event => event.target.closest('button') && event.preventDefault());
  byId('by-id').addEventListener('submit', openById);
  document.addEventListener('click', click);
  for (const type of ['click', 'keydown']) document.addEventListener(type, () => warning && warn(''), true);
  document.addEventListener('keydown', event => event.key === 'Escape' && !event.isComposing && showPanel(''));
  link.open();
}
