// Sorting and filtering the rows. The choices outlast a reload, which a correction causes.
import { byId, element, say } from "../dom.js";
import { body, has, heads, questions, rows, statusOf, textOf } from "./table.js";

const KEY = `grid ${location.pathname}`;
const [search, show, sort] = ["grid-search", "grid-show", "grid-sort"].map(byId);
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true, sensitivity: "base" });
const answersIn = (row) => [...row.cells].slice(1);
const filters = new Map([
  ["", () => true],
  ["unsupported", (row) => answersIn(row).some((cell) => has(cell, "unsupported"))],
  ["unread", (row) => answersIn(row).some((cell) => has(cell, "unread"))],
  ["unreviewed", (row) => answersIn(row).some((cell) => !has(cell, "reviewed") && !has(cell, "edited"))],
]);

function facetOf(cell) {
  const isCounted = !["number", "date"].includes(heads[cell.cellIndex].dataset.kind);
  return (isCounted && cell.dataset.value) || say(`cell-${statusOf(cell)}`);
}

function offerFacets(column) {
  const groups = Map.groupBy(rows, (row) => facetOf(row.cells[column]));
  if (groups.size < 2) return;
  const group = Object.assign(document.createElement("optgroup"), { label: questions[column] });
  for (const [facet, members] of groups) {
    const kept = new Set(members);
    filters.set(`${column} ${facet}`, (row) => kept.has(row));
    group.append(new Option(`${facet} (${members.length})`, `${column} ${facet}`));
  }
  show.append(group);
}

/** Cells without an answer come last in either direction. */
function sorted(column, direction) {
  const isNumber = heads[column].dataset.kind === "number";
  const keyed = rows.map((row) => {
    const cell = row.cells[column];
    const rank = cell.dataset.value ? 0 : column && has(cell, "label") ? 2 : 1;
    return { row, rank, key: cell.dataset.value ?? textOf(cell) };
  });
  const compare = (a, b) => (isNumber && !a.rank ? a.key - b.key : collator.compare(a.key, b.key));
  return keyed.sort((a, b) => a.rank - b.rank || direction * compare(a, b)).map(({ row }) => row);
}

function order() {
  const [column, way] = sort.value.split(" ");
  for (const head of heads) head.ariaSort = String(head.cellIndex) === column ? way : null;
  const wanted = way ? sorted(Number(column), way === "ascending" ? 1 : -1) : rows;
  if (wanted.some((row, place) => row !== body.rows[place])) body.append(...wanted);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const mentions = (row) => {
    const text = words.length ? [...row.cells].map(textOf).join(" ").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
  for (const row of rows) row.hidden = !(filters.get(show.value)(row) && mentions(row));
  byId("grid-count").textContent = say("rows-shown", { count: rows.filter((row) => !row.hidden).length, total: rows.length });
}

function offerSorting(head, column) {
  const [up, down] = ["ascending", "descending"].map((way) => `${column} ${way}`);
  sort.append(new Option(`↑ ${questions[column]}`, up), new Option(`↓ ${questions[column]}`, down));
  const button = element("button", questions[column]);
  button.addEventListener("click", () => {
    sort.value = { [up]: down, [down]: "" }[sort.value] ?? up;
    sort.dispatchEvent(new Event("input"));
  });
  head.replaceChildren(button);
}

export function watchArrangement(changed) {
  heads.forEach(offerSorting);
  for (let column = 1; column < heads.length; column++) offerFacets(column);
  const controls = [search, show, sort];
  const kept = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
  controls.forEach((control, place) => {
    control.value = kept[place] ?? "";
    if (control.selectedIndex < 0) control.value = "";
    control.addEventListener("input", () => {
      sessionStorage.setItem(KEY, JSON.stringify(controls.map(({ value }) => value)));
      (control === sort ? order : filter)();
      changed();
    });
  });
  order();
  filter();
}
