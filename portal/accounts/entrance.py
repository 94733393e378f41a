"""The pages before an account: signing in, joining by a link, and a forgotten password."""

import logging
from contextlib import suppress
from typing import Any

from allauth.account import views
from allauth.account.adapter import get_adapter
from allauth.account.utils import complete_signup
from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from portal.accounts import invitations
from portal.accounts.people import accounts
from research.admin import nearby
from research.errors import SettingsError
from research.models import Setting

logger = logging.getLogger(__name__)

CONTACT = "RESEARCH_CONTACT"


class SignIn(views.LoginView):  # type: ignore[misc]
    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["login"].label = _("Username or e-mail address")
        return form

    def get_context_data(self, **kwargs: Any) -> Any:
        return super().get_context_data(
            empty=not accounts().exists(),
            can_sign_up=get_adapter().is_open_for_signup(self.request),
            sign_on_name=settings.SIGN_ON_NAME,
            **kwargs,
        )


class Join(views.SignupView):  # type: ignore[misc]
    """Signing up by an invitation, or by the link that makes the first administrator."""

    def dispatch(self, request: HttpRequest, key: str) -> Any:
        self.invitation = invitations.find(key)
        if not self.invitation:
            return self.closed()
        if request.user.is_authenticated:
            return render(request, "accounts/already_signed_in.html")
        request.session[invitations.SESSION_KEY] = key
        return super().dispatch(request, key=key)

    def is_open(self) -> bool:
        return True

    def closed(self) -> HttpResponse:
        return render(self.request, "accounts/link_gone.html", status=404)

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["username"].widget.attrs["autofocus"] = True
        # Reports are shared by address, so an invitation to one is no leave to take a colleague's.
        form.fields["email"].disabled = bool(self.invitation and self.invitation.email)
        if self.invitation and not self.invitation.inviter and CONTACT not in settings.RESEARCH:
            form.fields["contact"] = forms.EmailField(
                label=_("Contact address for websites"),
                help_text=_(
                    "Optional. It is sent to every site that is read. Without one, Wikipedia is slow and may refuse."
                ),
                required=False,
            )
        return form

    def get_initial(self) -> dict[str, str]:
        return {"email": self.invitation.email if self.invitation else ""}

    def get_context_data(self, **kwargs: Any) -> Any:
        return super().get_context_data(invitation=self.invitation, sign_on_name=settings.SIGN_ON_NAME, **kwargs)

    def form_valid(self, form: Any) -> Any:
        with transaction.atomic():
            invitation = invitations.use(self.kwargs["key"])
            if not invitation:
                return self.closed()
            user = form.save(self.request)
            invitations.grant(invitation, user)
            if contact := form.cleaned_data.get("contact"):
                Setting.objects.update_or_create(name=CONTACT, defaults={"value": contact})
        response = complete_signup(self.request, user, settings.ACCOUNT_EMAIL_VERIFICATION, None)
        if not invitation.inviter:
            # The first page says what is wrong with the settings.
            with suppress(SettingsError):
                nearby.offer(self.request)
        return response


class ForgotPassword(views.PasswordResetView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest) -> Any:
        if not settings.MAIL_CONFIGURED:
            return render(request, "accounts/no_mail.html")
        return super().dispatch(request)

    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except OSError as error:
            logger.error("The mail server in EMAIL_URL did not take a message: %s", error)
            form.add_error(None, _("The mail could not be sent. Ask an administrator for a reset link."))
            return self.form_invalid(form)


def no_own_password(request: HttpRequest) -> HttpResponse:
    """allauth sends accounts that only sign on here to choose a password. They have none, by design."""
    return redirect("account")
