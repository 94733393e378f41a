"""The words and signs that a sentence asserts with, and those that deny or weaken it."""

import re

from research.text.quantities.numerals import half_width
from research.text.words import UNSPACED

TOKEN = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)*|[^\W_{UNSPACED}]+|[%$€£¥<>≤≥≠=+#?]|(?<!\w)[-−](?=\d)")
NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|nobody|nothing|cannot|without|nicht|nie|niemals|kein\w*|ohne|weder|nunca|"
    r"ning[uú]n\w*|sin|ni|pas|jamais|aucun\w*|sans|não|niet|geen|не|нет)\b|n['’]t\b|[不没未无非勿]|ない|ません",
    re.I,
)
# What makes the rest of a sentence less than an assertion.
QUALIFIER = re.compile(
    r"\b(?:if|unless|whether|when\w*|while|until|once|only|except\w*|provid\w+|assum\w+|suppos\w+|imagin\w+|"
    r"as long as|subject to|depend\w*|but|however|(?:al)?though|yet|would|could|might|may|should|perhaps|claim\w*|"
    r"alleg\w+|believ\w+|argu\w+|sa(?:y|ys|id)|according|th(?:ink|ought)\w*|wenn|falls|sofern|ob|nur|aber|laut|"
    r"si|solo|pero|según|salvo|aunque|selon|mais)\b|[若如假但仅只称]|除非|认为|前提",
    re.I,
)
DENIAL = re.compile(
    r"\b(?:myths?|false\w*|untrue|not true|wrong\w*|incorrect\w*|misconception\w*|debunk\w*|hoax|rumou?r\w*|"
    r"den(?:y|ie[sd])|disput\w+|refut\w+|retract\w+|mythos|falsch\w*|irrtum|mito|fals[oa]|faux)\b|谣|误区|不实|否认",
    re.I,
)


def tokens(text: str) -> list[str]:
    return TOKEN.findall(half_width(re.sub(r"\[\d{1,3}\]", "", text)))
