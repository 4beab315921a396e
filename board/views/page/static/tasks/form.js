// The dialog that adds a hand-kept task, or edits one.

import { attempt, changed, onSubmit, toast } from "../common/actions.js";
import { call } from "../common/connection.js";
import { byId, h, redraw, setText } from "../common/dom.js";
import { dropDraft, loadDraft, saveDraft } from "../common/drafts.js";
import { view } from "../common/filters.js";
import { say } from "../common/words.js";

const LISTS = ["notes", "steps"];

const dialog = byId("task-dialog");
const form = dialog.querySelector("form");
const problem = form.querySelector(".problem");

let onlyProject = null;
let editing = null; // The task's key, and its fields as they were read.

const draftName = () => (editing ? `task ${editing.key}` : "task");
const typed = () => Object.fromEntries(new FormData(form));
const linesOf = (text) => text.split("\n").filter((line) => line.trim());
const textOf = (value) => [value].flat().join("\n");

export function setUpForm() {
  byId("add").addEventListener("click", () => {
    editing = null;
    const draft = loadDraft(draftName());
    const project = draft?.project || onlyProject || view.project || say("defaultProject");
    open({ ...draft, project }, "addTask", "add");
  });
  addEventListener("edit-task", ({ detail }) => attempt(edit(detail)));
  onSubmit(form, submit);
  form.addEventListener("input", () => saveDraft(draftName(), { ...typed(), was: editing?.was }));
  // Esc and a reload keep an edit for later, and Cancel gives it up.
  form.querySelector("[data-closes]").addEventListener("click", () => editing && dropDraft(draftName()));
}

export function offerProjects({ projects, ...frame }) {
  onlyProject = frame.onlyProject;
  redraw(byId("projects"), projects, () => projects.map((value) => h("option", { value })));
}

/** A field from a draft keeps what it was typed over, so that it overwrites no later change. */
async function edit(key) {
  const was = await call("task_fields", { key });
  editing = { key, was };
  const draft = loadDraft(draftName());
  const shown = { ...was };
  for (const name of Object.keys(draft?.was ?? {})) {
    if (draft[name] !== textOf(draft.was[name])) [shown[name], was[name]] = [draft[name], draft.was[name]];
  }
  open(shown, "editTask", "save");
}

function open(fields, heading, action) {
  for (const name of Object.keys(typed())) form.elements[name].value = textOf(fields[name] ?? "");
  // A task in the file may have neither.
  for (const name of ["title", "project"]) form.elements[name].required = !editing;
  setText(byId("task-heading"), say(heading));
  setText(form.querySelector(".primary"), say(action));
  problem.textContent = "";
  dialog.showModal();
  form.elements.title.focus();
}

async function submit() {
  const task = typed();
  for (const name of LISTS) task[name] = linesOf(task[name]);
  if (editing) changed(await call("edit", { ...editing, new: task }));
  else await add(task);
  dropDraft(draftName());
}

async function add({ notes, ...task }) {
  const title = await call("add", { ...task, note: notes.join("\n") });
  toast(say("added", { ...task, title }));
}
