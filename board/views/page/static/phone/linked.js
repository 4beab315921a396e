// An alert's link names a card. It is brought into view, or the page says that it has gone.

import { toast } from "../common/actions.js";
import { address, addressOf } from "../common/address.js";
import { call, listen } from "../common/connection.js";
import { clearFilters, isNarrowed, showMore } from "../common/filters.js";
import { say } from "../common/words.js";

const linkedId = () => new URLSearchParams(location.hash.slice(1)).get("card");

let frame = null;

export function setUpLinkedCard() {
  addEventListener("hashchange", follow);
  listen({
    onFrame(latest) {
      frame = latest;
      follow();
    },
  });
}

/** The link may reach a tab that has slept, whose last frame is older than the card. */
function follow() {
  if (linkedId()) call("ping").then(reveal, () => {});
}

function reveal() {
  const [id, { session, tab }] = [linkedId(), address()];
  // Until the board is read whole and this session's cards are in, a missing one proves nothing.
  if (!id || !frame || frame.error || frame.pane.session !== session) return;
  const { shown, matching } = frame.lists.needs;
  const isOpen = frame.open.some(([, each]) => each === id) || frame.questions.includes(id);
  const element = document.querySelector(`[data-card="${CSS.escape(id)}"]`);
  if (isOpen && !element && !session) {
    if (isNarrowed()) return clearFilters();
    if (matching > shown.length) return showMore("needs");
  }
  history.replaceState(null, "", addressOf(session, tab));
  if (!isOpen) return sayGone(id);
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

/** Another card of the same session may be showing, and must not pass for this one. */
async function sayGone(id) {
  const reason = say(frame.dismissed.includes(id) ? "linkedCardDismissed" : "linkedCardGone");
  const who = await call("answered_by", { card_id: id }).catch(() => "");
  toast(`${reason} ${who}`, { failed: true });
}
