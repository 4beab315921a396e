// Loads the page again, at the same address, once the server answers.

const RETRY_MS = 2000;
const PATIENCE_MS = 8000;

document.querySelector("p").textContent = localStorage.getItem("unreachable");

async function retry() {
  const asking = fetch("/", { method: "HEAD", signal: AbortSignal.timeout(PATIENCE_MS) });
  const response = await asking.catch(() => null);
  if (response?.status < 500) location.reload();
  else setTimeout(retry, RETRY_MS);
}

setTimeout(retry, RETRY_MS);
