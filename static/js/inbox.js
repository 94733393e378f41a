// Keeps the masthead's count current, and says which query is in view, whose news is thereby read.
import { byId } from "./dom.js";
import { whileShown } from "./polling.js";

const count = byId("unread");
const { address, query } = count.dataset;
const look = whileShown(`${address}?seeing=${query}`, 8000, ({ unread }) => (count.textContent = unread || ""));
if (query) look();
