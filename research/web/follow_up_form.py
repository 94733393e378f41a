"""The form under a report."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from research.web.forms import QuestionForm


class FollowUpForm(QuestionForm):
    web = forms.BooleanField(label=_("Search the web too"), required=False)
    search_with_file_text = forms.BooleanField(
        label=_("Let searches use the earlier question and text from my files"),
        help_text=_("Otherwise only what you type here is searched, so name its subject."),
        required=False,
    )

    def reach(self) -> dict[str, Any]:
        """Only what was ticked, so that the rest is inherited."""
        allowed = ("web", "search_with_file_text") if self.cleaned_data["web"] else ()
        return {name: True for name in allowed if self.cleaned_data[name]}
