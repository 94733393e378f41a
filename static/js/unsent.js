// Nothing that was typed is lost to an expired sign-in (portal/accounts/expiry.py). A form that leaves the page is kept
// in this tab until the next page shows whether it arrived. One that is sent in place just waits.
import { byId, copyOf, element, say } from "./dom.js";

const KEY = "unsent";
const TOKEN = "csrfmiddlewaretoken";
const AT_THE_DOOR = Boolean(document.querySelector("main.door"));

const isKept = ({ name, type }) => name && ![TOKEN, "once"].includes(name) && !["password", "file", "submit"].includes(type);
// A field named "action" hides the form's property of that name.
const addressOf = (form) => new URL(form.getAttribute("action") ?? "", location.href).pathname;

export const signInNotice = () => copyOf("signed-out");

/** For a page that polls: shows or hides the way to sign in, and tells whether it is needed. */
export function isSignedOut(response) {
  const needed = response.headers.has("Signed-Out");
  const shown = document.querySelector("#main > [data-signed-out]");
  if (!needed) shown?.remove();
  else if (!shown) byId("main").prepend(signInNotice());
  return needed;
}

// Signing in, in any tab, replaces the token that this page was made with.
document.addEventListener("submit", ({ target: form }) => {
  const token = [...document.cookie.matchAll(/(?:^|; )csrftoken=(\w+)/g)].at(-1)?.[1];
  if (token && form.elements[TOKEN]) form.elements[TOKEN].value = token;
}, true);

addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || AT_THE_DOOR || !form.elements[TOKEN]) return;
  const names = new Set([...form.elements].filter(isKept).map(({ name }) => name));
  const fields = [...new FormData(form)].filter(([name]) => names.has(name));
  const hadFiles = [...form.elements].some(({ files }) => files?.length);
  sessionStorage.setItem(KEY, JSON.stringify({ address: addressOf(form), fields, hadFiles }));
});

function refill(form, fields) {
  const values = new Map();
  for (const [name, value] of fields) values.set(name, [...(values.get(name) ?? []), value]);
  // A form whose rows come and go makes as many as it needs.
  form.dispatchEvent(new CustomEvent("refill", { detail: values }));
  for (const field of [...form.elements].filter(isKept)) {
    const typed = values.get(field.name) ?? [];
    if (["checkbox", "radio"].includes(field.type)) field.checked = typed.includes(field.value);
    else if (typed.length) field.value = typed.shift();
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

// Only now have the page's own modules run.
addEventListener("DOMContentLoaded", () => {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  if (kept && document.querySelector("[data-unsent]")) return sessionStorage.setItem(KEY, JSON.stringify({ ...kept, unsent: true }));
  if (kept?.unsent && AT_THE_DOOR) return;
  sessionStorage.removeItem(KEY);
  const form = kept?.unsent && [...document.forms].find((form) => form.elements[TOKEN] && addressOf(form) === kept.address);
  if (!form) return;
  refill(form, kept.fields);
  form.closest("dialog")?.showModal();
  if (!say("unsent-form")) return;
  const words = [say("unsent-form"), kept.hadFiles ? say("unsent-files") : ""].join(" ");
  const notice = Object.assign(element("p", words, "notice flash warning"), { role: "status" });
  // Beside what was typed; a lone button has no room for it.
  if (form.querySelector("textarea")) form.prepend(notice);
  else byId("main").prepend(notice);
  notice.scrollIntoView({ block: "center" });
});
