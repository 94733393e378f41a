// Marks the section that is being read.
import { byId } from "../dom.js";

const outline = byId("outline");
const links = [...outline.querySelectorAll("a")];
const sectionOf = (link) => byId(link.hash.slice(1));

function markCurrent() {
  const current = links.findLast((link) => sectionOf(link).getBoundingClientRect().top < innerHeight / 3) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
}

addEventListener("scroll", markCurrent, { passive: true });
markCurrent();

outline.addEventListener("click", ({ target }) => {
  if (!links.includes(target)) return;
  if (outline.matches(":popover-open")) outline.hidePopover();
  sectionOf(target).closest("details")?.setAttribute("open", "");
});
