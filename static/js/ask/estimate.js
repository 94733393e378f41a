// Says how much of the chosen files would be read, and about what that costs. The question can be sent meanwhile.
import { byId, element, say } from "../dom.js";

const form = byId("ask");
const region = byId("estimate");
// Each attached file's tokens, or null where the server could not tell. It is sent once, and not kept there.
const measured = new WeakMap();
let latest;

async function post(address, body) {
  const response = await fetch(address, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function tokensOf(file) {
  if (!measured.has(file)) {
    const body = new FormData();
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.set("file", file);
    measured.set(file, post(region.dataset.measure, body).then(({ tokens }) => tokens, () => null));
  }
  return measured.get(file);
}

async function estimate(isStale) {
  const sizes = [];
  for (const file of [...byId("id_files").files]) {
    if (!measured.has(file)) region.replaceChildren(element("p", say("measuring"), "small muted"));
    sizes.push(await tokensOf(file));
    if (isStale()) return;
  }
  const address = new URL(region.dataset.estimate, location.href);
  address.searchParams.set("tokens", sizes.reduce((sum, size) => sum + size, 0));
  address.searchParams.set("unmeasured", sizes.filter((size) => size === null).length);
  address.searchParams.set("files", sizes.length);
  const choices = new FormData(form);
  choices.delete("files");
  // Only a grid's price depends on it: under the same question, the cells that it has are kept.
  if (!choices.get("columns")) choices.delete("question");
  for (let busy = true; busy && !isStale(); ) {
    const answer = await post(address, choices);
    if (!isStale()) region.innerHTML = answer.html;
    busy = answer.busy;
  }
}

export function showEstimate() {
  const turn = (latest = Symbol());
  const isStale = () => turn !== latest;
  // Files that would be refused are not sent to be measured.
  if (!byId("chosen-files").childElementCount || byId("id_files_errors").childElementCount) return region.replaceChildren();
  estimate(isStale).catch(() => isStale() || region.replaceChildren());
}
