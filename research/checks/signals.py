"""Signs in the wording that evidence does not support a claim. None is proof, so a judge may overrule them."""

import re
from collections.abc import Sequence
from itertools import takewhile
from math import log
from operator import eq

from research.checks.quantities import Fit, may_be_count, sightings
from research.checks.statement import MOST_CHECKED, Statement, is_quantity
from research.text.assertions import NEGATION
from research.text.codes import codes, neighbours
from research.text.quantities.digits import Figure
from research.text.words import terms

NAME = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][\w&]+(?: [A-ZÀ-Þ][\w&]+){0,5}")
CLAUSE = re.compile(r"[,;:](?= )|[，；]| (?:but|and|while|although|though|aber|pero|mais) ")
BESIDE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[-/]")
NO_DENIAL = re.compile(
    r"not (?:only|just)|no (?:more|less|fewer) than|\bno\. ?\d|nicht nur|no s[oó]lo|不仅|不但|非常|未来", re.I
)
# Negations in other words: "did not sign" and "refused to sign" agree.
IMPLICIT_DENIAL = re.compile(r"\b(?:fail|refus|declin|reject|lack|un[a-z]{4}|impossible|rarely|yet to|free)", re.I)
# Words that begin with as many of the same letters are one: "philosopher" and "philosophy".
STEM = 5
# In sentences.
LONG = 25


def shares_little(claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether more of the claim's words are missing than a paraphrase explains.

    A line leaves much unsaid, while a long page holds most words by chance: the longer, the fewer may be missing.
    Short claims get leeway, since one synonym is much of them.
    """
    words, known = _words(claim), frozenset().union(*(item.terms for item in evidence))
    stems = {term[:STEM] for term in known}
    missing = sum(word[:STEM] not in stems for word in words)
    if claim.language in ("zh", "ja", "ko"):
        # Their terms are pairs of characters, of which a new word order alone changes many.
        return missing > 0.75 * (len(words) + 2)
    allowed = max(0.96 - 0.1 * log(len(known) + 1), 0.3)
    return missing > allowed * (len(words) + 2) or missing == len(words) > 2


def missing_name(claim: Statement, evidence: Sequence[Statement], asked: Sequence[Statement]) -> str:
    """A passage often leaves its subject unnamed, so a missing name counts only if another stands in its place."""
    if claim.language == "de":  # Every noun has a capital.
        return ""
    known = frozenset().union(*(item.terms for item in [*evidence, *asked]))
    missing = [
        name
        for name in NAME.finditer(claim.text)
        if (words := terms(name[0], claim.language)) and known.isdisjoint(words)
    ]
    closest = [item.sentence(index) for item, index in _closest(claim, evidence, 0.5)]
    for name in missing[:MOST_CHECKED]:
        for rival in (rival for sentence in closest for rival in NAME.finditer(sentence)):
            words = terms(rival[0], claim.language)
            if words and claim.terms.isdisjoint(words) and _same_neighbours(name, rival):
                return name[0]
    return ""


def misplaced(figure: Figure, claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether the evidence has the figure only where it speaks of something else."""
    seen = [(item, other) for item, other, fit in sightings(figure, evidence) if fit >= Fit.ROUNDED]
    if not seen or may_be_count(figure):
        return False
    if figure.form != "name" and all(_is_of_neighbour(other, item, claim) for item, other in seen):
        return True
    words, claimed = _words(claim), {other.value for other in claim.undated_figures}
    rivals = {
        item: [other for other in item.undated_figures if other.value not in claimed and _same_kind(figure, other)]
        for item in evidence
    }
    shared = max(len(words & item.sentence_terms[item.sentence_at(other.start)]) for item, other in seen)
    # In "A costs $8,021 and B $9,909" most words belong to another figure, and so exact a one is no coincidence.
    if shared and len(claimed) > 1 and figure.form == "digits" and len(f"{figure.value:.0f}".rstrip("0")) > 2:
        return False
    echo = max(_echo(figure, other) for _, other in seen)
    if any(_echo(figure, rival) >= echo + 2 for others in rivals.values() for rival in others):
        return True
    if shared or echo >= 2:
        return False
    # A long page holds most small numbers somewhere. Its year may date all that it says, though.
    if figure.form != "year" and all(len(item.sentences) > LONG for item, _ in seen):
        return True
    closest = _closest(claim, evidence, 0.3)
    return any(item.sentence_at(rival.start) == index for item, index in closest for rival in rivals[item])


def flips_negation(claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether the clause that says nearly the same as the claim says it with the other sign."""
    closest = [item.sentence(index) for item, index in _closest(claim, evidence, 0.7)]
    clauses = {clause: _affirmed(clause, claim.language) for text in closest for clause in CLAUSE.split(text)}
    for mine in CLAUSE.split(claim.text)[:MOST_CHECKED]:
        words = _affirmed(mine, claim.language)
        alike = [clause for clause, theirs in clauses.items() if len(words & theirs) >= 0.8 * len(words) > 1]
        if alike and all(_opposed(mine, clause) for clause in alike):
            return True
    return False


def _is_of_neighbour(figure: Figure, item: Statement, claim: Statement) -> bool:
    """Whether its sentence has another code of the series in place of each of the claim's."""
    sentence, own = item.sentence(item.sentence_at(figure.start)), codes(claim.text)[:MOST_CHECKED]
    return bool(own) and all(neighbours(code, sentence) for code in own)


def _opposed(one: str, other: str) -> bool:
    denies = [bool(NEGATION.search(NO_DENIAL.sub("", clause))) for clause in (one, other)]
    return denies[0] != denies[1] and set(IMPLICIT_DENIAL.findall(one)) == set(IMPLICIT_DENIAL.findall(other))


def _affirmed(clause: str, language: str) -> set[str]:
    return set(terms(NEGATION.sub("", clause), language))


def _words(claim: Statement) -> frozenset[str]:
    return frozenset(term for term in claim.terms if not term[0].isdigit())


def _closest(claim: Statement, evidence: Sequence[Statement], share: float) -> list[tuple[Statement, int]]:
    """The three sentences with most of the claim's words, if they have that share of them."""
    words = _words(claim)
    items = (item for item in evidence if len(words & item.terms) >= share * len(words))
    scored = [(len(words & found), item, index) for item in items for index, found in enumerate(item.sentence_terms)]
    best = sorted(scored, key=lambda entry: -entry[0])[:3]
    return [(item, index) for score, item, index in best if score and score >= share * len(words)]


def _same_neighbours(one: re.Match[str], other: re.Match[str]) -> bool:
    before = len({tuple(m.string[max(m.start() - 40, 0) : m.start()].lower().split()[-2:]) for m in (one, other)}) == 1
    after = len({tuple(m.string[m.end() : m.end() + 40].lower().split()[:1]) for m in (one, other)}) == 1
    if " " in one[0] and " " in other[0]:
        return before and (after or one.start() > 0)
    # A sentence's first word has a capital anyway.
    return before and after and one.start() > 0


def _same_kind(figure: Figure, other: Figure) -> bool:
    return (figure.form == "year") == (other.form == "year") and figure.unit == other.unit and is_quantity(other)


def _echo(figure: Figure, other: Figure) -> int:
    """For how many words, outwards from the two figures, their texts run alike."""
    before = [BESIDE.findall(one.before.replace("–", "-"))[::-1] for one in (figure, other)]
    after = [BESIDE.findall(one.after.replace("–", "-")) for one in (figure, other)]
    return sum(len(list(takewhile(bool, map(eq, *side)))) for side in (before, after))
