// Plays a run's stored events again.
import { byId } from "../dom.js";
import { Board } from "./board.js";
import { fetchProgress, storedEvents } from "./feed.js";
import { Meters } from "./meters.js";

const PAUSE_MS = 200;
// There are many of these and each shows little, so they go with the step before them.
const FOLDED = new Set(["draft", "usage"]);

const board = new Board();
const meters = new Meters();
let skipping = false;

async function play(events) {
  byId("played").max = events.length;
  for (const [index, event] of events.entries()) {
    if (index && !skipping && !FOLDED.has(event.type)) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    board.show(event);
    meters.show(event);
    byId("played").value = index + 1;
  }
  // A call that a cancel cut off was counted after the last event.
  fetchProgress(byId("run").dataset.progress, events.length).then(({ usage }) => usage.calls && meters.usage(usage), () => {});
  byId("skip").hidden = true;
  byId("outcome").hidden = false;
  if (skipping && !byId("ready")) byId("outcome").scrollIntoView();
}

byId("skip").addEventListener("click", () => {
  skipping = true;
  byId("ready")?.click();
});

storedEvents(byId("run").dataset.progress).then(play, () => (byId("offline").hidden = false));
