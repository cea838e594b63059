// Which surface this tab is. The lab knows a surface by its key, and gives each key to one open tab at a time.

import { forgetTab } from './outbox.js';
import { randomId, records } from './storage.js';

const REMEMBERED_TABS = 24;
const tabs = records('tab'), session = records('session', sessionStorage);
// A duplicated tab copies this record too. Only a page that was unloaded, as in a reload, has `left` it to the next.
let { key = '', left: owns = false } = session.get('tab') ?? {};
let isAccepted = false;

const saveSession = left => key && session.put('tab', { key, left });

// The keys to offer, best first: this tab's own, those of earlier tabs with a draft, the rest, and a new one.
export function offer(address) {
  if (owns) return [['key', key], ['own', '1']];
  if (isAccepted) return [['key', key], ['key', randomId()]]; // it has drafts of its own, and must not overwrite a closed tab's
  const worth = tab => (tab.key === key) * 8 + tab.drafts.includes(address) * 4 + (tab.drafts.length > 0) * 2 + (tab.address === address);
  const earlier = tabs.all().sort((one, other) => worth(other) - worth(one) || other.seen - one.seen);
  return [...earlier.map(tab => tab.key), randomId()].map(each => ['key', each]);
}

// Returns the record that the key's last holder kept, if it had one.
export function accept(granted) {
  [key, owns, isAccepted] = [granted, true, true];
  saveSession(false);
  for (const old of tabs.all().sort((one, other) => other.seen - one.seen).slice(REMEMBERED_TABS)) {
    if (old.key === key || old.drafts.length > 0) continue;
    tabs.remove(old.key);
    forgetTab(old.key);
  }
  return tabs.get(key);
}

// Another tab has shown that the key is its own.
export function surrender() {
  owns = false;
}

// `drafts` are the addresses at which something is typed or attached.
export function remember({ address, drafts, trays }) {
  if (owns) tabs.put(key, { key, address, drafts, trays, seen: Date.now() });
}

export const rememberedPictures = () => tabs.all().flatMap(tab => Object.values(tab.trays).flat());

saveSession(false);
addEventListener('pagehide', () => saveSession(owns));
addEventListener('pageshow', () => saveSession(false));
