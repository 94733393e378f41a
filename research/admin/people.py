"""Accounts and their quotas. An administrator never sees or chooses someone's password."""

from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from portal.accounts.deletion import delete_account
from portal.accounts.links import reset_link
from portal.accounts.people import accounts
from research.admin.base import ForSuperusers, badge
from research.admin.quotas import QuotaInline
from research.models import Quota
from research.templatetags.formats import dollars

LINKS_FOR = "reset links"


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        labels = {"email": _("E-mail address"), "is_superuser": _("Administrator")}
        help_texts = {
            "is_active": _("Off stops their sign-ins, tokens, permalinks and runs, and keeps their research."),
            "is_superuser": _("Administrators can read everyone's research and change every setting here."),
        }

    def clean_username(self) -> str:
        return self.unless_taken("username", _("Someone already has that username."))

    def clean_email(self) -> str:
        return self.unless_taken("email", _("Someone already has that address."))

    def unless_taken(self, field: str, message: Any) -> str:
        """Either signs in, in any letter case."""
        value: str = self.cleaned_data[field]
        if value and User.objects.exclude(pk=self.instance.pk).filter(**{f"{field}__iexact": value}).exists():
            raise forms.ValidationError(message)
        return value


class PersonAdmin(ForSuperusers):
    heading = _("People")
    form = PersonForm
    fields = ["username", "email", "is_active", "is_superuser"]
    inlines = [QuotaInline]
    list_display = ["username", "email", "role", "own_quota", "last_login"]
    list_select_related = ["quota"]
    search_fields = ["username", "email"]
    ordering = ["username"]
    actions = ["make_reset_links"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return accounts().order_by("username")

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        # Nobody can lock themselves out, so there is always an administrator.
        return ["username", "email"] if obj == request.user else self.fields

    @admin.display(description=_("role"), ordering="is_superuser")
    def role(self, user: User) -> str:
        if not user.is_active:
            return badge("failed", _("Switched off"))
        return badge("done", _("Administrator")) if user.is_superuser else badge("", _("Member"))

    @admin.display(description=_("quota"))
    def own_quota(self, user: User) -> object:
        quota = getattr(user, "quota", None) or Quota()
        limits = {
            _("%s at once"): quota.concurrency,
            _("%s a day"): quota.daily_runs,
            _("%s a month"): None if quota.monthly_cost_usd is None else dollars(quota.monthly_cost_usd),
            _("%s MB"): quota.storage_mb,
        }
        return ", ".join(words % limit for words, limit in limits.items() if limit is not None) or _("default")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if "is_superuser" in form.changed_data:
            obj.is_staff = obj.is_superuser
        if not change:
            obj.set_unusable_password()
        obj.save()
        # allauth keeps addresses of its own, and an old one would still get this account's reset links.
        EmailAddress.objects.filter(user=obj).exclude(email=obj.email).delete()

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        links = self.make_reset_links(request, User.objects.filter(pk=obj.pk))
        return links or super().response_add(request, obj, post_url_continue)

    @admin.action(description=_("Make a link to choose a password"), permissions=["change"])
    def make_reset_links(self, request: HttpRequest, queryset: QuerySet[User]) -> HttpResponse | None:
        if any(not user.is_active for user in queryset):
            messages.warning(request, _("An account that is switched off gets no link."))
        if not (chosen := [user.pk for user in queryset if user.is_active]):
            return None
        request.session[LINKS_FOR] = chosen
        return redirect("admin:reset_links")

    def get_urls(self) -> list[URLPattern]:
        return [path("links/", self.admin_site.admin_view(self.reset_links), name="reset_links"), *super().get_urls()]

    def reset_links(self, request: HttpRequest) -> HttpResponse:
        """A page of its own, so that reloading it sends no form again."""
        chosen = self.get_queryset(request).filter(pk__in=request.session.pop(LINKS_FOR, []))
        if not (self.has_change_permission(request) and chosen):
            return redirect("admin:auth_user_changelist")
        links = [(user, reset_link(request, user)) for user in chosen]
        note = _("Pass it on privately: whoever has it can take the account. It works once, within a day.")
        return self.page(request, "admin/links.html", title=_("Link to choose a password"), links=links, note=note)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and obj != request.user

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load and list every step and event of theirs.
        lacking = {_("your own account (use your account page)") for user in objs if user == request.user}
        return [str(user) for user in objs], {_("accounts, with all their research"): len(objs)}, lacking, []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)
