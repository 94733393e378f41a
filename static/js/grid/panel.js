// A cell in the evidence panel: what it says, the passages behind it and, for the owner, what can be done with it.
import { byId, copyOf, element, say } from "../dom.js";
import { openDialog } from "../forms.js";
import { evidenceFor, reasonFor } from "../report/passages.js";
import { claimOf, has, questions, rows, statusOf, textOf } from "./table.js";

const panel = byId("evidence");
const dialog = byId("correct-cell");
let shown;
let saving = Promise.resolve();

export const isOpen = () => Boolean(shown);
const placeOf = (cell) => ({ row: rows.indexOf(cell.parentElement), column: cell.cellIndex - 1 });

export function open(cell) {
  shown?.classList.remove("opened");
  shown = cell;
  cell.classList.add("opened");
  const status = statusOf(cell);
  const chip = cell.querySelector(".cite");
  const about = { file: textOf(cell.parentElement.cells[0]), question: questions[cell.cellIndex], answer: textOf(cell) };
  const head = copyOf("cell-head", about);
  // A quotation is its own evidence, and "supported" would say that it answers.
  head.querySelector('[data-slot="answer"]').hidden = status === "closest";
  const [verdict, ...passages] = chip ? evidenceFor(chip) : [];
  const note = has(cell, "label") && has(cell, "edited") ? say("about-edited") : say(`about-${status}`);
  const meaning = status === "found" && chip ? verdict : element("p", [note, !chip && reasonFor(claimOf(cell))].filter(Boolean).join(" "), "verdict");
  byId("pinned").replaceChildren(head, meaning, ...(dialog ? [actions(cell)] : []), ...passages);
  panel.hidden = false;
  panel.classList.add("open");
  panel.scrollTop = 0;
}

export function close() {
  shown?.classList.remove("opened");
  shown = null;
  panel.classList.remove("open");
}

function actions(cell) {
  const row = copyOf("cell-actions");
  const [review, edit] = row.querySelectorAll("button");
  Object.assign(review, { hidden: statusOf(cell) === "unread", ariaPressed: has(cell, "reviewed") });
  review.addEventListener("click", () => toggleReviewed(cell));
  edit.addEventListener("click", () => correct(cell));
  return row;
}

export function correct(cell) {
  const text = has(cell, "label") ? "" : textOf(cell);
  const about = `${textOf(cell.parentElement.cells[0])} · ${questions[cell.cellIndex]}`;
  if (dialog) saving.then(() => openDialog(dialog, { ...placeOf(cell), text, about }));
}

function showReviewed(cell, reviewed) {
  claimOf(cell).classList.toggle("claim-reviewed", reviewed);
  if (cell === shown) panel.querySelector("[aria-pressed]").ariaPressed = reviewed;
  byId("grid-announcer").textContent = say(reviewed ? "now-reviewed" : "now-unreviewed");
}

/** Shown at once, and saved in turn, since each change names the version that the one before it made. */
export function toggleReviewed(cell) {
  if (!dialog || statusOf(cell) === "unread") return;
  const reviewed = !has(cell, "reviewed");
  const form = dialog.querySelector("form");
  showReviewed(cell, reviewed);
  saving = saving.then(async () => {
    const body = new FormData(form);
    for (const [name, value] of Object.entries({ ...placeOf(cell), reviewed })) body.set(name, value);
    const answer = await fetch(form.dataset.review, { method: "POST", body }).then((response) => response.json()).catch(() => ({}));
    Object.assign(byId("grid-error"), { hidden: Boolean(answer.version), textContent: answer.error ?? say("not-sent") });
    if (answer.version) form.elements.version.value = answer.version;
    else showReviewed(cell, !reviewed);
  });
}
