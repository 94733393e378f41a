// The library's page: the list follows what is typed, and keeps up while files are sent and indexed.
import { byId } from "../dom.js";
import { watchUploads } from "./upload.js";

const TYPING_PAUSE = 120;
const POLL_PAUSE = 2000;

const form = byId("search");
// What each live part last came as. One that is unchanged keeps its focus and what is unfolded.
const shown = new Map();
let timer;
let asking;

async function refresh() {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  try {
    const response = await fetch(location.href, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // The sign-in has expired, or the collection is no longer shared.
    if (response.redirected || response.status === 404) return location.reload();
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      if (!fresh || (part.dataset.live === "when-filled" && !fresh.childElementCount)) continue;
      if (shown.get(part) === fresh.textContent) continue;
      shown.set(part, fresh.textContent);
      part.replaceChildren(...fresh.childNodes);
    }
  } catch {
    if (signal.aborted) return;
  }
  poll();
}

function refreshIn(pause) {
  clearTimeout(timer);
  timer = setTimeout(refresh, pause);
}

function poll() {
  if (document.querySelector("[data-waiting]")) refreshIn(POLL_PAUSE);
}

function search(event) {
  event.preventDefault();
  if (event.isComposing) return;
  const address = new URL(form.action);
  address.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", address);
  shown.clear();
  refreshIn(TYPING_PAUSE);
}

for (const type of ["input", "compositionend", "submit"]) form.addEventListener(type, search);
if (byId("upload")) watchUploads(() => refreshIn(0));
poll();
