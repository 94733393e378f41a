// The steps behind a report are fetched when their fold is first opened.
import { byId } from "../dom.js";

async function showSteps() {
  const [{ Board }, { storedEvents }] = await Promise.all([import("../run/board.js"), import("../run/feed.js")]);
  const board = new Board();
  // The report above has replaced the draft, and the page lists the notices itself.
  const superseded = ["draft", "notice"];
  for (const event of await storedEvents(byId("trail").dataset.progress)) {
    if (!superseded.includes(event.type)) board.show(event);
  }
}

byId("trail").addEventListener("toggle", () => showSteps().catch(() => (byId("offline").hidden = false)), { once: true });
