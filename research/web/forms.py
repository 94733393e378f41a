"""The pages' forms. They only parse: `research.runs` decides what is allowed."""

import hashlib
import re
from functools import partial
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from research.errors import ResearchError
from research.flow.options import DEPTHS, Options
from research.reading.files import refuse_file
from research.reading.formats import HEAD_BYTES
from research.runs.documents import Upload
from research.search.types import Filters

DEPTH_NAMES = {"quick": _("Quick"), "standard": _("Standard"), "deep": _("Deep")}
FRESHNESS = {
    "": _("Any time"),
    "day": _("Past day"),
    "week": _("Past week"),
    "month": _("Past month"),
    "year": _("Past year"),
}


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        # A browser sends each line break as two characters, which would count twice against a limit.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Listed(forms.CharField):
    """A list typed on one line. Where `spaces` separate too, an item is one word."""

    def __init__(self, label: Any, example: Any, spaces: bool = False) -> None:
        widget = forms.TextInput({"placeholder": example})
        super().__init__(label=label, required=False, max_length=2000, widget=widget)
        self.separator = r"[,;，；、\s]" if spaces else r"[,;，；、]"

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, re.split(self.separator, super().clean(value)))))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Files(forms.Field):
    widget = FilesInput

    def clean(self, value: list[UploadedFile]) -> list[Upload]:
        causes = [(file.name, refuse_file(file.name or "", file.size or 0, file.read(HEAD_BYTES))) for file in value]
        if refused := [f"{name}: {cause}" for name, cause in causes if cause]:
            raise forms.ValidationError(refused)
        return [Upload(file.name or "", file.size or 0, partial(read_whole, file)) for file in value]


def read_whole(file: UploadedFile) -> bytes:
    return b"".join(file.chunks())


class QuestionForm(forms.Form):
    # `submit` refuses an empty or overlong question, in the same words as everywhere else.
    question = Text(required=False, strip=False)
    depth = forms.ChoiceField(choices=[(name, DEPTH_NAMES[name]) for name in DEPTHS], initial="standard")
    once = forms.CharField(required=False)

    def refuse(self, error: ResearchError) -> None:
        field = getattr(error, "field", "")
        self.add_error(field if field in self.fields else None, str(error))

    def idempotency_key(self) -> str:
        """The same for a double click, but not for a form that was changed and sent again."""
        if not self.cleaned_data["once"]:
            return ""
        files = [(upload.name, upload.size) for upload in self.cleaned_data.get("files", [])]
        return hashlib.sha256(ascii({**self.cleaned_data, "files": files}).encode()).hexdigest()


class AskForm(QuestionForm):
    files = Files(required=False)  # type: ignore[assignment]  # Declared fields leave the class, so `Form.files` stays.
    web = forms.BooleanField(label=_("Search the web too"), required=False)
    search_with_file_text = forms.BooleanField(
        label=_("Let searches use text from my files"),
        help_text=_("Names and figures from your files may then be sent to the search service."),
        required=False,
    )
    when = forms.ChoiceField(label=_("Published"), choices=FRESHNESS, required=False)
    language = forms.CharField(
        label=_("Language of the report"),
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": _("That of the question")}),
    )
    allow_domains = Listed(_("Only these sites"), "who.int, nature.com", spaces=True)
    deny_domains = Listed(_("Never these sites"), "example.com", spaces=True)
    include = Listed(_("Results must mention"), _("Words, with commas between"))
    exclude = Listed(_("Results must not mention"), _("Words, with commas between"))
    review = forms.BooleanField(
        label=_("Let me review the plan"),
        help_text=_("The run waits until you have approved or edited its steps."),
        required=False,
    )
    no_search = forms.BooleanField(
        label=_("Answer without searching"),
        help_text=_("The model's own knowledge: no sources, and nothing is checked."),
        required=False,
    )
    fresh = forms.BooleanField(
        label=_("Research afresh"), help_text=_("Even if you asked this a short while ago."), required=False
    )

    def options(self) -> Options:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        filters = Filters(**{name: chosen[name] for name in Filters.model_fields if name in chosen})
        return Options(filters=filters, **{name: chosen[name] for name in Options.model_fields if name in chosen})

    def has_options(self) -> bool:
        """Whether the folded part of the form holds anything that the user should see again."""
        folded = (*Filters.model_fields, "language", "review", "no_search", "fresh")
        return any(self[name].value() for name in folded)


class RenameForm(forms.Form):
    title = forms.CharField(
        label=_("Name"), help_text=_("Leave it empty to show the question."), required=False, max_length=200
    )
