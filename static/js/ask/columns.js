// A grid's columns. The form sends them as lines, in the way that --column takes them (research/report/columns.py).
import { byId, copyOf, dataOf } from "../dom.js";

const field = byId("id_columns");
const list = byId("column-list");
const TYPED = /^(.*\S) ?\[(yes\/no|number|date|[^[\]]*\|[^[\]]*)\]$/i;

const partsOf = (item) => item.querySelectorAll("input, select");

function lineOf(item) {
  const [question, kind, choices] = [...partsOf(item)].map(({ value }) => value.trim());
  const listed = choices.split(choices.includes("|") ? "|" : /[,，;；、]/).map((choice) => choice.trim());
  const typed = kind === "choice" ? [...listed, ...(listed.length < 2 ? [""] : [])].join(" | ") : kind;
  return question && typed ? `${question} [${typed}]` : question;
}

function keep() {
  for (const item of list.children) partsOf(item)[2].hidden = partsOf(item)[1].value !== "choice";
  field.value = [...list.children].map(lineOf).filter(Boolean).join("\n");
  byId("columns").hidden = !list.childElementCount;
  field.form.classList.toggle("asks-grid", Boolean(field.value));
}

function changed() {
  keep();
  list.dispatchEvent(new Event("change", { bubbles: true }));
}

function add(line = "", after = list.lastElementChild) {
  const item = copyOf("column");
  const [question, kind, choices] = partsOf(item);
  const [, asked = line, typed = ""] = TYPED.exec(line.trim()) ?? [];
  question.value = asked;
  kind.value = typed.includes("|") ? "choice" : typed.toLowerCase();
  choices.value = typed.includes("|") ? typed : "";
  item.querySelector("button").addEventListener("click", () => {
    item.remove();
    changed();
    byId(list.childElementCount ? "add-column" : "start-grid").focus();
  });
  if (after) after.after(item);
  else list.append(item);
  keep();
  return item;
}

function addAndFocus(after) {
  partsOf(add("", after))[0].focus();
}

function showLines(lines) {
  list.replaceChildren();
  for (const line of lines.split("\n").filter((line) => line.trim())) add(line);
  keep();
}

list.addEventListener("input", keep);
list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) field.form.requestSubmit();
  else addAndFocus(event.target.closest("li"));
});
// A pasted list becomes a column for each line.
list.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").split(/[\r\n\t]+/).filter((line) => line.trim());
  if (lines.length < 2) return;
  event.preventDefault();
  const item = event.target.closest("li");
  partsOf(lines.reduce((after, line) => add(line, after), item))[0].focus();
  if (!lineOf(item)) item.remove();
  changed();
});
for (const id of ["start-grid", "add-column"]) byId(id).addEventListener("click", () => addAndFocus());

// A template's columns are copied in, where they can be changed.
function takeTemplate() {
  const lines = dataOf("template-columns")[byId("id_template").value];
  if (!lines) return;
  byId("id_template").value = "";
  showLines([...new Set([...field.value.split("\n"), ...lines])].join("\n"));
}
byId("id_template").addEventListener("change", takeTemplate);

showLines(field.value);
takeTemplate();
// No element has this id, or the browser would move the focus there.
if (location.hash === "#new-column") addAndFocus();
