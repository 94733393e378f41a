// Editing: each sentence opens its dialog, and the page waits for a revision or a check.
import { byId, copyOf, dataOf } from "../dom.js";
import { follow, update } from "./later.js";

function offerSentences(texts) {
  for (const claim of document.querySelectorAll("#article .claim:not(.claim-label)")) {
    const button = copyOf("sentence-button");
    const number = claim.id.slice("s-".length);
    Object.assign(button.dataset, { number, text: texts[number] });
    claim.append(button);
    claim.addEventListener("click", ({ target }) => {
      if (!target.closest("a, button") && getSelection().isCollapsed) button.click();
    });
  }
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
