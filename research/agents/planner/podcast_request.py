"""Tells a request for a podcast from a question about podcasts."""

import re

from research.flow.task import Task

# "Me a short, fun". Not "a report on podcasts", "the best podcast" or "something recommending a podcast".
ARTICLE = r"(?:an?|eine?n?|un[ae]?)"
JOINT = r"(?:the|on|about|of|for|to|über|für|zu[mr]?|von|sobre|para|de|del|sur|pour|des|du|le|el|den)"
KIND = rf"(?:(?:me|us|mir|uns) )?(?:bitte )?(?:{ARTICLE} (?:(?!(?:{ARTICLE}|{JOINT})\b)[\w'’-]+,? ){{0,3}}?)?"
# Only verbs of making: whoever says "give me" or "I need" may well be looking for one to listen to.
MAKE = r"(?:create|make|generate|produce|write|record|prepare|draft)"
MAKE_ZH = r"(?:生成|制作|创建|创作|录制|录|写|做)"
PLEASE_ZH = r"(?:请|麻烦|帮我|给我|为我|你|能否|可以)*"
ONE_ZH = r"(?:一?[个期份段篇集档])"
PODCAST_ZH = r"(?:播客|podcast)(?:脚本|节目|稿|文稿)?"
SUBJECT = r"(?P<subject>.+)"
THEN = r"(?: then)?(?: please)?"
A_PODCAST = r"an? podcast(?: script| episode)?"

# Not compiled here: that takes a tenth of a second, and few questions speak of podcasts.
REQUESTS = [
    r"(?:(?:please|can you|could you|would you|i (?:want|need) you to|i(?:'|’| woul)d like you to),? )*"
    rf"{MAKE} {KIND}podcast(?: script| episode)?(?: for (?:me|us))?"
    rf"(?::| about| on| covering| discussing| explaining| that explains|(?= comparing)) {SUBJECT}",
    rf"{SUBJECT}(?<=[.?!]){THEN} {MAKE} {A_PODCAST}[.!]*",
    rf"(?!.*\bhow\b)(?P<subject>[^,]+), and{THEN} {MAKE} {A_PODCAST}[.!]*",
    rf"{SUBJECT}(?:,? and|(?<=[.?!])){THEN} "
    rf"(?:(?:make|turn) (?:it|this)(?: into)? {A_PODCAST}|{MAKE} {A_PODCAST} (?:about|of|from) it)[.!]*",
    rf"{PLEASE_ZH}{MAKE_ZH}{ONE_ZH}?\s*(?:关于|有关|介绍){SUBJECT}的\s*{PODCAST_ZH}吗?\W*",
    rf"{PLEASE_ZH}(?:生成|{MAKE_ZH}{ONE_ZH})\s*{PODCAST_ZH}"
    rf"(?:：|:|[，,]?\s*(?:关于|介绍|聊聊|讲讲|主题是))\s*{SUBJECT}",
    rf"{SUBJECT}(?:[，,]|(?<=[。？?]))\s*(?:并且?|然后)?{PLEASE_ZH}{MAKE_ZH}成?{ONE_ZH}?{PODCAST_ZH}[。！.!]*",
    rf"(?:bitte )?(?:erstell|mach|erzeug|schreib|produzier|generier)(?:e|en sie)? "
    rf"{KIND}podcast(?:-?(?:skript|folge))? (?:über|zum thema|zu[mr]?) {SUBJECT}",
    rf"(?:kannst du|können sie) {KIND}podcast(?:-?(?:skript|folge))? (?:über|zum thema|zu[mr]?) {SUBJECT} "
    r"(?:erstellen|machen|erzeugen|schreiben|produzieren)\W*",
    # An infinitive alone is how people word a search: "créer un podcast sur Spotify".
    r"¿?(?:por favor,? )?(?:puedes (?:crear|hacer|generar|escribir|producir|grabar|preparar)"
    r"|cr[eé]a|haz|genera|escribe|produce|graba|prepara)(?:me)? "
    rf"{KIND}(?:(?:gui[oó]n|episodio) de )?p[oó]dcast (?:sobre|acerca de) {SUBJECT}",
    r"(?:(?:peux-tu|pouvez-vous) (?:cr[ée]er|faire|g[ée]n[ée]rer|[ée]crire|produire)"
    r"|cr[ée]ez?|fais|faites|g[ée]n[éèe]rez?|[ée]cri(?:s|vez)|produis)"
    rf"(?:-moi)? {KIND}(?:(?:script|épisode) de )?podcast (?:sur|à propos de|au sujet de) {SUBJECT}",
]
# Signs that the user means to make one themselves, and asks how or where.
OWN_PROJECT = re.compile(
    r"\b(?:do|can|should|would|will) (?:i|we) (?:need|start|begin|use|buy)\b|需要什么|需要哪些"
    r"|podcast on (?:an? budget|my |an? (?:phone|mac|laptop)|(?:spotify|youtube|zoom|iphone|android|mac)\W*$)",
    re.IGNORECASE,
)


def podcast_subject(question: str) -> str:
    """What the podcast is to be about. Nothing unless the question plainly orders one."""
    text = re.sub(r"[^\S\n]+", " ", question.strip())
    if not re.search(r"(?i)p[oó]dcast|播客", text) or OWN_PROJECT.search(text):
        return ""
    for request in REQUESTS:
        match = re.fullmatch(request, text, re.IGNORECASE | re.DOTALL)
        if match and re.search(r"\w", subject := match["subject"].strip(" ,")):
            return subject[0].upper() + subject[1:] if subject.split()[0].islower() else subject
    return ""


def take_podcast_request(task: Task) -> None:
    """So that the research is about the subject, and not about podcasts."""
    if subject := podcast_subject(task.question):
        task.question, task.options = subject, task.options.model_copy(update={"podcast": True})
