// The key: taken from the link or given at pairing, kept for this origin alone, and never sent.

import { address, addressOf } from "./address.js";
import { hex, keepKey, keptKey, sealed, sign } from "./keys.js";

/** Behind the person's proxy, each device has a key of its own. */
export const isProxied = location.protocol === "https:";

let offered = null;

export const deviceId = () => localStorage.getItem("device") ?? undefined;

export async function keepDevice({ device, key }) {
  await keepKey(await sealed(key));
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
  for (const find of [() => offered && sealed(offered), keptKey]) {
    const key = await find();
    if (key && proof === (await sign(key, `server ${ourChallenge}`))) {
      // On a full disk, this tab still works.
      if (offered || localStorage.getItem("key")) await keepKey(key).catch(console.warn);
      return sign(key, `tab ${challenge}`);
    }
  }
  return null;
}
