// The page of a run that has no report yet.
import { byId, dataOf, say } from "../dom.js";
import { Board } from "./board.js";
import { Feed, fetchProgress } from "./feed.js";
import { Meters } from "./meters.js";

const UNDER_WAY = ["queued", "running"];
const WITH_REPORT = ["done", "partial"];
const SETTLING_MS = 1500;

const run = byId("run").dataset;
const first = dataOf("progress");
const board = new Board();
const meters = new Meters();
const feed = new Feed(run, { event: showEvent, progress: showProgress, trouble: showTrouble });
const serverLead = Date.parse(first.now) - Date.now();
const clock = setInterval(() => meters.showTime(Date.now() + serverLead), 500);

function showEvent(event) {
  board.show(event);
  meters.show(event);
  // The next poll would say so too, but by then the first steps stand under "Queued".
  if (event.sequence > first.sequence && ["workflow:start", "workflow:resume"].includes(event.type)) {
    if (UNDER_WAY.includes(run.status)) showStatus("running", say("running"));
    byId("queue").hidden = true;
  }
  if (event.type === "workflow:phase:start") byId("announcer").textContent = say(`phase-${event.phase}`) ?? event.phase;
}

function showProgress({ status, place, noWorker, sequence }) {
  byId("offline").hidden = true;
  byId("no-worker").hidden = !noWorker;
  byId("queue").hidden = !place;
  if (place) setText(byId("queue"), say("place", { place }));

  if (UNDER_WAY.includes(status) && UNDER_WAY.includes(run.status)) showStatus(status, say(status));
  else if (status !== run.status) leave(status);
  else if (status !== "waiting" && feed.last >= sequence) {
    finish();
    showFinalCost();
  }
}

function showStatus(status, words) {
  byId("status").className = `badge ${status}`;
  setText(byId("status"), words);
}

// A live region is read out again whenever it is written to.
function setText(region, text) {
  if (region.textContent !== text) region.textContent = text;
}

function showTrouble(error) {
  byId(error.gone ? "gone" : "offline").hidden = false;
  if (!error.gone) return;
  finish();
  board.halt();
  showStatus("cancelled", say("gone"));
  for (const stale of document.querySelectorAll("#queue, #no-worker, #offline, #review, .run-bar > .row")) stale.hidden = true;
}

// A call that a cancel cuts off is paid for, and is counted a moment after the run's last event.
function showFinalCost() {
  if (first.usage.calls) meters.usage(first.usage);
  if (run.status !== "cancelled") return;
  setTimeout(async () => {
    const progress = await fetchProgress(run.progress, feed.last).catch(() => first);
    if (progress.usage.calls !== first.usage.calls) location.replace(run.page);
  }, SETTLING_MS);
}

// What comes next, be it the report, a review or an error, is the server's to render.
function leave(status) {
  finish();
  const reading = scrollY > 200 || !getSelection().isCollapsed || document.querySelector("dialog[open]");
  if (!(reading && WITH_REPORT.includes(status))) return location.replace(run.page);
  showStatus(status, say("finished"));
  byId("ready").hidden = false;
}

function finish() {
  feed.stop();
  clearInterval(clock);
}

for (const event of first.events) feed.accept(event);
// Most runs leave the queue at once, so their place waits for the first poll.
showProgress({ ...first, place: null });
if (!feed.stopped) feed.start();
