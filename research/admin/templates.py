"""Users write their templates in the portal. An administrator decides which of them everyone is offered."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from research.admin.base import Listing
from research.models import Template


class TemplateAdmin(Listing):
    list_display = ["name", "owner", "for_everyone"]
    list_select_related = ["owner"]
    list_filter = ["for_everyone"]
    search_fields = ["name", "owner__username"]
    readonly_fields = ["name", "owner", "outline", "tone", "words", "columns"]
    fields = [*readonly_fields, "for_everyone"]
    actions = ["offer", "withdraw"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.action(description=_("Offer to everyone"), permissions=["change"])
    def offer(self, request: HttpRequest, queryset: QuerySet[Template]) -> None:
        messages.success(request, _("Offered to everyone: %(count)d.") % {"count": queryset.update(for_everyone=True)})

    @admin.action(description=_("Stop offering"), permissions=["change"])
    def withdraw(self, request: HttpRequest, queryset: QuerySet[Template]) -> None:
        messages.success(request, _("No longer offered: %(count)d.") % {"count": queryset.update(for_everyone=False)})
