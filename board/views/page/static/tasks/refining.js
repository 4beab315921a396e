// The dialog that sends a Story or an Epic back to its design.

import { onSubmit, toast } from "../common/actions.js";
import { call } from "../common/connection.js";
import { byId, setText } from "../common/dom.js";
import { dropDraft, loadDraft, saveDraft } from "../common/drafts.js";
import { say } from "../common/words.js";

const dialog = byId("refine-dialog");
const form = dialog.querySelector("form");
const { reason } = form.elements;
const problem = form.querySelector(".problem");

let key = "";
const draftName = () => `refine ${key}`;

export function setUpRefining() {
  addEventListener("refine-item", ({ detail: item }) => {
    key = item.key;
    setText(byId("refine-heading"), say("refineHeading", { id: item.name }));
    reason.value = loadDraft(draftName())?.reason ?? "";
    problem.textContent = "";
    dialog.showModal();
  });
  form.addEventListener("input", () => saveDraft(draftName(), { reason: reason.value }));
  onSubmit(form, submit);
}

async function submit() {
  toast(await call("refine", { key, reason: reason.value }));
  dropDraft(draftName());
}
