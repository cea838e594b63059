// The link in a browser. The page goes where the person goes at once, and its outbox brings the lab along.

import { addressOf, conversationAddress, LIST } from './addresses.js';
import * as attachments from './attachments.js';
import { draftAt, reportDraft } from './composer.js';
import { showAddress, watchHistory } from './history.js';
import * as identity from './identity.js';
import * as outbox from './outbox.js';
import { closeOverlay, draw, redraw, warn } from './page.js';
import { provisionalView } from './provisional.js';
import { keepConnected } from './socket.js';
import { view } from './state.js';
import { files, randomId, records } from './storage.js';
import { look } from './widgets.js';

const GESTURE_BYTES = 1000000, MOST_IN_FLIGHT = 128, TRY_LATER = 1013, REPLACED = 4001;
const positions = records('position', sessionStorage);
const inFlight = new Set(); // the ids that were sent on this connection, and are not confirmed
const started = new Map(); // by address: the agent of each conversation that was begun here and is still empty
let place = location.pathname, labPlace = null; // where the page is, and where the last gesture sent leaves the surface
let trays = {}; // by address: the ids of the pictures in the composer
let send, isConnected = false, isOffline = false, refusal = '';

// Sends what waits, in order. A message whose pictures are still uploading holds up only its own conversation.
function deliver() {
  if (!isConnected) return;
  const transmit = gesture => {
    inFlight.add(gesture.id);
    labPlace = gesture.at;
    send(gesture);
  };
  const heldUp = new Set();
  for (const gesture of outbox.waiting) {
    if (inFlight.has(gesture.id) || heldUp.has(gesture.at)) continue;
    if (inFlight.size >= MOST_IN_FLIGHT) return;
    const pictures = (gesture.files ?? []).map(upload);
    if (pictures.includes(null)) heldUp.add(gesture.at);
    else transmit({ ...gesture, pictures });
  }
  if (labPlace !== place) transmit({ type: 'visit', id: randomId(), at: place });
}

function update() {
  deliver();
  showAddress(place);
  if (view.composer) {
    const addresses = new Set([place, addressOf(view), ...Object.keys({ ...view.drafts, ...trays }), ...outbox.waiting.map(gesture => gesture.at)]);
    identity.remember({ address: place, drafts: [...addresses].filter(address => draftAt(address) || trays[address]?.length), trays });
  }
  redraw();
}

function enqueue(gesture) {
  if (!outbox.add(gesture)) warn(look.offline.storage_full);
}

function report(gesture) {
  if (new Blob([JSON.stringify(gesture)]).size > GESTURE_BYTES) return false;
  if (gesture.type === 'say') enqueueMessage(gesture);
  else enqueue(gesture);
  if (gesture.type === 'start') place = gesture.at;
  update();
  return true;
}

// A message written at the list starts a conversation of its own, with the first agent.
function enqueueMessage({ at, text }) {
  const pictures = trays[at] ?? [];
  delete trays[at];
  if (at === LIST) {
    enqueue({ type: 'type', at, text: '' });
    at = enqueueStart(view.first_agent.agent);
  }
  started.delete(at);
  enqueue({ type: 'say', at, text, files: pictures });
}

// The id is made here, so that the conversation has its address at once, also with no connection.
function enqueueStart(agent) {
  place = conversationAddress(agent, `chat-${randomId(5)}`);
  started.set(place, agent);
  enqueue({ type: 'start', at: place, untitled: true });
  return place;
}

function go(address) {
  place = address;
  update();
}

async function attach(file, at) {
  const { id, refusal: cause } = (trays[at]?.length ?? 0) < look.pictures.count
    ? await attachments.store(file, isConnected) : { refusal: look.pictures.too_many };
  if (cause) {
    warn(cause);
    return false;
  }
  trays[at] = [...(trays[at] ?? []), id];
  if (isConnected) upload(id);
  update();
  return true;
}

function detach(id) {
  for (const at of Object.keys(trays)) trays[at] = trays[at].filter(other => other !== id);
  attachments.discard(id);
  update();
}

