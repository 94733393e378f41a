"""Whether a sentence without a citation states a fact, and so ought to have one."""

import re

from research.checks.quotations import quotations
from research.checks.statement import Statement
from research.text.names import names
from research.text.words import base_language

NO_ASSERTION = re.compile(
    r"[?？:：]\W*$|^(?:let|consider|imagine|please|see|note|thanks?|read|written by|by|prepared|last updated)\b"
    r"|\b(?:this (?:report|note|memo|article|section|paper|brief\w*|document|post)|the following"
    r"|(?:I|we) (?:\w+ )?(?:think|believe|feel|hope|recommend|suggest|like|will|turn|look)"
    r"|in (?:my|our) (?:view|opinion))\b|本(?:报告|文|节)|(?:我|我们)(?:认为|建议)",
    re.I,
)
OPINION = re.compile(
    r"\b(?:I|we|you|my|our|your|should|ought|must|might|perhaps|probably|arguably|seems?|worth|interesting|fascinating"
    r"|remarkable|impressive|exciting|beautiful|wonderful|best|overall|in (?:short|conclusion|summary))\b"
    r"|应该|值得|总之",
    re.I,
)
ASSERTION = re.compile(
    r"\b(?:caus|reduc|increas|prevent|contain|produc|employ|own|cure|kill|show|prove|doubl|halv)(?:e?[sd]|e)\b"
    r"|\b(?:(?:was|were|been) \w+(?:ed|t|n)|found|rose|fell|grew|won|became|died|studies"
    r"|the (?:first|only|most|\w{3,}est))\b|导致|位于|成立|发现|最[大高早多]",
    re.I,
)
# In bytes, as a heading or a caption is shorter in any script.
SHORTEST, SHORTEST_UNFINISHED = 15, 45


def states_fact(text: str, language: str, *, in_prose: bool = True) -> bool:
    """A cell or a list's item need not be a whole sentence."""
    is_finished = not in_prose or text.rstrip('"”’)').endswith((".", "!", "。", "！"))
    if NO_ASSERTION.search(text) or len(text.encode()) < (SHORTEST if is_finished else SHORTEST_UNFINISHED):
        return False
    code = base_language(language)
    stated = Statement(text, code, claim=True)
    if stated.dates or any(figure.form != "words" or figure.value > 10 for figure in stated.quantities):
        return True
    if OPINION.search(text) or not is_finished:
        return False
    return bool(stated.quantities or any(quotations(text)) or ASSERTION.search(text) or names(text, code))
