"""Every template has `worded` without loading it."""

from typing import Any

from django import template
from django.utils import translation

from research import messages
from research.report.phrases import base_language, reasons_in

register = template.Library()


class Interface:
    """The portal's catalogue, with the reasons for verdicts from the reports' own wording."""

    def gettext(self, code: str) -> str:
        return reasons_in(base_language(translation.get_language() or "")).get(code) or translation.gettext(code)

    def ngettext(self, code: str, plural: str, count: int) -> str:
        return translation.ngettext(code, plural, count)


@register.filter
def worded(value: Any) -> Any:
    """A message, an error's message, or JSON data with messages in it, in the language of this request."""
    return messages.worded(str(value) if isinstance(value, Exception) else value, Interface())
