// When the server cannot be reached, this shows a page that waits for it. It stores that page
// alone: nothing of the board, and no script that could be outdated by the time that it connects.

const WAITING = "/phone/waiting.html";
const STORED = [WAITING, "/phone/waiting.js", "/phone/waiting.css"];
const PATIENCE_MS = 10_000; // A computer that is asleep refuses nothing, and only stays silent.

addEventListener("install", (event) => {
  event.waitUntil(caches.open("waiting").then((cache) => cache.addAll(STORED)));
  skipWaiting();
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(pageOrWaiting(request));
  else if (STORED.includes(new URL(request.url).pathname)) event.respondWith(stored(request));
});

async function pageOrWaiting(request) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fetching = fetch(request);
  const response = await Promise.race([fetching, late]).catch(() => null);
  return response?.status < 500 ? response : ((await caches.match(WAITING)) ?? fetching);
}

const stored = async (request) => (await caches.match(request)) ?? fetch(request);
