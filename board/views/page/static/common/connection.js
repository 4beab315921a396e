// The one line to the server, which is dialled again whenever it drops.

import { answer, deviceId, isProxied, keepDevice, newChallenge, takeKeyFromAddress } from "./access.js";
import { say } from "./words.js";

const REDIAL_MS = 1000;
const WATCH_MS = 1000;
const PING_MS = 5000;
const DIAL_MS = 15_000;
const MISSED_BEAT_MS = 20_000; // The server says something every 15 seconds.
const SILENCE_MS = 40_000;
const MAX_MESSAGE_BYTES = 256 * 1024; // The server hangs up on a larger one.

/** The call went out, and no answer came. */
export class CutOff extends Error {}

class Offline extends Error {}

const calls = new Map();
const retractions = [];
const listeners = [];
const latest = {};
let lastId = 0;
let line = null;
let trusted = null; // the line, once the server has proved itself
let heardAt, deadline, redial, release;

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

/** `onLink` is told "live", "lost", or that a key is lacking: "locked", or "unpaired" if proxied. */
export function connect(listener) {
  listen(listener);
  takeKeyFromAddress();
  addEventListener("hashchange", takeKeyFromAddress);
  for (const event of ["visibilitychange", "online"]) addEventListener(event, wake);
  addEventListener("pageshow", ({ persisted }) => persisted && wake());
  // By the clock, since a timer stands still while the device sleeps.
  setInterval(() => line && Date.now() > deadline && hangUp("lost"), WATCH_MS);
  dial();
}

/** One that comes late is first told how things stand. */
export function listen(listener) {
  listeners.push(listener);
  for (const [event, value] of Object.entries(latest)) listener[event]?.(value);
}

function tell(event, value) {
  latest[event] = value;
  for (const listener of listeners) listener[event]?.(value);
}

/** Trades a code for this device's own key, and connects with that. */
export function pair(code, name) {
  const socket = newSocket({ challenge: "", code, name });
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error(say("pairUnreachable")));
    setTimeout(socket.onclose, DIAL_MS);
    socket.onmessage = ({ data }) => {
      const given = JSON.parse(data);
      if (!given.key) return reject(new Error(say("pairRefused")));
      socket.onclose = null; // The server hangs up while the key is being stored.
      keepDevice(given).then(resolve).then(dial, reject);
    };
  });
}

/** After a sleep or a change of network, a dead line still looks open, and an old board current. */
function wake() {
  if (document.hidden) return;
  if (line && Date.now() - heardAt > MISSED_BEAT_MS) hangUp("lost");
  if (!line) return dial();
  if (!trusted) return;
  deadline = Math.min(deadline, Date.now() + PING_MS);
  call("ping").catch(() => {});
}

function newSocket(greeting) {
  const socket = new WebSocket(`${isProxied ? "wss" : "ws"}://${location.host}/live`);
  socket.onopen = () => socket.send(JSON.stringify(greeting));
  return socket;
}

function dial() {
  closeLine();
  const challenge = newChallenge();
  line = newSocket({ challenge, device: deviceId() });
  line.onmessage = ({ data }) => shakeHands(line, challenge, JSON.parse(data));
  line.onclose = () => hangUp("lost");
  expectWordIn(DIAL_MS);
}

function expectWordIn(milliseconds) {
  heardAt = Date.now();
  deadline = heardAt + milliseconds;
}

function closeLine() {
  clearTimeout(redial);
  if (!line) return;
  line.onclose = line.onmessage = null;
  line.close();
  line = trusted = null;
  for (const { reject } of calls.values()) reject(new CutOff(say("lostMidway")));
  calls.clear();
}

function hangUp(link) {
  closeLine();
  if (link !== "unpaired") redial = setTimeout(dial, REDIAL_MS);
  tell("onLink", link);
}

async function shakeHands(socket, challenge, message) {
  const noKey = isProxied ? "unpaired" : "locked";
  if (!message.proof) return hangUp(noKey); // At once, since the server now hangs up too.
  socket.onmessage = null;
  const proof = await answer(challenge, message).catch(console.warn);
  if (socket !== line) return;
  if (proof === undefined) return hangUp("lost"); // The browser's storage failed, and may recover.
  if (!proof) return hangUp(noKey);
  // These scripts are an earlier server's. What has been typed outlives the reload.
  if ((release ??= message.release) !== message.release) return location.reload();
  socket.send(JSON.stringify({ proof }));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  trusted = socket;
  expectWordIn(SILENCE_MS);
  for (const retract of retractions.splice(0)) retract();
  tell("onLink", "live");
}

function receive({ frame, id, result, error }) {
  expectWordIn(SILENCE_MS);
  if (frame) tell("onFrame", frame);
  if (error) calls.get(id)?.reject(new Error(error));
  else calls.get(id)?.resolve(result);
  calls.delete(id);
}
