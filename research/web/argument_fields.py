"""Form fields for a workflow's arguments, from their JSON Schema. The workflow's own model then checks the values."""

from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from research.web.forms import Text

Schema = dict[str, Any]
# These are typed as text: a browser would refuse a bad number without a word while its part of the form is folded.
SCALARS: dict[str, type[forms.Field]] = {"string": Text, "integer": forms.IntegerField, "number": forms.FloatField}
# The built-in workflows are plain modules for users to copy, so their texts are marked for translation here.
BUILT_IN_TEXTS = {
    gettext_noop("Writes a cited blog post: an outline, then a draft and an edit of each section."),
    gettext_noop("Audience"),
    gettext_noop("Whom the post is for."),
    gettext_noop("Words"),
    gettext_noop("About how long it is."),
    gettext_noop("Compares several things by the same criteria, in a table with a conclusion."),
    gettext_noop("Items"),
    gettext_noop("A thing to compare. Give 2 to 8, or none."),
    gettext_noop("Criteria"),
    gettext_noop("Something to compare them by. Give up to 6, or none."),
}


class Lines(Text):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str] | None:
        return list(filter(None, map(str.strip, super().clean(value).split("\n")))) or None


def argument_fields(schema: Schema) -> dict[str, forms.Field]:
    """A field that is left empty gives None or "", and its argument keeps its default."""
    fields = {}
    for name, declared in schema["properties"].items():
        field = fields[name] = field_for(resolved(declared, schema))
        field.required, field.label = False, translated(declared.get("title") or capfirst(name.replace("_", " ")))
        needed = _("Required.") if name in schema.get("required", ()) else ""
        described = translated(declared.get("description", ""))
        field.help_text = " ".join(filter(None, map(str, (described, field.help_text, needed))))
    return fields


def translated(text: str) -> str:
    return _(text) if text in BUILT_IN_TEXTS else text


def resolved(declared: Schema, schema: Schema) -> Schema:
    """Looks through an optional type and a named one, such as an enum."""
    kinds = [kind for kind in declared.get("anyOf", ()) if kind.get("type") != "null"]
    declared = declared | kinds[0] if len(kinds) == 1 else declared
    named: Schema = schema.get("$defs", {}).get(declared.get("$ref", "").rpartition("/")[2], {})
    return named | declared


def field_for(declared: Schema) -> forms.Field:
    kind, default = str(declared.get("type")), declared.get("default")
    if kind == "boolean":
        return choice({True: _("Yes"), False: _("No")}, default)
    if "enum" in declared:
        return choice({value: str(value) for value in declared["enum"]}, default)
    if kind in SCALARS:
        return SCALARS[kind](widget=forms.TextInput({"placeholder": "" if default is None else default, "dir": "auto"}))
    area = forms.Textarea({"rows": 3, "dir": "auto"})
    if kind == "array" and declared.get("items", {}).get("type") in SCALARS:
        return Lines(widget=area, help_text=_("One a line."))
    return forms.JSONField(widget=area, help_text=_("As JSON."))


def choice(labels: dict[Any, str], default: Any) -> forms.Field:
    values = {str(value): value for value in labels}
    unset = _("Default (%(value)s)") % {"value": labels[default]} if default in labels else "—"
    return forms.TypedChoiceField(choices=[("", unset), *labels.items()], coerce=values.get, empty_value=None)
