// The gestures that the lab has not confirmed. Each names its conversation, and has an id by which the lab takes it once.
// The outbox belongs to the browser, so any of its tabs may deliver what a closed one left.

import { randomId, records } from './storage.js';

const stored = records('gesture');
let owner = '', lastOrder = 0;
export let waiting = [];

const isDraftOf = (gesture, at) => gesture.type === 'type' && gesture.at === at;
// Drafts, and the buttons of a refused message, mean something only to the surface that has them.
const isPersonal = gesture => gesture.type === 'type' || gesture.row?.startsWith('o');

// False if it could not be stored. It waits all the same, for as long as this tab is open.
export function add(fields) {
  lastOrder = Math.max(Date.now(), lastOrder + 1);
  const gesture = { ...fields, id: randomId(), order: lastOrder, owner }, { type, at } = gesture;
  const outdated = waiting.filter(old => (type === 'search' ? old.type === type : (type === 'type' || type === 'say') && isDraftOf(old, at)));
  waiting.push(gesture);
  const isStored = type === 'search' || stored.put(gesture.id, gesture);
  remove(outdated.map(old => old.id));
  return isStored;
}

export function remove(ids) {
  waiting = waiting.filter(gesture => !ids.includes(gesture.id));
  ids.forEach(stored.remove);
}

// Takes on all that this browser has stored, as the tab with this key.
export function load(key) {
  if (key !== owner) waiting = waiting.filter(gesture => !isPersonal(gesture)).map(gesture => (gesture.foreign ? gesture : { ...gesture, owner: key }));
  owner = key;
  const known = new Set(waiting.map(gesture => gesture.id));
  const found = stored.all().filter(gesture => !known.has(gesture.id) && (gesture.owner === key || !isPersonal(gesture)));
  waiting = [...waiting, ...found.map(gesture => ({ ...gesture, foreign: gesture.owner !== key }))].sort((one, other) => one.order - other.order);
  lastOrder = Math.max(lastOrder, waiting.at(-1)?.order ?? 0);
}

export const storedPictures = () => stored.all().flatMap(gesture => gesture.files ?? []);

export function forgetTab(key) {
  for (const gesture of stored.all()) if (gesture.owner === key && isPersonal(gesture)) stored.remove(gesture.id);
}