function upload(id) {
  return attachments.uploadedName(id, ({ refusal: cause, isGone }) => {
    if (cause) return takeBack(id, cause);
    if (!isGone) return update();
    // Another tab has sent it. The lab's receipt will say so, and the message is not taken again.
    for (const gesture of outbox.waiting) gesture.files &&= gesture.files.filter(other => other !== id);
    detach(id);
  });
}

// A message whose picture is refused returns to the composer, with its text and its other pictures.
function takeBack(id, cause) {
  for (const { id: gesture, at, text, files: pictures } of outbox.waiting.filter(each => each.files?.includes(id))) {
    const draft = draftAt(at);
    trays[at] = [...pictures, ...(trays[at] ?? [])];
    enqueue({ type: 'type', at, text: [text, draft].filter(Boolean).join('\n') });
    outbox.remove([gesture]);
  }
  detach(id);
  warn(cause);
}

function welcome(key) {
  const earlier = identity.accept(key);
  outbox.load(key);
  if (view.composer) reportDraft(); // a copy of this tab may have been its surface meanwhile
  else trays = earlier?.trays ?? {};
  [isConnected, labPlace, refusal] = [true, null, ''];
  deliver();
  tellVisibility();
}

function tellVisibility() {
  if (isConnected) send({ type: 'visibility', hidden: document.hidden });
}

function received(message) {
  if (message.type === 'welcome') return welcome(message.key);
  if (message.type === 'error') {
    refusal = message.refusal.message;
    if (message.refusal.reason === 'wrong_token') shutOut();
    return;
  }
  const { confirmed = [] } = message;
  for (const gesture of outbox.waiting) if (confirmed.includes(gesture.id)) gesture.files?.forEach(attachments.discard);
  outbox.remove(confirmed);
  for (const id of confirmed) inFlight.delete(id);
  // With nothing on its way, the lab has the last word: it may have refused the conversation, or deleted it.
  if (inFlight.size === 0 && labPlace === place) place = labPlace = addressOf({ ...view, ...message.view });
  isOffline = false;
  draw(message);
  if (message.view || message.confirmed) update();
}

function lost(code) {
  [isConnected, isOffline] = [false, code !== REPLACED];
  inFlight.clear();
  if (code === REPLACED) identity.surrender();
  if (code === TRY_LATER) attachments.forgetUploads();
  redraw();
}

function shutOut() {
  refusal = look?.offline.revoked;
  redraw();
}

function unsent() {
  const status = isOffline ? look.offline.waiting : look.offline.sending;
  return outbox.waiting.filter(gesture => gesture.at === place || view.lock).map(gesture => ({
    ...gesture, status, parts: (gesture.files ?? []).map(id => attachments.preview(id, redraw)),
  }));
}

// The second tap of a double tap would land on whatever the first has put under the finger.
function ignoreSecondTap(event) {
  if (event.detail > 1 && event.target.closest('[data-press], [data-go], [data-start], [data-detach], [data-view]')) event.stopPropagation();
}

export const link = {
  open() {
    watchHistory(address => go(address === null || closeOverlay() ? place : address));
    send = keepConnected({
      query: () => [
        ['token', new URLSearchParams(location.search).get('token')], ['zone', Math.round(-new Date().getTimezoneOffset())], ...identity.offer(place)],
      isBusy: attachments.isUploading, received, lost, shutOut,
    });
    document.addEventListener('visibilitychange', tellVisibility);
    addEventListener('click', ignoreSecondTap, true);
    files.keepOnly([...outbox.storedPictures(), ...identity.rememberedPictures()]);
  },
  report, go, attach, detach, unsent,
  tell: message => send(message),
  waiting: () => outbox.waiting,
  place: () => place,
  start(agent) {
    if (started.get(place) !== agent) enqueueStart(agent);
    update();
  },
  showList: () => go(LIST),
  amend: () => provisionalView(place, outbox.waiting, isOffline && { refusal }),
  tray: () => (trays[place] ?? []).map(id => attachments.preview(id, redraw)),
  readingPosition: () => positions.get(place),
  keepReadingPosition: position => (position ? positions.put(place, position) : positions.remove(place)),
  openLink: url => window.open(url, '_blank', 'noopener,noreferrer'),
};
