// The link inside the lab's window, with the aim and the eyes that scenarios use.
// Python calls `lab.*`, and hears the console: so the lab needs no socket.

import { byId, byTestId, element, wellFormed } from './dom.js';
import { draw, reset, warn } from './page.js';
import { read } from './read.js';
import { noteScroll } from './thread.js';

let reported = 0, confirmed = 0;
const tell = message => console.info(JSON.stringify(message, wellFormed));
const all = selector => [...document.querySelectorAll(selector)];

// Says when the next such event has been through its handlers, even if none of them reported anything.
function expect(type) {
  addEventListener(type, () => setTimeout(tell, 0, { type: 'handled' }), { capture: true, once: true });
}

// Where to click for a control, or the toggle of the panel that it is behind. A finger must be able to reach it.
function aim(id) {
  const control = byTestId(id);
  if (!control) throw new Error(`the page has no control "${id}"`);
  const holder = control.closest('#picker, #details')?.id, open = byId('app').dataset.panel;
  if (holder && !control.checkVisibility()) return { behind: `toggle-${holder}` };
  if (open && control.closest('#thread') && byId('app').dataset.conversation) return { behind: `toggle-${open}` };
  control.scrollIntoView({ block: 'nearest' });
  noteScroll();
  const box = control.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (control.disabled || !control.contains(document.elementFromPoint(x, y))) throw new Error(`the control "${id}" cannot be reached`);
  expect('mouseup');
  return { x, y };
}

// A list's pop-up is the engine's own window. A scenario may also name an agent that the directory does not list.
function choose(id, value) {
  const select = byTestId(id);
  if (![...select.options].some(option => option.value === value)) select.append(element('option', { value }, value));
  select.value = value;
}

// The stamp is painted in the same frame as all that came before it, so a picture that shows it is current.
async function stamp(colour, still) {
  document.body.classList.toggle('still', still);
  document.body.offsetHeight; // a layout starts loading the fonts that new text needs
  await Promise.all([document.fonts.ready, ...all('img').map(image => image.decode().catch(() => {}))]);
  byId('stamp').style.background = colour;
}

const lab = {
  aim, choose, expect, read, stamp, warn,
  draw(patch) {
    confirmed = patch.confirmed ?? confirmed;
    draw(patch);
  },
  reset() {
    confirmed = reported;
    reset();
  },
  answer(work) {
    try {
      return JSON.stringify({ result: work() }, wellFormed);
    } catch (error) {
      return JSON.stringify({ failure: error.message });
    }
  },
};

export const link = {
  open() {
    window.lab = lab;
    document.body.classList.add('embedded');
    tell({ type: 'ready' });
  },
  report: gesture => tell({ ...gesture, number: ++reported }),
  settled: () => confirmed === reported,
  trouble: () => ({}),
  unsent: () => [],
  showAddress: path => history.replaceState(null, '', path),
  visit: url => tell({ type: 'link', url }),
};
