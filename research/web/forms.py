"""The pages' forms. They only parse: `research.runs` decides what is allowed."""

import hashlib
import re
from functools import partial
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from research.errors import ResearchError
from research.flow.options import DEPTHS
from research.library.documents import Upload
from research.library.scopes import Narrowing
from research.messages import msg
from research.models import Member, Seat
from research.reading.files import refuse_file
from research.reading.formats import HEAD_BYTES
from research.report.columns import Column, columns_in
from research.templatetags.names import DEPTH_NAMES, KIND_NAMES
from research.templatetags.wording import worded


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


class Columns(Text):
    """A grid's, one on each line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> tuple[Column, ...]:
        return columns_in(super().clean(value))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Files(forms.Field):
    widget = FilesInput
    # In a grid, a file that cannot be read keeps its row.
    takes_any = False

    def clean(self, value: list[UploadedFile]) -> list[Upload]:
        if self.takes_any:
            return list(map(as_upload, value))
        causes = [(file.name, refuse_file(file.name or "", file.size or 0, file.read(HEAD_BYTES))) for file in value]
        if refused := [msg("%(name)s: %(cause)s", name=name, cause=cause) for name, cause in causes if cause]:
            raise forms.ValidationError(worded(refused))
        return list(map(as_upload, value))


def as_upload(file: UploadedFile, changed: float | None = None) -> Upload:
    return Upload(file.name or "", file.size or 0, partial(read_whole, file), changed=changed)


def read_whole(file: UploadedFile) -> bytes:
    return b"".join(file.chunks())


class Refusable(forms.Form):
    def refuse(self, error: ResearchError) -> None:
        field = getattr(error, "field", "")
        self.add_error(field if field in self.fields else None, worded(error))


class OnceForm(Refusable):
    once = forms.CharField(required=False)

    def idempotency_key(self) -> str:
        """The same for a double click, but not for a form that was changed and sent again."""
        if not self.cleaned_data["once"]:
            return ""
        fields = (name for name, field in self.fields.items() if isinstance(field, Files))
        files = {name: [(upload.name, upload.size) for upload in self.cleaned_data[name]] for name in fields}
        return hashlib.sha256(ascii(self.cleaned_data | files).encode()).hexdigest()


class QuestionForm(OnceForm):
    # `submit` refuses an empty or overlong question, in the same words as everywhere else.
    question = Text(required=False, strip=False)
    depth = forms.ChoiceField(choices=[(name, DEPTH_NAMES[name]) for name in DEPTHS], initial="standard")


class NarrowingForm(forms.Form):
    folder = forms.CharField(label=_("Folder"), required=False, max_length=255)
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices={"": _("Any kind"), **KIND_NAMES})
    since = forms.DateField(label=_("Since"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    until = forms.DateField(label=_("Until"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def narrowing(self) -> Narrowing:
        return Narrowing(**{name: value for name in Narrowing.model_fields if (value := self.cleaned_data.get(name))})

    def narrowing_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in Narrowing.model_fields]


class SearchForm(NarrowingForm):
    q = forms.CharField(required=False, max_length=200)
    failed = forms.BooleanField(required=False)


class SeatForm(forms.Form):
    name = forms.CharField(required=False)
    role = forms.ChoiceField(choices=Seat.Role)


class RenameForm(forms.Form):
    title = forms.CharField(
        label=_("Name"),
        help_text=_("Leave it empty to show the question."),
        required=False,
        max_length=200,
        widget=forms.TextInput({"autofocus": True, "data-select": True, "dir": "auto"}),
    )


class TemplateForm(Refusable):
    name = forms.CharField(label=_("Name"), max_length=80, widget=forms.TextInput({"dir": "auto"}))
    outline = Text(
        label=_("Outline"),
        help_text=_("One section a line: its heading, then if you like a colon and what belongs under it."),
        required=False,
        widget=forms.Textarea({"rows": 6, "dir": "auto", "placeholder": _("Risks: what could go wrong, and how soon")}),
    )
    tone = forms.CharField(
        label=_("Tone"),
        required=False,
        widget=forms.TextInput({"dir": "auto", "placeholder": _("Plain and brief, for the board")}),
    )
    words = forms.IntegerField(
        label=_("Length in words"), help_text=_("Leave it empty to let the depth decide."), required=False
    )
    columns = Text(
        label=_("Columns"),
        help_text=_("For a grid, one question a line. It may end in [yes/no], [number], [date] or choices: [A | B]."),
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )


class VersionForm(forms.Form):
    version = forms.IntegerField()


class SentenceForm(VersionForm):
    number = forms.IntegerField()
    text = Text(required=False)


class PassageForm(VersionForm):
    number = forms.IntegerField()
    passage = forms.CharField()


class TitleForm(VersionForm):
    text = Text(required=False)


class RevisionForm(VersionForm):
    section = forms.CharField()
    instruction = Text(required=False)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Member.Role)


class InvitationForm(RoleForm):
    name = forms.CharField(required=False)


class CommentForm(forms.Form):
    section = forms.CharField()
    text = Text(required=False)
