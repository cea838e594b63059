// What every part of the page draws from.

import { addressOf } from './addresses.js';

// The view as the lab last told it. A field that did not change keeps its identity.
export const view = {};
export let link;

export function useLink(chosen) {
  link = chosen;
}

// True while the person has gone to another conversation, and the lab has not followed yet.
export const isAhead = () => link.place() !== addressOf(view);
