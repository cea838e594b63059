// What appears over the page for a moment: a control's prompt, a picture at full size, and a word of feedback.

import { byId, element } from './dom.js';
import { iconButton, look, text } from './widgets.js';

const prompt = byId('prompt'), viewer = byId('viewer');

// Calls `accepted`, with the edited text if there is one, unless the person cancels.
export function ask({ title, body, accept, value }, accepted) {
  const field = value !== null && element('input', { value, dir: 'auto', autofocus: 'true', 'data-testid': 'prompt-text', 'aria-label': title });
  const cancel = element('button', { type: 'button', 'data-testid': 'prompt-cancel' }, look.labels.cancel);
  const form = element('form', {}, element('h2', { dir: 'auto' }, title), body && element('p', { dir: 'auto' }, body), field,
    element('div', { class: 'answers' }, cancel, element('button', { class: 'primary', 'data-testid': 'prompt-accept' }, accept)));
  cancel.addEventListener('click', closeDialog);
  form.addEventListener('submit', event => {
    event.preventDefault();
    closeDialog();
    accepted(field ? field.value : undefined);
  });
  prompt.replaceChildren(form);
  prompt.showModal();
  if (field) field.select();
}

export function showPicture({ src, alt }) {
  viewer.replaceChildren(element('img', { src, alt }), iconButton('close', look.labels.close, { 'data-testid': 'close-picture' }));
  viewer.showModal();
}

// False if none was open.
export function closeDialog() {
  const open = [prompt, viewer].find(dialog => dialog.open);
  open?.close();
  open?.replaceChildren();
  return Boolean(open);
}

export function toast(words) {
  byId('toast').replaceChildren(...(words ? [text(words)] : []));
}

prompt.addEventListener('click', event => event.target === prompt && event.detail === 1 && closeDialog());
viewer.addEventListener('click', event => event.detail <= 1 && closeDialog());
byId('toast').addEventListener('animationend', () => toast(''));
