// The ask form: refuses what it can before sending, and never loses the chosen files to a refusal.
import { byId, dataOf, element, number, say } from "../dom.js";
import { signInNotice } from "../unsent.js";
import { uploadFaults } from "../uploads.js";
import "./columns.js";
import { showEstimate } from "./estimate.js";
import { watchFiles } from "./files.js";

const form = byId("ask");
const question = byId("id_question");
const limits = dataOf("limits");

function showErrors(id, messages) {
  const list = element("ul", "", "errorlist");
  list.append(...messages.map((message) => element("li", message)));
  byId(id).replaceChildren(...(messages.length ? [list] : []));
  return messages.length;
}

function checkQuestion() {
  const count = [...question.value].length;
  const faults = count > limits.characters ? [say("long-question", { count: number(count), limit: number(limits.characters) })] : [];
  question.ariaInvalid = faults.length > 0;
  return showErrors("id_question_errors", faults);
}

const checkFiles = () => showErrors("id_files_errors", uploadFaults([...byId("id_files").files], { ...limits, files: byId("id_columns").value ? limits.rows : limits.files }));

function showArguments() {
  for (const group of form.querySelectorAll("[data-workflow]")) {
    group.hidden = group.disabled = group.dataset.workflow !== byId("id_workflow").value;
  }
}

// A page that is loaded anew has an empty file field, so with files only the errors are taken from the answer.
async function sendInPlace() {
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.querySelector("#run, #article")) return location.assign(response.url);
  if (page.querySelector("[data-unsent]")) return byId("form_errors").replaceChildren(signInNotice());
  if (!page.getElementById("ask")) return showErrors("form_errors", [say(response.status === 413 ? "too-large" : "unsent")]);
  for (const errors of form.querySelectorAll("[data-errors]")) {
    errors.replaceChildren(...(page.getElementById(errors.id)?.children ?? []));
    if (errors.children.length) errors.closest("details")?.setAttribute("open", "");
  }
  form.querySelector(".errorlist")?.scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", async (event) => {
  if (checkQuestion() + checkFiles()) return event.preventDefault();
  if (!byId("id_files").files.length) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await sendInPlace().catch(() => showErrors("form_errors", [say("unsent")]));
  form.ariaBusy = null;
});

question.addEventListener("input", checkQuestion);
byId("id_workflow").addEventListener("change", showArguments);
addEventListener("pageshow", showArguments);
showArguments();
byId("columns").addEventListener("change", checkFiles);
watchFiles(() => {
  checkFiles();
  showEstimate();
});
form.addEventListener("change", ({ target }) => target.type === "file" || showEstimate());
showEstimate();
