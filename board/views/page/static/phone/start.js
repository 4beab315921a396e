// What the page needs on a paired device. An app on the home screen has no Reload button, so a
// load that fails must try again by itself. This imports nothing in advance, and so runs even then.

const RETRY_MS = 3000;

async function start() {
  const parts = ["../common/words.js", "./pairing.js", "./linked.js", "../main.js"];
  const [{ say }, pairing, linked] = await Promise.all(parts.map((part) => import(part)));
  pairing.setUpPairing();
  linked.setUpLinkedCard();
  localStorage.setItem("unreachable", say("unreachable")); // for waiting.js
  // The only policy that the page may make, and it can name nothing but this file.
  const rules = { createScriptURL: () => "worker.js" };
  const policy = window.trustedTypes?.createPolicy("worker", rules) ?? rules;
  // A private tab, or a certificate that was only waved through, allows no worker.
  navigator.serviceWorker?.register(policy.createScriptURL("")).catch(() => {});
}

if (location.protocol === "https:") {
  try {
    await start();
  } catch (error) {
    setTimeout(() => location.reload(), RETRY_MS);
    throw error;
  }
}
