// Pages are built from their own <template>s, and text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

export const dataOf = (id) => JSON.parse(byId(id).textContent);

/** A copy of a template's element, with its slots filled. */
export function copyOf(id, texts = {}) {
  return fill(byId(id).content.firstElementChild.cloneNode(true), texts);
}

export function fill(element, texts) {
  for (const [name, text] of Object.entries(texts)) {
    const slot = element.querySelector(`[data-slot="${name}"]`);
    // Replacing text with the same text would drop the reader's selection.
    if (slot.textContent !== String(text ?? "")) slot.textContent = text ?? "";
  }
  return element;
}

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const words = new Map(
  [...document.querySelectorAll("template[data-words]")]
    .flatMap((template) => [...template.content.children])
    .map((word) => [word.dataset.word, word.textContent]),
);

/** A translated string of the page, with its {placeholders} filled; undefined if the page has none by that name. */
export function say(name, values = {}) {
  return words.get(name)?.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

export const number = (value) => value.toLocaleString(document.documentElement.lang);

/** The address as a URL, if it is one that may become a link. */
export function webAddress(text) {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
}
