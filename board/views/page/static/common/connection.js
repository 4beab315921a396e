// The one line to the server, which is dialled again whenever it drops.

import { answer, newChallenge, takeKeyFromAddress } from "./access.js";
import { say } from "./words.js";

const REDIAL_MS = 1000;
const SILENCE_MS = 40_000;
const MAX_MESSAGE_BYTES = 256 * 1024; // The server hangs up on a larger one.

/** The call went out, and no answer came. */
export class CutOff extends Error {}

class Offline extends Error {}

const calls = new Map();
const retractions = [];
let lastId = 0;
let trusted = null;

/** Nothing is queued: an answer must never go out later than the person thinks. */
export function call(action, parameters = {}) {
  return new Promise((resolve, reject) => {
    if (!trusted) throw new Offline(say("notConnected"));
    const message = JSON.stringify({ id: ++lastId, action, arguments: parameters });
    if (new Blob([message]).size > MAX_MESSAGE_BYTES) throw new Error(say("tooLarge"));
    calls.set(lastId, { resolve, reject });
    trusted.send(message);
  });
}

/** "Not connected" is true only until the line is back. Then `retract` must take it off the page. */
export function whenOutdated(error, retract) {
  if (error instanceof Offline) retractions.push(retract);
}

/** Put the error in the element, for as long as it holds. */
export function showError(element, error) {
  element.textContent = error.message;
  whenOutdated(error, () => element.textContent === error.message && element.replaceChildren());
}

/** `onLink` is told "live", "lost" or "locked". */
export function connect(listeners) {
  takeKeyFromAddress();
  addEventListener("hashchange", takeKeyFromAddress);
  dial(listeners);
}

function dial({ onLink, onFrame }) {
  const socket = new WebSocket(`ws://${location.host}/live`);
  const challenge = newChallenge();
  let silence = setTimeout(hangUp, SILENCE_MS, "lost");

  function hangUp(link) {
    clearTimeout(silence);
    socket.onclose = socket.onmessage = trusted = null;
    socket.close();
    for (const { reject } of calls.values()) reject(new CutOff(say("lostMidway")));
    calls.clear();
    onLink(link);
    setTimeout(dial, REDIAL_MS, { onLink, onFrame });
  }

  async function shakeHands(message) {
    socket.onmessage = null;
    const proof = await answer(challenge, message);
    if (!socket.onclose) return;
    if (!proof) return hangUp("locked");
    socket.send(JSON.stringify({ proof }));
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    trusted = socket;
    for (const retract of retractions.splice(0)) retract();
    onLink("live");
  }

  function receive({ frame, id, result, error }) {
    clearTimeout(silence);
    silence = setTimeout(hangUp, SILENCE_MS, "lost");
    if (frame) onFrame(frame);
    if (error) calls.get(id)?.reject(new Error(error));
    else calls.get(id)?.resolve(result);
    calls.delete(id);
  }

  socket.onopen = () => socket.send(JSON.stringify({ challenge }));
  socket.onmessage = ({ data }) => shakeHands(JSON.parse(data));
  socket.onclose = () => hangUp("lost");
}
