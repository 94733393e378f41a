// Builds what a citation shows: the sentence's verdict, and its passages under their sources.
import { copyOf, dataOf, element, say } from "../dom.js";
import { closestSentence } from "./closest.js";

const ofReport = dataOf("evidence-data");
// How much of a passage a preview shows on each side of the marked sentence.
const CONTEXT = 110;

/** An answer in the thread brings its own. */
function dataFor(chip) {
  const own = chip.closest(".turn")?.querySelector("script");
  return own ? JSON.parse(own.textContent) : ofReport;
}

export const sourceLabel = (chip) => say("citation", dataFor(chip).sources[chip.dataset.source]);
export const reasonFor = (claim) => ofReport.sentences[claim.id.slice("s-".length)].reason;

/** The chip's own source comes first. A brief view has only that one, and only its first passage. */
export function evidenceFor(chip, { brief = false } = {}) {
  const { sentences, passages, sources } = dataFor(chip);
  const sentence = sentences[chip.dataset.sentence];
  const cited = sentence.passages.map((index) => passages[index]).filter((passage) => passage.source in sources);
  const keys = new Set([chip.dataset.source, ...(brief ? [] : cited.map((passage) => passage.source))]);
  const figures = [...keys].map((key) => {
    const own = cited.filter((passage) => passage.source === key).slice(0, brief ? 1 : undefined);
    return figure(sources[key], own.map((passage) => quote(passage, chip, brief)));
  });
  return [verdict(sentence), ...figures];
}

function verdict({ verdict, kind, reason }) {
  const name = kind === "analysis" && verdict !== "unsupported" ? kind : verdict;
  const line = copyOf("verdict", { verdict: say(name), reason });
  line.querySelector(".badge").classList.add(name);
  return line;
}

function figure({ number, kind, title, own_title: ownTitle, authors, paper_facts: paper = [], published, url, domain, retrieved }, quotes) {
  const dated = (day) => day && new Date(day).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium", timeZone: "UTC" });
  const stated = [ownTitle, authors.slice(0, 3).join(", "), ...paper, dated(published)];
  const facts = kind === "page" ? [domain, ...stated, retrieved && say("retrieved", { day: dated(retrieved) })] : [say(kind), ...stated];
  const origin = facts.filter(Boolean).join(" · ");
  const figure = copyOf("passage", { number, title, origin });
  figure.querySelector("[data-quotes]").append(...quotes);
  link(figure.querySelector("[data-original]"), url);
  return figure;
}

function quote({ source, start, end, page, place, quote: stored }, chip, brief) {
  const { sources, formulas } = dataFor(chip);
  const text = stored.replace(/^# /gm, "");
  const [from, to] = closestSentence(text, wordsOf(chip.closest(".claim")));
  let [before, after] = [text.slice(0, from), text.slice(to)];
  if (brief && before.length > CONTEXT) before = `…${before.slice(-CONTEXT).replace(/^\S{1,20}\s/, "")}`;
  if (brief && to && after.length > CONTEXT) after = `${after.slice(0, CONTEXT).replace(/\s\S{1,20}$/, "")}…`;

  const block = copyOf("quote", { place });
  const mark = element("mark", "");
  mark.append(...typeset(text.slice(from, to), formulas));
  block.querySelector("blockquote").append(...typeset(before, formulas), mark, ...typeset(after, formulas));
  const { stored: address, calculation, has_original: hasOriginal } = sources[source];
  const span = `?start=${start}&end=${end}`;
  const inContext = `${address}${span}${chip.closest(".turn") ? "" : `&sentence=${chip.dataset.sentence}`}`;
  const onward = block.querySelector("a");
  onward.textContent = say(calculation ? "working" : "in-context");
  link(onward, calculation ?? (address && `${inContext}#passage`));
  if (hasOriginal && page && !brief) block.append(originalPage(`${address}pages/${page}${span}`, `${inContext}#original`));
  return block;
}

function originalPage(picture, address) {
  const anchor = Object.assign(copyOf("original-page"), { href: address });
  Object.assign(anchor.querySelector("img"), { src: picture, onerror: () => anchor.remove() });
  return anchor;
}

/** Strings and MathML, which the server has built. */
function typeset(text, formulas) {
  const written = Object.keys(formulas).find((formula) => text.includes(formula));
  if (!written) return [text];
  const math = () => document.createRange().createContextualFragment(formulas[written]);
  return text.split(written).flatMap((piece, index) => [...(index ? [math()] : []), ...typeset(piece, formulas)]);
}

function link(anchor, address) {
  if (address) anchor.href = address;
  else anchor.remove();
}

export function wordsOf(claim) {
  return [...claim.childNodes].filter((node) => !node.matches?.(".cite, .more-cites, .claim-mark")).map((node) => node.textContent).join("");
}
