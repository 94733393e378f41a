// Editing: each sentence opens its dialog, and the page waits for a revision or a check.
import { byId, copyOf, dataOf } from "../dom.js";
import { follow, update } from "./later.js";

function openOnClick(text, button) {
  text.append(button);
  text.addEventListener("click", ({ target }) => {
    if (!target.closest("a, button") && getSelection().isCollapsed) button.click();
  });
}

/** Puts into the dialog the other passages that an unsupported sentence could cite, and says whether there are any. */
async function offerPassages(claim, number) {
  const region = byId("other-passages");
  if (region.dataset.number === number) return region.childElementCount > 0;
  region.dataset.number = number;
  region.replaceChildren();
  if (!claim.matches(".claim-unsupported")) return false;
  const response = await fetch(`${region.dataset.address}&number=${number}`).catch(() => null);
  const html = response?.ok && (await response.text());
  if (html && region.dataset.number === number) update(region, html);
  return region.childElementCount > 0;
}

function offerSentences(texts) {
  for (const claim of document.querySelectorAll("#article .claim")) {
    const number = claim.id.slice("s-".length);
    if (texts[number] === null) continue;
    const button = copyOf("sentence-button");
    Object.assign(button.dataset, { number, text: texts[number] });
    button.addEventListener("click", () => offerPassages(claim, number));
    openOnClick(claim, button);
    // The address names the sentence that was just changed.
    if (location.hash === `#${claim.id}` && claim.matches(".claim-edited")) {
      byId("offered").querySelector("button").addEventListener("click", () => button.click());
      offerPassages(claim, number).then((any) => (byId("offered").hidden = !any));
    }
  }
  openOnClick(document.querySelector("#article h1"), copyOf("title-button"));
}

// Loading the page anew would lose what is being typed, or stop the podcast.
function inUse() {
  return document.querySelector("dialog[open]") || byId("id_question").value || document.querySelector("audio")?.paused === false;
}

if (byId("sentence-texts")) offerSentences(dataOf("sentence-texts"));

const address = byId("editing").dataset.progress;
if (address) {
  follow(address, ({ busy, status }) => {
    if (!busy && !inUse()) return location.reload();
    update(byId("change-status"), status);
    if (busy) return;
    delete byId("editing").dataset.job;
    byId("changed").hidden = false;
  });
}
