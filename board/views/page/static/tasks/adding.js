// The dialog that adds a hand-kept task.

import { toast } from "../common/actions.js";
import { call, showError } from "../common/connection.js";
import { byId, h, redraw } from "../common/dom.js";
import { dropDraft, loadDraft, saveDraft } from "../common/drafts.js";
import { view } from "../common/filters.js";
import { say } from "../common/words.js";

const DRAFT = "task";

const dialog = byId("add-dialog");
const form = dialog.querySelector("form");

let onlyProject = null;

export function setUpAdding() {
  byId("add").addEventListener("click", () => {
    form.elements.project.value ||= onlyProject || view.project || say("defaultProject");
    dialog.showModal();
  });
  form.addEventListener("submit", add);
  form.addEventListener("input", () => saveDraft(DRAFT, Object.fromEntries(new FormData(form))));
  for (const [name, value] of Object.entries(loadDraft(DRAFT) ?? {})) {
    form.elements[name].value = value;
  }
}

export function offerProjects({ projects, ...frame }) {
  onlyProject = frame.onlyProject;
  redraw(byId("projects"), projects, () => projects.map((value) => h("option", { value })));
}

async function add(event) {
  event.preventDefault();
  const task = Object.fromEntries(new FormData(form));
  const problem = form.querySelector(".problem");
  const button = form.querySelector(".primary");
  problem.textContent = "";
  button.disabled = true;
  try {
    await call("add", { ...task, steps: task.steps.split("\n").filter((step) => step.trim()) });
    form.reset();
    dropDraft(DRAFT);
    dialog.close();
    toast(say("added", task));
  } catch (error) {
    showError(problem, error);
  } finally {
    button.disabled = false;
  }
}
