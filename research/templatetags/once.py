import secrets

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def once() -> str:
    """For a form that starts a run: however often this copy of it is sent, it starts one."""
    return format_html('<input type="hidden" name="once" value="{}">', secrets.token_urlsafe(16))
