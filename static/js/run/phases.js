// The run's stages, as prints along a trail.
import { byId, copyOf, say } from "../dom.js";

export class Phases {
  #items = new Map();

  #item(title) {
    if (!this.#items.has(title)) {
      this.#items.set(title, copyOf("phase", { title: say(`phase-${title}`) ?? title }));
      byId("phases").append(this.#items.get(title));
    }
    return this.#items.get(title);
  }

  #moving(moving) {
    byId("board").classList.toggle("moving", moving);
  }

  "workflow:meta"({ meta }) {
    for (const { title } of meta.phases ?? []) this.#item(title);
  }

  "workflow:phase:start"({ phase }) {
    // Stages that were announced and then not needed.
    const items = [...this.#items.values()];
    for (const earlier of items.slice(0, Math.max(0, items.indexOf(this.#item(phase))))) earlier.hidden = !earlier.className;
    this.#item(phase).hidden = false;
    this.#item(phase).className = "current";
    this.#item(phase).ariaCurrent = "step";
  }

  "workflow:phase:end"({ phase }) {
    this.#item(phase).className = "passed";
    this.#item(phase).ariaCurrent = null;
  }

  halt() { this.#moving(false); }
  "workflow:start"() { this.#moving(true); }
  "workflow:resume"() { this.#moving(true); }
  "workflow:waiting"() { this.#moving(false); }
  "workflow:error"() { this.#moving(false); }
  "workflow:end"() { this.#moving(false); }
}
