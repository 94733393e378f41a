// Dialogs that a button fills, and forms that are sent without leaving the page (research/web/views/in_place.py).
import { byId, element, say } from "./dom.js";
import { signInNotice } from "./unsent.js";

/** The opener's data-action becomes the form's address, and each other value goes to the data-field of that name. */
export function openDialog(dialog, values) {
  const key = JSON.stringify(values);
  // A dialog that was closed by a slip still has what was typed, when the same button opens it again.
  if (dialog.filledWith !== key) {
    dialog.filledWith = key;
    if (dialog.querySelector("[data-field]")) dialog.querySelector("form").reset();
    dialog.querySelector("[data-refusal]")?.remove();
    if (values.action) dialog.querySelector("form").action = values.action;
    for (const field of dialog.querySelectorAll("[data-field]")) {
      field["value" in field ? "value" : "textContent"] = values[field.dataset.field] ?? "";
    }
  }
  dialog.showModal();
}

// A follow-up that is half written outlasts the reload after an edit.
const draft = document.querySelector("[data-draft]");
const DRAFT_KEY = `draft ${location.pathname}`;
if (draft) draft.value ||= sessionStorage.getItem(DRAFT_KEY) ?? "";
sessionStorage.removeItem(DRAFT_KEY);

/** Loads the page anew, and keeps the reader's place if it is this one. */
function show(address) {
  if (new URL(address, location.href).pathname !== location.pathname) return location.assign(address);
  if (draft?.value) sessionStorage.setItem(DRAFT_KEY, draft.value);
  history.replaceState(null, "", address);
  location.reload();
}

/** Takes only the data-swapped parts of the page at that address, so that the rest stays as the user has it. */
export async function takeParts(address, isWanted = () => true) {
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  for (const part of [...document.querySelectorAll("[data-swapped]")].filter(isWanted)) {
    part.replaceChildren(...page.getElementById(part.id).childNodes);
  }
}

async function swap(address, form) {
  const dialog = form.closest("dialog");
  await takeParts(address);
  form.reset();
  if (dialog.querySelector("[data-field]")) dialog.close();
  else if (!form.isConnected) dialog.focus();
  dialog.filledWith = null;
  byId(address.split("#")[1])?.scrollIntoView({ block: "nearest" });
}

export async function answerTo(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.action;
  try {
    const response = await fetch(address, { method: "POST", body: new FormData(form, submitter), redirect: "manual" });
    if (response.type === "opaqueredirect") return { signedOut: true };
    return response.status === 404 ? { error: say("not-found") } : await response.json();
  } catch {
    return { error: say("not-sent") };
  }
}

/** In the place of the form's last one. An answer that is no refusal only takes that away. */
export function showRefusal(form, { next, error, signedOut }) {
  form.querySelector("[data-refusal]")?.remove();
  if (next) return;
  const refusal = signedOut ? signInNotice() : Object.assign(element("p", error, "errorlist"), { role: "alert" });
  refusal.dataset.refusal = "";
  form.insertBefore(refusal, form.querySelector(":scope > .row"));
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("inPlace" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const answer = await answerTo(form, event.submitter);
  const { next } = answer;
  showRefusal(form, answer);
  if (next && !("swaps" in form.dataset)) return show(next);
  if (next) await swap(next, form).catch(() => show(next));
  form.ariaBusy = null;
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, isComposing, target }) => {
  if (key !== "Enter" || !(ctrlKey || metaKey) || isComposing) return;
  if (target.matches("[data-in-place] textarea, textarea#id_question")) target.form.requestSubmit();
});
