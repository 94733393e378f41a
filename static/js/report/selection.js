// Offers to ask about the words that the reader has selected in the report.
import { byId } from "../dom.js";

const LONGEST = 2000;
// On a touch screen, room for the selection's own handles.
const BELOW = matchMedia("(pointer: coarse)").matches ? 32 : 8;
const button = byId("ask-about");

function selected() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  if (!range || !byId("article").contains(range.startContainer)) return {};
  const copy = range.cloneContents();
  for (const mark of copy.querySelectorAll(".cite, .more-cites, .claim-mark, .screen-only")) mark.remove();
  return { range, words: copy.textContent.replace(/\s+/g, " ").trim().slice(0, LONGEST) };
}

export function onAskAbout(ask) {
  let offered = "";
  function offer() {
    const { range, words } = selected();
    button.hidden = !words;
    if (!words) return;
    offered = words;
    const { left, width, bottom } = range.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - button.offsetWidth - 8;
    button.style.left = `${scrollX + Math.max(8, Math.min(left + (width - button.offsetWidth) / 2, furthest))}px`;
    button.style.top = `${scrollY + bottom + BELOW}px`;
  }
  document.addEventListener("selectionchange", offer);
  // The text can be selected before this script has loaded.
  offer();
  // A press would end the selection, and hide the button before its click.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    getSelection().removeAllRanges();
    ask(offered);
  });
}
