// A line for each thing that the run did. All but the newest are folded.
import { byId, copyOf, say } from "../dom.js";

const UNFOLDED = 9;

export class Activity {
  #fold = byId("activity").querySelector("details");
  #earlier = this.#fold.querySelector("ol");
  #latest = byId("activity").lastElementChild;
  #steps = new Map();
  #sources = new Set();
  #sections = new Map([["summary", say("summary")]]);

  #add({ sequence }, symbol, text) {
    const line = copyOf("activity-line", { text });
    const icon = line.querySelector("use");
    icon.setAttribute("href", icon.getAttribute("href").replace(/#.*/, `#${symbol}`));
    Object.assign(line.dataset, { sequence, symbol });
    this.#latest.append(line);
    byId("activity").hidden = false;
    if (this.#latest.children.length <= UNFOLDED) return;
    this.#earlier.append(this.#latest.firstElementChild);
    this.#fold.hidden = false;
    this.#fold.firstElementChild.textContent = say("earlier", { count: this.#earlier.children.length });
  }

  "workflow:start"(event) { this.#add(event, "hoof", say("started")); }
  "workflow:waiting"(event) { this.#add(event, "clock", say("waiting")); }
  "workflow:resume"(event) { this.#add(event, "play", say("resumed")); }
  "workflow:end"(event) { this.#add(event, "check", say("ended")); }
  "workflow:error"(event) { this.#add(event, "warning", event.error.message); }
  log(event) { this.#add(event, "info", event.message); }
  search(event) { this.#add(event, "search", say("searching", event)); }
  calculation(event) { this.#add(event, "sum", say("calculated", event)); }

  plan(event) {
    for (const { id, title } of event.steps) this.#steps.set(id, title);
    this.#add(event, "list", say("planned", { count: event.steps.length }));
  }

  outline(event) {
    for (const { id, heading } of event.sections) this.#sections.set(id, heading);
    this.#add(event, "pen", say("outlined"));
  }

  check(event) {
    const title = this.#sections.get(event.section) ?? "…";
    this.#add(event, event.unsupported ? "warning" : "check", say("checked-section", { title }));
  }

  "search:done"(event) {
    this.#add(event, event.error ? "warning" : "list", say(event.error ? "search-failed" : "found", event));
  }

  source(event) {
    // Every step that finds a page tells of it, for its own card, but it is fetched once.
    const source = JSON.stringify([event.status, event.url ?? event.key, event.title]);
    if (this.#sources.has(source)) return;
    this.#sources.add(source);
    const words = say(`source-${event.status}`, { title: event.title || event.url });
    this.#add(event, event.status === "failed" ? "warning" : "page", words);
  }

  reading(event) {
    this.#add(event, "book", say("kept", { title: this.#steps.get(event.step) ?? "…", count: event.passages }));
  }
}
