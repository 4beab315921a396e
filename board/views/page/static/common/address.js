// The open session is in the address, so that a reload, Back and a second tab all work.

const listeners = [];

/** `{session, tab}`; both are "" when only the lists show. */
export function address() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { session: parts.get("session") ?? "", tab: parts.get("tab") ?? "" };
}

export function addressOf(session, tab = "") {
  const parts = new URLSearchParams({ session, ...(tab && { tab }) });
  return session ? `#${parts}` : location.pathname;
}

/** The listeners have run by the time that it returns. Back skips a change of tab. */
export function go(session, tab = "") {
  const step = session === address().session ? "replaceState" : "pushState";
  history[step](null, "", addressOf(session, tab));
  for (const listener of listeners) listener();
}

/** The attributes of a link that opens a session here, or in a new tab as any link can. */
export function opening(session) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(session);
  };
  return { href: addressOf(session), click };
}

export function onAddress(listener) {
  listeners.push(listener);
  addEventListener("popstate", listener);
}
