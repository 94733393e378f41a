"""Inviting people. Deleting an invitation withdraws it."""

import logging
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import filter_users_by_email
from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from portal.accounts.invitations import issue
from portal.accounts.links import invitation_link
from portal.accounts.models import Invitation
from portal.accounts.showing import is_repeat, just_made, show_next, shown
from research.admin.base import ForSuperusers, badge

logger = logging.getLogger(__name__)


class InvitationForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address (optional)"), max_length=254, required=False)
    administrator = forms.BooleanField(label=_("Make them an administrator"), required=False)

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if email and filter_users_by_email(email):
            raise forms.ValidationError(_("That address already has an account."))
        return email


class InvitationAdmin(ForSuperusers):
    list_display = ["invited", "role", "inviter", "expires"]
    list_display_links = None
    list_select_related = ["inviter"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return Invitation.objects.filter(inviter__isnull=False)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("for"))
    def invited(self, invitation: Invitation) -> str:
        return str(invitation)

    @admin.display(description=_("role"))
    def role(self, invitation: Invitation) -> str:
        if invitation.expires < timezone.now():
            return badge("failed", _("Expired"))
        return badge("done", _("Administrator")) if invitation.administrator else badge("", _("Member"))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        # Django's own would hold the database's write lock while the mail server answers.
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method == "GET" and (made := just_made(request)):
            note = _("It makes one account, within a week. Copy it now: it will not be shown again.")
            links = [(made["whom"], made["link"])]
            return shown(request, self.page(request, "admin/links.html", title=_("Invitation"), links=links, note=note))
        closed = settings.PORTAL_SIGNUP == "closed"
        form = InvitationForm(request.POST if request.method == "POST" else None)
        if closed or not form.is_valid():
            context = {"form": form, "closed": closed, "mailed": settings.MAIL_CONFIGURED}
            return self.page(request, "admin/invite.html", title=_("Invite someone"), **context)
        if is_repeat(request):
            return redirect("admin:accounts_invitation_changelist")
        invitation = Invitation(inviter_id=request.user.pk, **form.cleaned_data)
        link = invitation_link(request, issue(invitation))
        if invitation.email and settings.MAIL_CONFIGURED:
            mail(request, invitation, link)
        return show_next(request, whom=str(invitation), link=link)


def mail(request: HttpRequest, invitation: Invitation, link: str) -> None:
    try:
        get_adapter().send_mail("account/email/invitation", invitation.email, {"inviter": request.user, "link": link})
    except OSError as error:
        logger.error("The mail server in EMAIL_URL did not take a message: %s", error)
        message = _("The mail could not be sent (%(cause)s). Check EMAIL_URL, and pass the link on yourself.")
        messages.error(request, message % {"cause": error})
    else:
        messages.success(request, _("The invitation was mailed to %(email)s.") % {"email": invitation.email})
