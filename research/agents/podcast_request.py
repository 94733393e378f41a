"""Tells a request for a podcast from a question about podcasts."""

import re

from research.flow.run import Run

# A few words such as "short" or "ten-minute". Not "a report on podcasts" or "the best podcast".
KIND = r"(?:(?!(?:the|on|about|of|for|to|über|zu[mr]?|von|sobre|de|del|sur|des|du)\b)[\w'’-]+,? ){0,4}?"
MAKE = r"(?:create|make|generate|produce|write|record|prepare|draft|give)"
MAKE_ZH = r"(?:生成|制作|创建|创作|录制|录|写|做)"
PLEASE_ZH = r"(?:请|麻烦|帮我|给我|为我|你|能否|可以)*"
ONE_ZH = r"(?:一?[个期份段篇集档])?"
PODCAST_ZH = r"(?:播客|podcast)(?:脚本|节目|稿|文稿)?"
SUBJECT = r"(?P<subject>.+)"

REQUESTS = [
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        r"(?:(?:please|can you|could you|would you),? )*"
        rf"(?:{MAKE}|i want|i need|i(?:'|’| woul)d like)(?: to {MAKE})? "
        rf"{KIND}podcast(?: script| episode)?(?: for (?:me|us))?"
        rf"(?::| about| on| covering| discussing| explaining| that explains|(?= comparing)) {SUBJECT}",
        rf"{SUBJECT}(?:, and| and(?= (?:make|turn) (?:it|this))|(?<=[.?!]))(?: then)?(?: please)? "
        rf"(?:{MAKE}(?: it| this)?|turn (?:it|this) into) an? podcast"
        r"(?: script| episode)?(?: (?:about|of|from) it)?\W*",
        rf"{PLEASE_ZH}{MAKE_ZH}{ONE_ZH}\s*(?:关于|有关|介绍){SUBJECT}的\s*{PODCAST_ZH}吗?\W*",
        rf"{PLEASE_ZH}{MAKE_ZH}{ONE_ZH}\s*{PODCAST_ZH}(?:：|:|[，,]?\s*(?:关于|介绍|聊聊|讲讲|主题是))\s*{SUBJECT}",
        rf"{SUBJECT}(?:[，,]|(?<=[。？?]))\s*(?:并且?|然后)?{PLEASE_ZH}{MAKE_ZH}成?{ONE_ZH}{PODCAST_ZH}\W*",
        rf"(?:bitte )?(?:erstell|mach|erzeug|schreib|produzier|generier)(?:e|en sie)? "
        rf"{KIND}podcast(?:-?(?:skript|folge))? (?:über|zum thema|zu[mr]?) {SUBJECT}",
        rf"(?:kannst du|können sie) {KIND}podcast(?:-?(?:skript|folge))? (?:über|zum thema|zu[mr]?) {SUBJECT} "
        r"(?:erstellen|machen|erzeugen|schreiben|produzieren)\W*",
        rf"¿?(?:por favor,? )?(?:puedes )?(?:cr[eé]a|haz|hacer|genera|escribe|produce|graba|prepara)(?:r|me)? "
        rf"{KIND}(?:(?:gui[oó]n|episodio) de )?p[oó]dcast (?:sobre|acerca de) {SUBJECT}",
        rf"(?:peux-tu |pouvez-vous )?(?:cr[ée]e[rz]?|fais|faites|faire|g[ée]n[éèe]re[rz]?|[ée]cri(?:s|vez|re)|produis)"
        rf"(?:-moi)? {KIND}(?:(?:script|épisode) de )?podcast (?:sur|à propos de|au sujet de) {SUBJECT}",
    )
]


def podcast_subject(question: str) -> str:
    """What the podcast is to be about, or nothing if the question asks for none."""
    text = re.sub(r"[^\S\n]+", " ", question.strip())
    for request in REQUESTS:
        if (match := request.fullmatch(text)) and re.search(r"\w", subject := match["subject"].strip(" ,")):
            return subject[0].upper() + subject[1:] if subject.split()[0].islower() else subject
    return ""


def take_podcast_request(run: Run) -> None:
    """So that the research is about the subject, and not about podcasts."""
    if subject := podcast_subject(run.question):
        run.question, run.options = subject, run.options.model_copy(update={"podcast": True})
