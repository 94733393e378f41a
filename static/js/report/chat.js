// The thread beside a report. The server renders each turn; only a draft is written in here, as it streams.
import { byId } from "../dom.js";
import { answerTo, showRefusal } from "../forms.js";
import { evidenceFor, sourceLabel } from "./passages.js";
import { onAskAbout } from "./selection.js";

const [panel, turns, scroller, composer, about] = ["thread", "turns", "thread-scroll", "message-form", "about"].map(byId);
const OPEN_KEY = `thread ${location.pathname}`;
const RETRY_MS = 2000;
let stream;

function setOpen(isOpen) {
  if (panel.hidden !== isOpen) return;
  panel.hidden = !isOpen;
  byId("talk").ariaExpanded = isOpen;
  sessionStorage.setItem(OPEN_KEY, isOpen ? "open" : "");
  if (isOpen) load();
}

function talk() {
  setOpen(true);
  byId("unpin").click();
  composer.message.focus({ preventScroll: true });
}

/** Takes the turns anew, from the one with the id `since` on. */
async function load(since = 0) {
  stream?.close();
  const response = await fetch(`${panel.dataset.address}?since=${since}`).catch(() => null);
  if (!response) return setTimeout(load, RETRY_MS, since);
  if (!response.ok) return;
  const html = await response.text();
  for (const turn of [...turns.children]) if (turn.dataset.turn >= Number(since)) turn.remove();
  turns.insertAdjacentHTML("beforeend", html.trim());
  turns.ariaBusy = null;
  for (const chip of turns.querySelectorAll(".cite")) chip.ariaLabel = sourceLabel(chip);
  const last = turns.lastElementChild;
  if (last) scroller.scrollTop = last.offsetTop;
  if (last?.dataset.events) follow(last);
}

function follow(turn) {
  const [text, status] = [turn.querySelector(".turn-draft"), turn.querySelector("[role=status]")];
  stream?.close();
  stream = new EventSource(turn.dataset.events);
  stream.onmessage = ({ data }) => {
    const { status: state, draft } = JSON.parse(data);
    if (state !== "queued" && state !== "running") return load(turn.dataset.turn);
    text.textContent = draft;
    status.textContent = status.dataset[draft ? "writing" : state];
    scroller.scrollTop = turn.offsetTop;
  };
  stream.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(load, RETRY_MS);
}

function setAbout(words) {
  composer.about.value = about.querySelector("q").textContent = words;
  about.hidden = !words;
}

function togglePassages(chip) {
  const turn = chip.closest(".turn");
  const wasOpen = chip.ariaExpanded === "true";
  for (const other of turn.querySelectorAll(".cite")) other.ariaExpanded = other === chip && !wasOpen;
  const region = turn.querySelector(".turn-evidence");
  region.replaceChildren(...(wasOpen ? [] : evidenceFor(chip)));
  region.scrollIntoView({ block: "nearest" });
}

function offerFollowUp(question) {
  if (getComputedStyle(panel).position === "fixed") setOpen(false);
  const field = byId("id_question");
  field.value = question;
  field.focus();
  field.scrollIntoView({ block: "center" });
}

panel.addEventListener("submit", async (event) => {
  const form = event.target;
  // Adding an answer reloads the page, which should then show the new section and not the old place.
  if ("inPlace" in form.dataset) return void (history.scrollRestoration = "manual");
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.ariaBusy = "true";
  const answer = await answerTo(form);
  form.ariaBusy = null;
  showRefusal(form, answer);
  if (!answer.next) return;
  if (form !== composer) return load();
  composer.message.value = "";
  setAbout("");
  load(turns.lastElementChild?.dataset.turn);
});

panel.addEventListener("click", (event) => {
  const [chip, offer] = [event.target.closest(".cite"), event.target.closest("[data-follow-up]")];
  if (offer) offerFollowUp(offer.dataset.followUp);
  if (!chip) return;
  event.preventDefault();
  togglePassages(chip);
});

function close() {
  setOpen(false);
  byId("talk").focus({ preventScroll: true });
}

panel.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close();
  // Safari ends a composition before its Enter arrives, and tells only by the code 229.
  if (event.key !== "Enter" || event.target !== composer.message || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  composer.requestSubmit();
});

about.querySelector("button").addEventListener("click", () => setAbout(""));
for (const button of document.querySelectorAll("[data-talks]")) button.addEventListener("click", () => (panel.hidden ? talk() : close()));
onAskAbout((words) => {
  setAbout(words);
  talk();
});
addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));
// As a sheet it would cover the report that the reader has come back to.
if (sessionStorage.getItem(OPEN_KEY) && getComputedStyle(panel).position !== "fixed") setOpen(true);
