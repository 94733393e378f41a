from django import template
from django.http import HttpRequest

from research.inbox.notifications import unread_count

register = template.Library()
register.simple_tag(unread_count)


@register.simple_tag
def unread_elsewhere(request: HttpRequest) -> int:
    """Not what is about this very page: its script marks that as read, once the tab is in view."""
    user, match = request.user, request.resolver_match
    return unread_count(user, match.kwargs.get("query_id") if match else None) if user.is_authenticated else 0
