// The report's text as it is written. It is a model's raw Markdown, so it is tidied and shown as text.
import { byId, copyOf, fill, say } from "../dom.js";

function tidy(markdown) {
  return markdown
    .replace(/ ?\[p\d[\dp,; –-]{0,200}\]/g, "")
    .replace(/ ?\[(p[\dp,; –-]{0,200})?$/, "")
    .replace(/^\|?[ :|]*-{3}[ :|-]*(\n|$)/gm, "")
    .replace(/^\| ?(.*?) ?\|?$/gm, (_, row) => row.replaceAll("|", "·"))
    .replace(/^#{1,6} |\*\*|`/gm, "")
    .replace(/^[-*] /gm, "• ")
    .trim();
}

export class Draft {
  #sections = new Map();
  #list = byId("draft").querySelector("[data-sections]");

  #section(id) {
    if (!this.#sections.has(id)) {
      const element = copyOf("draft-section", { heading: id === "summary" ? say("summary") : "" });
      this.#list[id === "summary" ? "prepend" : "append"](element);
      this.#sections.set(id, { element, codePoints: [] });
    }
    return this.#sections.get(id);
  }

  outline({ title, sections }) {
    fill(byId("draft"), { title }).hidden = false;
    for (const { id, heading } of sections) fill(this.#section(String(id)).element, { heading });
  }

  draft({ section: id, offset, text }) {
    const section = this.#section(String(id));
    section.codePoints = [...section.codePoints.slice(0, offset), ...text];
    fill(section.element, { text: tidy(section.codePoints.join("")) });
    byId("draft").hidden = false;
  }

  check(event) {
    const section = this.#sections.get(String(event.section));
    if (section) fill(section.element, { check: say("checked", event) });
  }
}
