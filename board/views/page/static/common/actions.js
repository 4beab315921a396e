// Small actions that cards and rows share, and the toast that reports on them.

import { call, showError } from "./connection.js";
import { byId, fill, h } from "./dom.js";
import { say } from "./words.js";

const TOAST_MS = 5000;
const UNDO_MS = 10_000;
/** The states of a reply or an instruction that has gone to the agent. */
export const TAKEN = ["sent", "delivered"];

let fading;

/** `undo` is offered beside the text, for longer than a toast usually stays. */
export function toast(text, { failed = false, undo = null } = {}) {
  const element = byId("toast");
  fill(element, text, undo && h("button.link", { click: undo, "data-shortcut": "u" }, say("undo")));
  element.classList.toggle("failed", failed);
  clearTimeout(fading);
  fading = setTimeout(() => element.replaceChildren(), undo ? UNDO_MS : TOAST_MS);
}

/** Report a change to a task, and offer to undo it. */
export function changed({ id, message }) {
  const undo = () => attempt(call("undo", { change_id: id }).then(toast));
  toast(message, { undo: once(undo) });
}

export const change = (action, parameters) => attempt(call(action, parameters).then(changed));

export function restore(cardIds) {
  const restoring = Promise.all(cardIds.map((id) => call("restore", { card_id: id })));
  return attempt(restoring, say("restored"));
}

/** Wait for some work, and report how it ended. */
export async function attempt(work, success = "") {
  try {
    await work;
    if (success) toast(success);
  } catch (error) {
    toast("", { failed: true });
    showError(byId("toast"), error);
  }
}

/** A dialog's form is sent once, and stays open with the reason if `send` fails. */
export function onSubmit(form, send) {
  const [button, problem] = [form.querySelector(".primary"), form.querySelector(".problem")];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    problem.textContent = "";
    button.disabled = true;
    try {
      await send();
      form.closest("dialog").close();
    } catch (error) {
      showError(problem, error);
    } finally {
      button.disabled = false;
    }
  });
}

/** The second half of a double click may land on whatever has taken the first one's place. */
export const once = (act) => (event) => event.detail > 1 || act(event);

export function link(label, shortcut, act) {
  const attributes = { click: once(act), "data-key": shortcut, "aria-keyshortcuts": shortcut };
  return h("button.link", attributes, say(label));
}

/** `coming` may be a promise, since Safari lets a write start only during the click itself. */
export async function copy(coming) {
  const blob = Promise.resolve(coming).then((text) => new Blob([text], { type: "text/plain" }));
  const writing = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const [text, isCopied] = await Promise.all([coming, writing.then(() => true, () => false), blob]);
  toast(say(isCopied ? "copied" : "copyRefused", { text }), { failed: !isCopied });
}

/** A link for each action that the server allows, and that is not a button of its own. */
export function actionLinks(listed) {
  const { key, unread } = listed;
  const links = {
    undo: ["bringBack", "u", () => restore(listed.dismissed)],
    resume: ["resume", "R", () => attempt(resume(listed.session))],
    copy: ["copyResume", "c", () => attempt(copy(call("resume_command", { key })))],
    jump: ["jump", "p", () => attempt(call("jump", { key }), say("jumped"))],
    mark: [unread ? "markRead" : "markUnread", "m", () => markRead(listed, unread)],
    edit: ["edit", "e", () => dispatchEvent(new CustomEvent("edit-task", { detail: key }))],
    untick: ["untick", "U", () => change("untick", { key })],
    archive: ["archive", "A", () => change("archive", { key })],
    remove: ["remove", "X", () => change("remove", { key })],
  };
  const allowed = Object.keys(links).filter((name) => listed.actions.includes(name));
  return [...itemLinks(listed), ...allowed.map((name) => link(...links[name]))];
}

/** A gate's card has a Refine of its own. */
function itemLinks({ item, source }) {
  if (!item || source === "gate") return [];
  const refine = link("refineItem", "F", () => dispatchEvent(new CustomEvent("refine-item", { detail: item })));
  const withdraw = () => attempt(call("withdraw", { key: item.key }).then(toast));
  return item.approved ? [refine, link("withdraw", "W", withdraw)] : [refine];
}

export const resumeLink = (session) => actionLinks({ session, actions: ["resume"] });

/** Where the server cannot reopen the session, it gives the command that does. */
async function resume(name) {
  const { command, message } = await call("resume", { name });
  if (command) await copy(command);
  else toast(message);
}

export function markRead({ reviewId }, read) {
  return attempt(call("mark_read", { review_id: reviewId, read }));
}
