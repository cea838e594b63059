// What a browser keeps for one lab: small records in local storage, and pictures in IndexedDB.

const LAB = `anchorlab:${document.querySelector('base').dataset.lab}`;
const UNUSED_MS = 60000;

export const randomId = (bytes = 16) => Array.from(crypto.getRandomValues(new Uint8Array(bytes)), byte => byte.toString(16).padStart(2, '0')).join('');

// Each record is an item of its own, so two tabs never overwrite each other's.
export function records(kind, storage = localStorage) {
  const prefix = `${LAB}:${kind}:`;
  const get = name => JSON.parse(storage.getItem(prefix + name));
  return {
    get,
    all: () => Object.keys(storage).filter(name => name.startsWith(prefix)).map(name => get(name.slice(prefix.length))).filter(Boolean),
    remove: name => storage.removeItem(prefix + name),
    // False if the storage is full.
    put(name, record) {
      try {
        storage.setItem(prefix + name, JSON.stringify(record));
        return true;
      } catch {
        return false;
      }
    },
  };
}

let database;

async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(LAB);
    opening.onupgradeneeded = () => opening.result.createObjectStore('files');
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction('files', mode), request = work(transaction.objectStore('files'));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const files = {
  async add(bytes) {
    const id = `${Date.now()}-${randomId(6)}`;
    await transact('readwrite', store => store.put(bytes, id));
    return id;
  },
  get: id => transact('readonly', store => store.get(id)),
  remove: id => transact('readwrite', store => store.delete(id)),
  // A file that was added just now may be about to get its record.
  async keepOnly(used) {
    const ids = await transact('readonly', store => store.getAllKeys());
    for (const id of ids) if (!used.includes(id) && Date.now() - parseInt(id) > UNUSED_MS) files.remove(id);
  },
};
