// The podcast: its progress while it is made, and a script that follows the audio and can steer it.
import { byId } from "../dom.js";
import { follow, update } from "./later.js";

const player = byId("podcast-player");

function markSpoken({ target: audio }) {
  // A browser may land a seek a hair before the line's start.
  const started = [...player.querySelectorAll("[data-start]")].findLast((button) => button.dataset.start <= audio.currentTime + 0.05);
  const line = started?.closest("li");
  if (!line || line.ariaCurrent) return;
  player.querySelector("[aria-current]")?.removeAttribute("aria-current");
  line.ariaCurrent = "true";
  // Only the script moves, never the page, and not under the reader's pointer.
  const script = line.parentElement;
  if (!script.matches(":hover")) script.scrollTop = line.offsetTop - script.clientHeight / 3;
}

// Media events do not bubble, and the player may be replaced.
player.addEventListener("timeupdate", markSpoken, { capture: true });
player.addEventListener("click", ({ target }) => {
  const button = target.closest("li")?.querySelector("[data-start]");
  if (!button || !getSelection().isCollapsed) return;
  const audio = player.querySelector("audio");
  audio.currentTime = button.dataset.start;
  // If it cannot play, its own controls say so.
  audio.play().catch(() => {});
});

const address = byId("podcast").dataset.progress;
if (address) {
  follow(address, (progress) => {
    update(byId("podcast-status"), progress.status);
    update(player, progress.player);
    byId("export-mp3").hidden = !player.querySelector("audio");
  });
}
