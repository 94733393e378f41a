// A citation previews its passage on hover and focus, and pins it in the evidence panel on a click or tap.
import { byId, element, say } from "../dom.js";
import { evidenceFor, sourceLabel } from "./passages.js";

const MOST_CHIPS = 3;
const MARGIN = 12;
const article = byId("article");
const preview = byId("preview");
const panel = byId("evidence");
let previewed, pinned, timer;

function showPreview(chip) {
  hidePreview();
  if (chip === pinned) return;
  previewed = chip;
  chip.setAttribute("aria-describedby", preview.id);
  preview.replaceChildren(...evidenceFor(chip, { brief: true }));
  preview.hidden = false;
  const anchor = chip.getBoundingClientRect();
  const { width, height } = preview.getBoundingClientRect();
  const left = Math.min(anchor.left - width / 2, document.documentElement.clientWidth - width - MARGIN);
  const fitsBelow = anchor.bottom + height + MARGIN < innerHeight || anchor.top < innerHeight / 2;
  preview.style.left = `${scrollX + Math.max(MARGIN, left)}px`;
  preview.style.top = `${scrollY + (fitsBelow ? anchor.bottom + 8 : anchor.top - height - 8)}px`;
}

function hidePreview() {
  clearTimeout(timer);
  previewed?.removeAttribute("aria-describedby");
  previewed = null;
  preview.hidden = true;
}

function soon(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function pin(chip) {
  hidePreview();
  pinned?.closest(".claim").classList.remove("pinned");
  pinned = chip;
  chip.closest(".claim").classList.add("pinned");
  byId("pinned").replaceChildren(...evidenceFor(chip));
  panel.classList.add("open");
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
  // On a narrow screen the panel is a sheet, which must not cover the sentence.
  const covered = chip.getBoundingClientRect().bottom + MARGIN - panel.offsetTop;
  if (getComputedStyle(panel).position === "fixed" && covered > 0) scrollBy(0, covered);
}

function unpin() {
  if (!pinned) return;
  pinned.closest(".claim").classList.remove("pinned");
  pinned.focus({ preventScroll: true });
  pinned = null;
  panel.classList.remove("open");
  byId("pinned").replaceChildren();
}

function groupChips(claim) {
  const folded = [...claim.querySelectorAll(".cite")].slice(MOST_CHIPS - 1);
  if (folded.length < 2) return;
  const more = element("button", `+${folded.length}`, "more-cites");
  more.ariaLabel = say("more-citations", { count: folded.length });
  more.addEventListener("click", () => {
    for (const chip of folded) chip.classList.remove("folded");
    folded[0].focus();
    more.remove();
  });
  for (const chip of folded) chip.classList.add("folded");
  folded.at(-1).after(more);
}

// A grid opens its cells itself.
const outsideGrid = byId("grid-tools") ? ":not(.grid *)" : "";
for (const chip of article.querySelectorAll(`.cite${outsideGrid}`)) {
  chip.ariaLabel = sourceLabel(chip);
  chip.removeAttribute("title");
  chip.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && soon(() => showPreview(chip), 120));
  chip.addEventListener("pointerleave", () => soon(hidePreview, 250));
  chip.addEventListener("focus", () => chip.matches(":focus-visible") && showPreview(chip));
  chip.addEventListener("blur", () => preview.matches(":hover") || hidePreview());
  chip.addEventListener("click", (event) => {
    event.preventDefault();
    pin(chip);
  });
}
article.querySelectorAll(`.claim${outsideGrid}`).forEach(groupChips);

preview.addEventListener("pointerenter", () => clearTimeout(timer));
preview.addEventListener("pointerleave", () => soon(hidePreview, 250));
byId("unpin").addEventListener("click", unpin);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") (previewed ? hidePreview : unpin)();
});
