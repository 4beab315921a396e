// Wiring: each frame from the server goes to every part of the page.

import { offerProjects, setUpForm } from "./tasks/form.js";
import { drawArchived } from "./tasks/archived.js";
import { connect } from "./common/connection.js";
import { byId, h, keepingFocus, redraw, setText, show } from "./common/dom.js";
import { drawFilters, sendView, setUpFilters } from "./common/filters.js";
import { drawHistory } from "./tasks/history.js";
import { drawHits } from "./past/hits.js";
import { setUpKeyboard } from "./keyboard.js";
import { drawAccounts } from "./meters/meters.js";
import { drawNeeds } from "./cards/needs.js";
import { drawPane, setUpPane } from "./session/opening.js";
import { setUpRefining } from "./tasks/refining.js";
import { drawShelves } from "./tasks/shelves.js";
import { watchPlaces } from "./common/steadiness.js";
import { setUpTheme } from "./theme.js";
import { say, translatePage } from "./common/words.js";

const NAME = document.title;

function onFrame(frame) {
  show(document.querySelector("main"), true);
  keepingFocus(() => {
    const parts = [drawAccounts, drawNotices, drawNeeds, drawShelves, drawHits, drawArchived, drawFilters, offerProjects, drawHistory, drawPane];
    for (const draw of parts) draw(frame);
  });
  drawCount(frame.lists.needs.total, frame.error);
}

function drawNotices({ error, notices }) {
  redraw(byId("notices"), [error, notices], () => [
    error && h("li.failed", {}, error),
    ...notices.map((notice) => h("li", {}, notice)),
  ]);
}

function drawCount(count, isBlind) {
  document.title = [isBlind && "⚠", count && `(${count})`, NAME].filter(Boolean).join(" ");
  const icon = count ? "asking.svg" : "calm.svg";
  if (byId("icon").getAttribute("href") !== icon) byId("icon").href = icon;
  setText(byId("announcer"), count ? `${say("needs")}: ${count}` : "");
}

function onLink(link) {
  document.body.dataset.link = link;
  setText(byId("link"), link === "live" ? "" : say(link));
  if (link === "live") sendView();
  else document.title = `⚠ ${say("offline")} · ${NAME}`;
}

translatePage();
setUpTheme();
setUpFilters();
setUpForm();
setUpRefining();
setUpKeyboard();
watchPlaces();
setUpPane();
connect({ onFrame, onLink });
