// The plan as a checklist, with a card for each researcher: its searches, and its sources as they arrive.
import { byId, copyOf, fill, say, webAddress } from "../dom.js";

class Card {
  status = "pending";
  #searches = new Map();
  #sources = new Map();

  constructor() {
    this.element = copyOf("step");
    this.element.addEventListener("click", () => (this.touched = true));
  }

  show(stopped) {
    const status = stopped && this.status === "running" ? "stopped" : this.status;
    const rows = [...this.#sources.values()];
    const counts = Object.entries({ read: "step-read", failed: "step-unreachable" }).map(([kind, word]) => {
      const count = rows.filter((row) => row.className === kind).length;
      return count && say(word, { count });
    });
    this.element.className = `step ${status}`;
    fill(this.element, { state: [say(`step-${status}`), ...counts].filter(Boolean).join(" · ") });
  }

  search(query, error) {
    fill(this.#row(this.#searches, query, "step-search", ".step-searches"), { query, error });
  }

  source({ key, url, title, status, reason }) {
    const address = webAddress(url);
    const row = this.#row(this.#sources, key, "step-source", ".step-sources");
    fill(row, { title: title || url, detail: [address?.hostname, reason].filter(Boolean).join(" · ") });
    row.className = status;
    if (address) row.querySelector("a").href = address;
  }

  #row(rows, key, template, list) {
    if (!rows.has(key)) rows.set(key, this.element.querySelector(list).appendChild(copyOf(template)));
    return rows.get(key);
  }
}

export class Steps {
  #cards = new Map();
  #planned = [];
  #stopped = false;
  #list = byId("plan").querySelector("ol");

  /** Sources that belong to no step, such as files, share one card. */
  #card(id) {
    const key = id ?? null;
    if (!this.#cards.has(key)) {
      const card = Object.assign(new Card(), { status: "done" });
      this.#cards.set(key, card);
      this.#list.append(fill(card.element, { title: say("other-sources") }));
    }
    return this.#cards.get(key);
  }

  #show() {
    for (const card of this.#cards.values()) card.show(this.#stopped);
    const done = this.#planned.filter((id) => this.#card(id).status === "done").length;
    const total = this.#planned.length;
    fill(byId("plan"), { count: total ? say("questions", { done, total }) : "" }).hidden = false;
  }

  #stop(stopped) {
    this.#stopped = stopped;
    if (this.#cards.size) this.#show();
  }

  plan({ steps }) {
    const ids = steps.map((step) => step.id);
    for (const id of this.#planned.filter((id) => !ids.includes(id))) {
      this.#card(id).element.remove();
      this.#cards.delete(id);
    }
    this.#planned = ids;
    for (const { id, title, status } of steps) {
      this.#card(id).status = status ?? "pending";
      fill(this.#card(id).element, { title });
    }
    this.#list.prepend(...ids.map((id) => this.#card(id).element));
    this.#show();
  }

  "plan:step"({ id, status }) {
    this.#card(id).status = status;
    this.#show();
  }

  search({ step, query }) {
    this.#card(step).search(query);
  }

  "search:done"({ step, query, error }) {
    this.#card(step).search(query, error);
  }

  source(event) {
    this.#card(event.step).source(event);
    this.#show();
  }

  reading({ step, missing }) {
    const wanted = [missing ?? []].flat().join("; ");
    fill(this.#card(step).element, { missing: wanted && say("missing", { missing: wanted }) });
  }

  // The research is over, and the draft needs the room.
  outline() {
    for (const card of this.#cards.values()) card.element.querySelector("details").open &&= Boolean(card.touched);
  }

  halt() { this.#stop(true); }
  "workflow:error"() { this.#stop(true); }
  "workflow:resume"() { this.#stop(false); }
}
