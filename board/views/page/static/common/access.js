// The key: taken from the link or given at pairing, kept for this origin alone, and never sent.

import { address, addressOf } from "./address.js";

/** Behind the person's proxy, each device has a key of its own. */
export const isProxied = location.protocol === "https:";

let offered = null;

export const deviceId = () => localStorage.getItem("device") ?? undefined;

export function keepDevice({ device, key }) {
  localStorage.setItem("key", key);
  localStorage.setItem("device", device);
}

export function takeKeyFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  offered = key;
  const { session, tab } = address();
  history.replaceState(null, "", addressOf(session, tab));
}

export function newChallenge() {
  return hex(crypto.getRandomValues(new Uint8Array(32)));
}

/** Our proof, if the server has proved that it holds our key. A wrong link replaces nothing. */
export async function answer(ourChallenge, { proof, challenge }) {
  for (const key of [offered, localStorage.getItem("key")]) {
    if (key && proof === (await sign(key, `server ${ourChallenge}`))) {
      localStorage.setItem("key", key);
      return sign(key, `tab ${challenge}`);
    }
  }
  return null;
}

async function sign(key, text) {
  const bytes = (string) => new TextEncoder().encode(string);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const imported = await crypto.subtle.importKey("raw", bytes(key), algorithm, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", imported, bytes(text))));
}

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
