"""Pages that answer 200 and are no evidence: errors, bot checks, logins and empty shells for scripts."""

import re
from dataclasses import dataclass
from typing import Any

from research.messages import msg
from research.reading.parsers.html.metadata import Metadata
from research.reading.types import Content, Unreadable

# A real article may be about any of these, so only pages with little text are suspected.
SHORT = 600
BARE = 200
# With more text than this, a page that asks for money or describes a paper has shown the whole of it all the same.
LONGEST_EXCERPT = 6000
READ_ON = re.compile(
    r"(log ?in|sign (in|up)|subscribe|register|create (an|a free) account)( now)? to (continue|keep|read|unlock)"
    r"|(article|story|post|content) is (only )?(for|available to|reserved for) (paid |paying )?(subscribers|members)"
    r"|preview of subscription content|réservé aux abonnés|weiterlesen mit|(登录|订阅|付费)后?(继续)?(阅读|查看)全文",
    re.I,
)
NEEDS_SCRIPTS = msg("The page needs JavaScript to show its text.")
BOT_CHECK = msg("The site shows a check for bots instead of the page.")
# Anubis's challenge and its denial are long and come in many languages, but always hold this.
BOT_CHECK_ELEMENT = ".//script[@id='anubis_challenge']"
CAPTCHAS = {"g-recaptcha", "h-captcha", "cf-turnstile", "px-captcha", "captcha-delivery", "_Incapsula_", "awswaf"}
CAPTCHAS |= {"challenges.cloudflare", "challenge-platform/h/", "challenge-running"}
# The cause; the whole of a title, or of one of its parts; words that such a page addresses to its visitor.
WALLS = [
    (
        BOT_CHECK,
        r"just a moment|attention required|are you a (robot|human)|(robot|security|bot) check|human verification"
        r"|pardon our interruption|安全验证|访问验证",
        r"(verify|verifying|confirm|prove) (that )?you( a|')re (a |not a )?(human|robot|bot)|checking your browser"
        r"|unusual (traffic|activity) from your|complete the (security check|captcha)"
        r"|you have been blocked|请完成.{0,4}验证|(^|\n|# )are you (a )?(human|robot)\?|i('m| am) not a robot"
        r"|press (&|and) hold|solve (the|this) (captcha|puzzle)|(characters|letters) (that )?you see"
        r"|making sure you|if the site connection is secure|kein roboter|ein mensch sind|no eres un robot"
        r"|que eres (un )?humano|pas un robot|êtes (un )?humain|人机验证",
    ),
    (
        msg("The site shows an error page: the page was not found."),
        r"(error |http )?404( error)?|(error )?(404\W*)?((page|file|article) )?not found(\W*404\W*)?"
        r"|seite nicht gefunden|página no encontrada|page (introuvable|non trouvée)|页面(不存在|未找到)|找不到页面",
        r"(page|article) (that )?you('re| are| were)? (looking for|requested)"
        r"|requested (url|page) .{0,80}not (be )?found"
        r"|(this|that) page (does not|doesn't|no longer|could not be|can't be|cannot be) (exist|found)"
        r"|we (can't|cannot|couldn't|could not) find (the|that|this) page|(访问|查找)的页面不存在",
    ),
    (
        msg("The site shows an error page instead of the page."),
        r"(error )?([45]\d\d\W*)?(access denied|internal server error|bad gateway|service (temporarily )?unavailable"
        r"|too many requests|something went wrong|(under|down for) maintenance)|403\W*forbidden",
        r"please try again later|you (don't|do not) have permission to (access|view)|this domain (is|may be) for sale",
    ),
    (
        msg("The page needs a login or a subscription."),
        r"(please )?(log|sign) ?in( required| to .*)?|anmelden|iniciar sesión|登录",
        r"(log ?in|sign in|subscribe|register|create an account) to (continue|read|view|see|access|keep)"
        r"|you (must|need to) (be )?(log|sign)(ged|ed)? ?in|请先?登录|登录后(查看|继续)",
    ),
    (
        msg("The site asks for cookies instead of showing the page."),
        r"cookies? (are |is )?(required|disabled|absent|must be enabled|not enabled)",
        r"(^|[.!:] |\n|please |must |need to )(enable|allow|turn on) cookies"
        r"|cookies (must be|need to be|are not) (enabled|turned on)|cookies are (required|disabled)"
        r"|(site|page) requires cookies|(启用|开启) ?cookie",
    ),
    (
        NEEDS_SCRIPTS,
        r"loading|javascript (is )?(required|disabled)",
        r"(please|need to|must) (enable|turn on|activate) (javascript|js)|enable javascript (and|to|in)"
        r"|^loading\b.{0,30}$"
        r"|javascript (is|must be) (required|disabled|enabled|not available)"
        r"|(site|page|app) (requires|needs) javascript"
        r"|without javascript enabled|aktivieren sie javascript|(启用|开启) ?javascript",
    ),
]


@dataclass(frozen=True)
class Signs:
    """What tells of a wall in the parts of a page that are not its text."""

    challenge: bool
    captcha: bool
    password: bool
    scripts: bool

    @classmethod
    def of(cls, tree: Any) -> "Signs":
        sources = " ".join(tree.xpath("//script/@src | //iframe/@src | //div/@class | //div/@id", smart_strings=False))
        return cls(
            challenge=tree.find(BOT_CHECK_ELEMENT) is not None,
            captcha=any(name in sources for name in CAPTCHAS),
            password=bool(tree.xpath("//input[@type='password']") and not tree.xpath("//article")),
            scripts=bool(tree.xpath("//script[not(contains(@type, 'json'))] | //noscript")),
        )


def check_real_page(tree: Any, content: Content, signs: Signs, *, from_web: bool) -> None:
    if signs.challenge:
        raise Unreadable(BOT_CHECK)
    if not from_web:
        if signs.scripts and not content.text:
            raise Unreadable(NEEDS_SCRIPTS)
        return
    if len(content.text) > SHORT:
        return
    text = content.text.lower().replace("’", "'")
    names = [*re.split(r" [-|–—·:] |\|", content.title.lower()), text.partition("\n")[0]]
    if re.match(rf"{re.escape(names[0])}\W* (is|was) an? ", text):
        # An entry about something that has such a name.
        names = []
    if signs.captcha and len(text) < BARE:
        raise Unreadable(BOT_CHECK)
    for cause, title, words in WALLS:
        if re.search(words, text) or any(re.fullmatch(title, name.strip("# .!?…")) for name in names):
            raise Unreadable(cause)
    if signs.password and len(text) < BARE:
        raise Unreadable(msg("The page needs a login or a subscription."))
    if is_only_links(tree, content.text):
        raise Unreadable(NEEDS_SCRIPTS if signs.scripts else msg("The page holds no text."))


def is_excerpt(tree: Any, text: str, metadata: Metadata) -> bool:
    """A paywall's teaser, or a paper's abstract. It is evidence for what it says, but its silence proves nothing."""
    if len(text) > LONGEST_EXCERPT:
        return False
    is_paid = any(str(record.get("isAccessibleForFree")).lower() == "false" for record in metadata.records)
    is_locked = not {"locked", "metered"}.isdisjoint(metadata.values("article:content_tier"))
    is_paper = bool(metadata.values("citation_doi citation_pdf_url citation_journal_title"))
    return is_paid or is_locked or is_paper or bool(READ_ON.search(tree.text_content()))


def is_only_links(tree: Any, text: str) -> bool:
    linked = {word for link in tree.iter("a") for part in link.itertext() for word in part.split()}
    return set(text.split()) <= linked
