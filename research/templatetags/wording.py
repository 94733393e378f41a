"""Every template has `worded` without loading it."""

from typing import Any

from django import template
from django.utils import translation

from research import messages

register = template.Library()


@register.filter
def worded(value: Any) -> Any:
    """A message, an error's message, or JSON data with messages in it, in the language of this request."""
    return messages.worded(str(value) if isinstance(value, Exception) else value, translation)
