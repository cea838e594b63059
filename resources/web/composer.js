// The composer: its text, its pictures, and the keys that send it.

import { addressOf } from './addresses.js';
import { picture } from './content.js';
import { byId, byTestId, element, fill, isTouchScreen } from './dom.js';
import { warn } from './page.js';
import { follow } from './scroll.js';
import { link, view } from './state.js';
import { button, iconButton, look, pressing } from './widgets.js';

const IME_KEY = 229; // Safari ends a composition before the Enter that confirmed it
const form = byId('composer'), input = byTestId('composer'), chooser = byTestId('attach-file');
let drawnAt = null, composing = false, oversized = false;
export let attaching = null; // while files are being read: a promise of whether all were taken

// What was typed here is newer than the view until the lab has confirmed it.
export function draftAt(address) {
  const last = link.waiting().findLast(({ type, at, foreign }) => at === address && !foreign && (type === 'type' || type === 'say'));
  if (last) return last.type === 'type' ? last.text : '';
  return address === addressOf(view) ? view.composer.draft : (view.drafts?.[address] ?? '');
}

export function drawComposer({ composer, place }) {
  if (place !== drawnAt) [drawnAt, composing, oversized] = [place, false, false];
  input.placeholder = input.ariaLabel = composer.placeholder;
  input.readOnly = !composer.enabled;
  const draft = draftAt(place);
  if (!composing && !oversized && input.value !== draft) input.value = draft;
  fill(byId('stop'), button(composer.stop));
  const thumbnail = (image, attributes) => element('div', {}, image, iconButton('close', look.labels.detach, attributes));
  fill(byId('tray'),
    composer.pictures.map(attached => thumbnail(picture(attached.picture, 'thumbnail'), pressing(attached.remove))),
    link.tray().map(({ id, url }) => thumbnail(element('img', { class: 'thumbnail', src: url, alt: ' ' }), { 'data-detach': id, 'data-testid': `detach:${id}` })));
  fitInput();
}

const isEmpty = () => !input.value.trim() && !byId('tray').hasChildNodes();

function fitInput() {
  form.classList.toggle('blank', !input.value);
  form.classList.toggle('empty', isEmpty());
  if (CSS.supports('field-sizing', 'content')) return;
  input.style.height = 'auto';
  input.style.height = `${input.scrollHeight}px`;
}

// Text that is too large for the link stays in the field.
function report(type, text) {
  oversized = false;
  if (link.report({ type, at: drawnAt, text })) return;
  oversized = true;
  if (input.value !== text) input.value = text;
  warn(look.offline.oversized);
}

export function reportDraft() {
  if (drawnAt) report('type', input.value);
}

async function send(event) {
  event.preventDefault();
  if (attaching && !(await attaching)) return; // a picture was refused, so the text stays
  if (input.readOnly || isEmpty()) return;
  const text = input.value;
  [input.value, composing] = ['', false];
  follow();
  report('say', text);
  fitInput();
}

function attach(files) {
  if (input.readOnly) return;
  const at = drawnAt, earlier = attaching;
  const batch = (attaching = (async () => {
    let allTaken = (await earlier) ?? true;
    for (const file of files) allTaken = (await link.attach(file, at)) && allTaken;
    return allTaken;
  })().finally(() => {
    if (attaching === batch) attaching = null;
  }));
}

// On a touch screen Enter makes a new line, as the keyboard has no Shift+Enter.
function keydown(event) {
  const sends = isTouchScreen() ? event.ctrlKey || event.metaKey : !event.shiftKey;
  if (event.key !== 'Enter' || !sends || event.isComposing || event.keyCode === IME_KEY) return;
  event.preventDefault();
  byTestId('send').click();
}

function takeFiles(event, files) {
  if (files.length === 0) return;
  event.preventDefault();
  if (form.checkVisibility({ visibilityProperty: true })) attach([...files]);
}

function watchDrops() {
  document.addEventListener('dragover', event => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    form.classList.add('dropping');
  });
  for (const type of ['dragleave', 'drop']) document.addEventListener(type, () => form.classList.remove('dropping'));
  document.addEventListener('drop', event => takeFiles(event, event.dataTransfer.files));
}

// On a touch screen this would raise a keyboard over what the person came to read.
export function awaitTyping() {
  if (!isTouchScreen()) input.focus();
}

export function resetComposer() {
  form.reset();
  drawnAt = null;
}

export function startComposer() {
  input.addEventListener('input', () => {
    fitInput();
    if (!composing || isTouchScreen()) reportDraft(); // a phone's keyboard composes every word
  });
  input.addEventListener('compositionstart', () => (composing = true));
  input.addEventListener('compositionend', () => {
    composing = false;
    reportDraft();
  });
  input.addEventListener('keydown', keydown);
  // A spreadsheet puts a picture of its cells beside their text, and the text is what is meant.
  document.addEventListener('paste', event => event.clipboardData.getData('text/plain').includes('\t') || takeFiles(event, event.clipboardData.files));
  form.addEventListener('submit', send);
  // A tap on a button leaves the caret, and a phone's keyboard, where they are.
  form.addEventListener('mousedown', event => event.target.closest('button') && event.preventDefault());
  byTestId('attach').addEventListener('click', () => input.readOnly || chooser.click());
  chooser.addEventListener('change', () => {
    attach([...chooser.files]);
    chooser.value = '';
  });
  watchDrops();
}
