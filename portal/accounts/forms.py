from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name for a new token"),
        max_length=100,
        widget=forms.TextInput({"placeholder": _("Where you will use it"), "autocomplete": "off"}),
    )


class DeletionForm(forms.Form):
    """Asks for the password, or for the username where the account has no password."""

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self.user = user
        if user.has_usable_password():
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(label=_("Your password"), widget=widget, strip=False)
        else:
            self.fields["username"] = forms.CharField(label=_("Type your username to confirm"))

    def clean_password(self) -> None:
        # Through allauth, so that wrong guesses count against the limit on sign-in attempts.
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))

    def clean_username(self) -> None:
        if self.cleaned_data["username"].lower() != self.user.username.lower():
            raise forms.ValidationError(_("That is not your username."))
