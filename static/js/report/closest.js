// Finds where to look in a long passage. It is a reading aid only: the verdict comes from the check.

const ENOUGH_IN_COMMON = 0.35;

// Runs of three characters serve every script, with or without spaces between words.
function trigrams(text) {
  const letters = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
  return new Set(Array.from({ length: Math.max(0, letters.length - 2) }, (_, index) => letters.slice(index, index + 3)));
}

/** The start and end of the passage's sentence that is most like the claim, or [0, 0] if none is much like it. */
export function closestSentence(passage, claim) {
  const exact = passage.indexOf(claim.trim());
  if (exact >= 0) return [exact, exact + claim.trim().length];
  const wanted = [...trigrams(claim)];
  let best = { shared: wanted.length * ENOUGH_IN_COMMON, span: [0, 0] };
  for (const { segment, index } of new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(passage)) {
    const held = trigrams(segment);
    const shared = wanted.filter((trigram) => held.has(trigram)).length;
    if (shared > best.shared) best = { shared, span: [index, index + segment.trimEnd().length] };
  }
  return best.span;
}
