// The look, and the small pieces that every part of the page is made of.

import { element, parse } from './dom.js';

export let look;
const toneRules = new CSSStyleSheet(), faceRules = new CSSStyleSheet();
document.adoptedStyleSheets = [toneRules, faceRules];

export function setLook(next) {
  look = next;
  toneRules.replaceSync(look.css);
  document.documentElement.lang = look.locale;
  document.querySelector('[name="theme-color"]').content = look.chrome;
  for (const node of document.querySelectorAll('[data-text]')) node.textContent = look.labels[node.dataset.text];
  for (const node of document.querySelectorAll('[data-icon]')) node.replaceChildren(icon(node.dataset.icon));
  for (const node of document.querySelectorAll('[data-label]')) {
    node.ariaLabel = look.labels[node.dataset.label];
    if (node.localName === 'input') node.placeholder = node.ariaLabel;
    if (node.localName === 'button') node.title = node.ariaLabel;
  }
}

// One rule for every reply, so that a picture is held once however long the thread is.
export function showPortrait({ initial, colour, ink, picture }) {
  const ground = picture ? `url(${picture}) center / cover` : colour;
  faceRules.replaceSync(`article::before { content: "${picture ? '' : CSS.escape(initial)}" / ""; color: ${ink}; background: ${ground}; }`);
}

const icons = {};
export const icon = name => name && (icons[name] ??= element('i', { 'aria-hidden': 'true' }, parse(look.icons[name]))).cloneNode(true);
export const text = (words, kind) => words && element('span', { class: kind, dir: 'auto' }, words);

export function badge(shown, kind, attributes = {}) {
  return shown && element(attributes['data-open'] ? 'button' : 'span',
    { class: kind, 'data-tone': shown.tone, title: shown.tooltip, ...attributes }, icon(shown.icon), text(shown.text));
}

// The attributes of a button that presses a control.
export const pressing = control => ({
  type: 'button', 'data-testid': control.id, 'data-press': control.id, 'data-prompt': control.prompt && JSON.stringify(control.prompt),
});

export const iconButton = (name, label, attributes) =>
  element('button', { type: 'button', class: 'quiet', 'aria-label': label, title: label, ...attributes }, icon(name));

export function button(control, kind) {
  return control && element('button', { class: kind, ...pressing(control) }, icon(control.icon), text(control.label));
}

export function notice(shown) {
  return shown && element('div', { class: 'notice', 'data-tone': shown.tone },
    element('div', { class: 'emblem' }, icon(shown.icon)),
    element('h2', { dir: 'auto' }, shown.title),
    element('p', { dir: 'auto' }, shown.body));
}
