// Follows later work on a report, such as its podcast or a revision, until that has ended.
import { isSignedOut } from "../unsent.js";

const POLL_MS = 700;

/** `show` is given each answer; the last one is not `busy`. */
export async function follow(address, show) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const response = await fetch(address).catch(() => null);
    if (response && !isSignedOut(response) && response.status === 404) return;
    const progress = response?.ok && (await response.json().catch(() => null));
    if (!progress) continue;
    show(progress);
    if (!progress.busy) return;
  }
}

/** Puts in HTML that our server rendered, unless its words are the same: that would take the focus from a button. */
export function update(region, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  if (fresh.content.textContent.trim() !== region.textContent.trim()) region.replaceChildren(fresh.content);
}
