// The link inside the lab's window, and the functions with which scenarios aim at controls.
// Python calls `lab.*`, and hears the console: so the lab needs no socket.

import { addressOf } from './addresses.js';
import { attaching } from './composer.js';
import { all, byId, byTestId, element, wellFormed } from './dom.js';
import { draw, reset, showPanel, warn } from './page.js';
import { read } from './read.js';
import { noteScroll } from './scroll.js';
import { view } from './state.js';
import { look } from './widgets.js';

let reported = 0, waiting = [];
const tell = message => console.info(JSON.stringify(message, wellFormed));

// Says when the next such event has been through its handlers, even if none of them reported anything.
function expect(type) {
  addEventListener(type, () => setTimeout(tell, 0, { type: 'handled' }), { capture: true, once: true });
}

// The control that must be clicked first, to uncover this one.
function opener(control) {
  const holder = control.closest('#picker, #details')?.id, { panel, conversation } = byId('app').dataset;
  if (holder && !byId(holder).checkVisibility()) return `toggle-${holder}`;
  if (control.closest('#by-id') && !byId('more-ways').open) return 'open-by-id';
  const covered = control.closest('#thread') || (panel === 'picker' && control.closest('#composer'));
  return panel && conversation && covered ? `toggle-${panel}` : '';
}

// Where to click for a control. A finger must be able to reach it.
function aim(id) {
  const control = document.querySelector(`#lock [data-testid="${CSS.escape(id)}"]`) ?? byTestId(id);
  if (!control) throw new Error(`the page has no control "${id}"`);
  if (opener(control)) return { behind: opener(control) };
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

// The engine takes no drop from outside the desktop's own drag and drop, so this one starts in the page.
function drop(name, base64) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))], name));
  byId('composer').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  Promise.resolve(attaching).then(() => tell({ type: 'handled' }));
}

function isOnScreen(image) {
  const { top, bottom, width } = image.getBoundingClientRect();
  return width > 0 && bottom > 0 && top < innerHeight;
}

// The stamp is painted in the same frame as all that came before it, so a picture that shows it is current.
async function stamp(colour, still) {
  document.body.classList.toggle('still', still);
  document.body.getBoundingClientRect(); // a layout starts loading the fonts that new text needs
  await document.fonts.ready;
  await Promise.allSettled(all('img').filter(isOnScreen).map(image => image.decode()));
  byId('stamp').style.background = colour;
}

// Where the stage draws a tap.
function locate(id) {
  const control = byTestId(id);
  if (!control?.checkVisibility({ visibilityProperty: true })) return null;
  const box = control.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// The stage draws a phone's island and home bar over the page.
function keepClear(top, bottom) {
  document.documentElement.style.setProperty('--safe-top', `${top}px`);
  document.documentElement.style.setProperty('--safe-bottom', `${bottom}px`);
}

const lab = {
  keepClear, locate,
  aim, choose, drop, expect, read, stamp, warn,
  draw(patch) {
    waiting = waiting.filter(gesture => !patch.confirmed?.includes(gesture.id));
    draw(patch);
    if (patch.view && location.pathname !== link.place()) history.replaceState(null, '', link.place());
  },
  reset() {
    waiting = [];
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

function report(gesture) {
  waiting.push({ ...gesture, id: String(++reported) });
  tell(waiting.at(-1));
  return true;
}

// The window checks the picture and adds it to the surface's draft, or else calls `warn`.
function attach(file) {
  if (file.size > look.pictures.bytes) {
    warn(look.pictures.too_large);
    return false;
  }
  return new Promise(done => {
    const reader = new FileReader();
    reader.onloadend = () => {
      tell({ type: 'attach', name: file.name, data: reader.result?.split(',')[1] ?? '' });
      done(true);
    };
    reader.readAsDataURL(file);
  });
}

// Here the lab answers at once, so the page is never ahead of it and keeps nothing.
export const link = {
  open() {
    window.lab = lab;
    document.body.classList.add('embedded');
    tell({ type: 'ready' });
  },
  report, tell, attach,
  waiting: () => waiting,
  place: () => addressOf(view),
  go: at => report({ type: 'visit', at }),
  start: agent => report({ type: 'press', at: link.place(), control: view.groups.find(group => group.agent === agent).start.id }),
  showList: () => showPanel('picker'),
  amend: shown => shown,
  tray: () => [],
  unsent: () => [],
  readingPosition: () => null,
  keepReadingPosition() {},
  openLink: url => tell({ type: 'link', url }),
};
