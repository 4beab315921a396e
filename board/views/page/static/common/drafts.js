// What the person has typed and not sent. A tab's own copy outlives a reload. The copy that all
// tabs share, which is the one last typed in, outlives the tab.

const PREFIX = "draft ";
const STORES = [sessionStorage, localStorage];

export function loadDraft(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name));
}

export function saveDraft(name, draft) {
  dropDraft(name); // If this one is too large to store, an older one must not pass for it.
  try {
    for (const store of STORES) store.setItem(PREFIX + name, JSON.stringify(draft));
  } catch {}
}

/** The shared copy stays if it is another tab's. */
export function dropDraft(name) {
  const own = sessionStorage.getItem(PREFIX + name);
  if (!own || own === localStorage.getItem(PREFIX + name)) localStorage.removeItem(PREFIX + name);
  sessionStorage.removeItem(PREFIX + name);
}

export function allDrafts() {
  const keys = new Set(STORES.flatMap(Object.keys).filter((key) => key.startsWith(PREFIX)));
  return [...keys].map((key) => loadDraft(key.slice(PREFIX.length)));
}
