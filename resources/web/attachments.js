// The pictures that a browser holds until their message is sent: checking, storing and uploading them.

import { files } from './storage.js';
import { look } from './widgets.js';

const UPLOAD_MS = 10000, RETRY_MS = 1000, SLOWEST_BYTES_PER_MS = 30;
const previews = new Map(), uploads = new Map();

// Null for a file that the browser cannot read as a picture. Its header is enough, so no pixel is decoded.
function measure(bytes) {
  const image = new Image(), url = URL.createObjectURL(new Blob([bytes]));
  return new Promise(done => {
    image.onload = () => done({ url, width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () => {
      URL.revokeObjectURL(url);
      done(null);
    };
    image.src = url;
  });
}

// The lab's verdict: {name} or {refusal}. Null if it cannot be reached.
async function post(bytes) {
  const signal = AbortSignal.timeout(Math.round(UPLOAD_MS + bytes.byteLength / SLOWEST_BYTES_PER_MS));
  return fetch('pictures', { method: 'POST', body: bytes, signal }).then(response => response.json()).catch(() => null);
}

// Gives {id}, or else {refusal} with the cause. The lab checks the picture again when it is uploaded.
export async function store(file, isOnline) {
  const words = look.pictures;
  if (file.size > words.bytes) return { refusal: words.too_large };
  const bytes = await file.arrayBuffer().catch(() => new ArrayBuffer(0)), preview = await measure(bytes);
  if (!preview) return { refusal: (isOnline && (await post(bytes))?.refusal) || words.not_a_picture };
  if (preview.width * preview.height > words.pixels) return { refusal: words.too_many_pixels };
  const id = await files.add(bytes).catch(() => null);
  if (!id) return { refusal: look.offline.storage_full };
  previews.set(id, preview);
  return { id };
}

// A picture as the thread draws it. One that an earlier page stored is read first, and then `loaded` is called.
export function preview(id, loaded) {
  if (!previews.has(id)) {
    previews.set(id, { width: 1, height: 1 });
    files.get(id).then(bytes => bytes && measure(bytes)).then(found => found && loaded(previews.set(id, found)));
  }
  return { kind: 'picture', id, ...previews.get(id) };
}

// The lab's name for the picture, once it has it. Until then this uploads it, and tells `finished` how that went.
export function uploadedName(id, finished) {
  if (!uploads.has(id)) {
    const tryAgain = () => uploads.delete(id) && finished({});
    uploads.set(id, null);
    files.get(id).then(bytes => (bytes ? post(bytes) : { isGone: true })).then(verdict => {
      if (verdict?.name) uploads.set(id, verdict.name);
      else if (verdict) uploads.delete(id);
      else return setTimeout(tryAgain, RETRY_MS);
      finished(verdict);
    });
  }
  return uploads.get(id);
}

export const isUploading = () => [...uploads.values()].includes(null);

// For a lab that has restarted, and holds none of them any more.
export function forgetUploads() {
  for (const [id, name] of uploads) if (name) uploads.delete(id);
}

export function discard(id) {
  files.remove(id);
  URL.revokeObjectURL(previews.get(id)?.url);
  previews.delete(id);
  uploads.delete(id);
}
