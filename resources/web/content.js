// The parts of a message besides its last run of text: pictures, cards, tool steps, questions and waveforms.

import { all, element, parse } from './dom.js';
import { link } from './state.js';
import { badge, button, look, text } from './widgets.js';

const LARGEST_PX = 232, SMALLEST_PX = 48;
const NO_PICTURE = 'data:image/svg+xml,%3Csvg xmlns="http://www.w3.org/2000/svg"/%3E';

// A picture has its size before it has its bytes, so nothing moves when they come. They come only once it is near the screen.
export function picture({ id, url, alt, width, height, ready, absent }, kind = 'picture') {
  const scale = Math.min(1, LARGEST_PX / Math.max(width, height));
  const side = length => Math.max(SMALLEST_PX, Math.round(length * scale));
  return element('img', {
    class: kind, loading: 'lazy', width: side(width), height: side(height), alt: alt || look.labels.picture,
    src: url ?? (ready ? `pictures/${id}` : NO_PICTURE), 'data-absent': absent && id,
  });
}

const absentPictures = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting && target.isConnected) continue;
    absentPictures.unobserve(target);
    if (isIntersecting && target.dataset.absent) link.tell({ type: 'load', picture: target.dataset.absent });
  }
});

// Asks for the bytes that the surface has dropped, as their pictures come into view.
export function loadWhenSeen(root) {
  for (const image of all('[data-absent]', root)) absentPictures.observe(image);
}

const framedPicture = shown =>
  element('button', { type: 'button', class: 'frame', 'data-view': 'true', 'data-testid': `picture:${shown.id}`, 'aria-label': shown.alt || look.labels.picture }, picture(shown));

function question({ question: words, state, status, controls }) {
  return words && element('div', { class: 'question' },
    element('p', { dir: 'auto', 'data-question': state === 'asking' && 'open' }, words), badge(status, 'pill'), controls.length > 0 && answers(controls));
}

// The last answer is the yes.
export const answers = controls =>
  element('div', { class: 'answers' }, controls.map(control => button({ ...control, icon: '' }, control === controls.at(-1) ? 'primary' : '')));

const step = tool => tool?.step && element('div', { class: 'step', 'data-state': tool.state }, badge(tool.step, 'status'), text(tool.detail, 'detail'));
const box = (tool, ...children) => element('div', { class: tool?.controls.length ? 'card asking' : 'card' }, children);

function card({ title, lines, picture: shown, tool }) {
  const words = element('div', { class: 'words' }, element('h4', { dir: 'auto' }, title), lines.map(line => element('p', { dir: 'auto' }, line)));
  return [box(tool, element('div', { class: 'face' }, shown && framedPicture(shown), words), tool && question(tool)), step(tool)];
}

function wave({ levels, length }) {
  const bars = levels.map((level, index) => `M${index * 5 + 2} ${11 - level}v${2 * level + 2}`).join('');
  return element('div', { class: 'wave' }, parse(`<svg aria-hidden="true" viewBox="0 0 ${levels.length * 5} 24"><path d="${bars}"/></svg>`), text(length));
}

const DRAW = {
  text: ({ blocks }) => element('div', { class: 'bubble' }, blocks.map(html => element('div', { dir: 'auto' }, parse(html)))),
  picture: framedPicture,
  tool: tool => [tool.question && box(tool, question(tool)), step(tool)],
  card,
  wave,
};

export const drawParts = parts => parts.flatMap(part => DRAW[part.kind](part));
