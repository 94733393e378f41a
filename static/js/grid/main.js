// The grid is one stop for the Tab key. Arrows move within it, and an open evidence panel follows.
import { byId } from "../dom.js";
import { watchArrangement } from "./arranging.js";
import * as panel from "./panel.js";
import { body, frame, heads, questions, rows } from "./table.js";

const PAGE = 10;
const forward = getComputedStyle(frame).direction === "rtl" ? -1 : 1;
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -forward],
  ArrowRight: [0, forward],
  PageUp: [-PAGE, 0],
  PageDown: [PAGE, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};
const ACTIONS = { Enter: panel.open, " ": panel.open, r: panel.toggleReviewed, c: panel.correct };
const visibleRows = () => [heads[0].parentElement, ...body.rows].filter((row) => !row.hidden);
const stopOf = (cell) => cell.querySelector("button") ?? cell;
const within = (place, count) => Math.max(0, Math.min(place, count - 1));
let current = rows[0].cells[1];

function makeCurrent(cell) {
  stopOf(current).tabIndex = -1;
  current = cell;
  stopOf(cell).tabIndex = 0;
}

const reveal = () => current.scrollIntoView({ block: "nearest", inline: "nearest" });

function go(cell) {
  makeCurrent(cell);
  stopOf(cell).focus({ preventScroll: true });
  if (panel.isOpen() && cell.matches("td")) panel.open(cell);
  reveal();
  // Rows get their true heights only once they are near the view, which can push the cell out of it.
  requestAnimationFrame(() => requestAnimationFrame(reveal));
}

function close() {
  if (!panel.isOpen()) return;
  panel.close();
  stopOf(current).focus({ preventScroll: true });
}

frame.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [move, act] = [MOVES[event.key], current.matches("td") && (ACTIONS[event.key] ?? ACTIONS[event.key.toLowerCase()])];
  if (move || act) event.preventDefault();
  if (act) act(current);
  if (!move) return;
  const shown = visibleRows();
  const row = shown[within(shown.indexOf(current.parentElement) + move[0], shown.length)];
  go(row.cells[within(current.cellIndex + move[1], heads.length)]);
});

frame.addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  if (!cell || !getSelection().isCollapsed) return;
  if (cell.matches("td")) panel.open(cell);
  go(cell);
});
byId("unpin").addEventListener("click", close);
document.addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && close());

frame.before(byId("grid-tools"));
frame.after(byId("grid-keys"));
byId("grid-tools").hidden = byId("grid-keys").hidden = false;
Object.assign(frame.querySelector("table"), { role: "grid", ariaLabel: document.title });
// On a phone each row is a card, in which a cell stands under its question.
for (const cell of body.querySelectorAll("td")) cell.dataset.question = questions[cell.cellIndex];
watchArrangement(() => current.parentElement.hidden && makeCurrent(heads[current.cellIndex]));
for (const head of heads) stopOf(head).tabIndex = -1;
makeCurrent(visibleRows()[1]?.cells[1] ?? heads[0]);

// The address names a cell that was just corrected, or one that failed its check.
function showNamed() {
  const cell = byId(location.hash.slice(1))?.closest(".grid td");
  if (!cell) return;
  cell.parentElement.hidden = false;
  panel.open(cell);
  // The browser has put the cell at the top of the window, and so the questions above it.
  frame.scrollIntoView({ block: "nearest" });
  go(cell);
}
addEventListener("hashchange", showNamed);
addEventListener("pageshow", showNamed);
