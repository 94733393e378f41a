"""How pages show times, money and links."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from research.publishing.formulas import with_mathml
from research.publishing.text import web_address
from research.report.coverage import per_cent

register = template.Library()
register.filter(web_address)
register.filter(per_cent)


@register.filter
def domain(url: str | None) -> str:
    try:
        return urlsplit(web_address(url)).hostname or ""
    except ValueError:
        return ""


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return _("unknown")
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


@register.filter
def to_the_cent(estimate: float) -> str:
    return f"${max(estimate, 0.01):,.2f}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 60:
        return _("%(count)d s") % {"count": max(1, round(seconds))}
    return _("%(count)d min") % {"count": round(seconds / 60)}


@register.filter
def tenths(seconds: float) -> str:
    return _("%(seconds).1f s") % {"seconds": seconds}


@register.filter
def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


@register.filter
def ago(moment: datetime) -> str:
    age, moment = timezone.now() - moment, timezone.localtime(moment)
    if age < timedelta(minutes=1):
        words = _("just now")
    elif age < timedelta(days=7):
        words = _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    else:
        words = formats.date_format(moment)
    return format_html('<time datetime="{0}" title="{0}">{1}</time>', moment.isoformat(timespec="minutes"), words)


@register.filter
def with_code(message: str) -> str:
    """An error names a command in backticks, for the terminal's sake."""
    pieces = re.findall(r"`([^`]+)`|([^`]+|`)", message)
    return format_html_join(
        "", "{}", ((format_html("<code>{}</code>", code) if code else text,) for code, text in pieces)
    )


@register.filter
def typeset(text: str) -> str:
    return mark_safe(with_mathml(text))


@register.filter
def back_links(sentences: list[int]) -> str:
    """A long report has hundreds of these, and a template's loop would be the slowest part of its page."""
    return mark_safe("".join(f'<a href="#s-{number:d}">↑{count}</a>' for count, number in enumerate(sentences, 1)))
