// What the person has typed and not sent. It is stored, so that it outlives a reload or a crash.

const PREFIX = "draft ";

export function loadDraft(name) {
  return JSON.parse(localStorage.getItem(PREFIX + name));
}

export function saveDraft(name, draft) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(draft));
  } catch {
    dropDraft(name); // Too large to store. An older version must not pass for it.
  }
}

export function dropDraft(name) {
  localStorage.removeItem(PREFIX + name);
}

export function allDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => loadDraft(key.slice(PREFIX.length)));
}
