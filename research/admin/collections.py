"""Shared collections: their members and their storage. Only members see the files."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext_lazy as _

from research.admin.base import ForSuperusers
from research.library.own_files import library_of
from research.library.storage import storage_of
from research.models import Collection, Seat
from research.runs.control import delete_collection


class SeatInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Seat
    extra = 1
    autocomplete_fields = ["user"]


class CollectionAdmin(ForSuperusers):
    list_display = ["name", "managers", "files", "stored"]
    search_fields = ["name", "seats__user__username"]
    fields = ["name", "storage_mb"]
    inlines = [SeatInline]

    def get_form(self, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:  # type: ignore[type-arg]
        return super().get_form(*args, **kwargs, help_texts={"storage_mb": _("Empty means the portal's default.")})

    @admin.display(description=_("Managers"))
    def managers(self, collection: Collection) -> str:
        return ", ".join(collection.seats.filter(role=Seat.Role.MANAGER).values_list("user__username", flat=True))

    @admin.display(description=_("Files"))
    def files(self, collection: Collection) -> int:
        return library_of(collection).count()

    @admin.display(description=_("Storage"))
    def stored(self, collection: Collection) -> str:
        storage = storage_of(collection)
        return f"{filesizeformat(storage.used)} / {filesizeformat(storage.limit)}"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would name every file."""
        return [str(collection) for collection in objs], {_("collections"): len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Collection) -> None:
        delete_collection(obj)
