// Comments appear and go as colleagues write and delete them.
import { byId } from "../dom.js";
import { takeParts } from "../forms.js";
import { whileShown } from "../polling.js";

whileShown(byId("to-comments").dataset.address, 2000, async ({ ids }) => {
  const shown = [...document.querySelectorAll(".comments > li")].map((comment) => comment.id);
  if (shown.length === ids.length && ids.every((id) => shown.includes(`comment-${id}`))) return;
  await takeParts(location.pathname, (part) => part.id.includes("comments"));
});
