from django import template
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    """A symbol from static/img/icons.svg. It is decoration: the words beside it carry the meaning."""
    sprite = static("img/icons.svg")
    return format_html('<svg class="icon icon-{1}" aria-hidden="true"><use href="{0}#{1}"/></svg>', sprite, name)
