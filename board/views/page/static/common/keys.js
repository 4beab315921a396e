// The browser's copy of the key. It can sign but never be read, since whoever takes the port while
// the server is down can run a script on this origin.

const bytes = (text) => new TextEncoder().encode(text);

export const hex = (values) => Array.from(values, (byte) => byte.toString(16).padStart(2, "0")).join("");

export function sealed(text) {
  return crypto.subtle.importKey("raw", bytes(text), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
}

export async function sign(key, text) {
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(text))));
}

export async function keepKey(key) {
  await inStore("readwrite", (store) => store.put(key, "key"));
  localStorage.removeItem("key");
}

export function keptKey() {
  const readable = localStorage.getItem("key"); // from an earlier release, until `keepKey` moves it
  return readable ? sealed(readable) : inStore("readonly", (store) => store.get("key"));
}

/** Opened each time, since Safari drops an open database while a page sleeps. */
async function inStore(mode, act) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("access");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => resolve(opening.result);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction("keys", mode);
    const request = act(transaction.objectStore("keys"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}
