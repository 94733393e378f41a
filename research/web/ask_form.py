"""The front page's form: a question with all that can be chosen for its run."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from research.config.configuration import configured_workflows, load_configuration
from research.config.tool_servers import servers_of
from research.db.storable import storable
from research.errors import ResearchError
from research.flow.options import Options
from research.library.changes import FilesNow, files_now
from research.library.collections import collections_of, files_open_to
from research.library.own_files import library_of
from research.library.scopes import IN_USE, Scope
from research.library.templates import find_template, templates_for
from research.models import Collection, Document, Query
from research.search.types import Filters
from research.templatetags.names import template_name
from research.templatetags.wording import worded
from research.web.argument_fields import argument_fields, translated
from research.web.forms import Columns, Files, Listed, NarrowingForm, QuestionForm
from research.workflows.catalogue import installed

# Of a library's files. Others are found on its own page.
MOST_OFFERED = 200
NO_SERVER = "-"
FILE_FIELDS = {"files", "library", "collections", "from_library", "attached"}
FRESHNESS = {
    "": _("Any time"),
    "day": _("Past day"),
    "week": _("Past week"),
    "month": _("Past month"),
    "year": _("Past year"),
}


class AskForm(QuestionForm, NarrowingForm):
    files = Files(required=False)  # type: ignore[assignment]  # Declared fields leave the class, so `Form.files` stays.
    columns = Columns(required=False)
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
    podcast = forms.BooleanField(label=_("Add a podcast"), required=False)
    images = forms.BooleanField(label=_("Add images"), required=False)
    template = forms.ChoiceField(label=_("Template"), required=False)
    server = forms.ChoiceField(label=_("MCP servers"), required=False)
    workflow = forms.ChoiceField(label=_("Workflow"), required=False)
    library = forms.BooleanField(label=_("My whole library"), required=False)
    from_library = forms.TypedMultipleChoiceField(
        coerce=int,
        required=False,
        error_messages={"invalid_choice": _("A chosen file is no longer in your library. Choose again.")},
    )
    collections = forms.TypedMultipleChoiceField(
        coerce=int, required=False, error_messages={"invalid_choice": _("You are no longer in a chosen collection.")}
    )

    attached = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(
        self, user: User, *data: Any, before: Query | None = None, of_documents: bool = False, **options: Any
    ) -> None:
        """`before` is a query that is asked again in other words. Its files stay chosen."""
        super().__init__(*data, **options)
        self.of_documents = of_documents
        self.before, self.files_now = before, files_now(before) if before else FilesNow()
        self.user, self.installed = user, installed(configured_workflows())
        self.shared, self.kept = list(collections_of(user)), self.files_offered()
        self.offer("collections", {collection.pk: collection.name for collection in self.shared})
        self.offer("from_library", {file.pk: file.name for file in self.kept})
        self.attachments = [file for file in self.files_now.files if file not in self.kept]
        self.offer("attached", {file.pk: file.name for file in self.attachments})
        if before:
            chosen = [file.pk for file in self.files_now.files]
            self.initial.update(dict(self.files_now.scope), from_library=chosen, attached=chosen)
        self.fields["files"].takes_any = bool(self.data.get("columns", "").strip())  # type: ignore[attr-defined]
        offered = templates_for(user)
        templates = {template.name: template_name(template) for template in offered}
        self.columns_by_template = {template.name: template.columns for template in offered if template.columns}
        self.offer("template", {"": _("None: the question decides"), **templates})
        self.offer("workflow", {"": _("Standard research"), **{one.name: one.name for one in self.installed}})
        self.offer_servers()
        for workflow in self.installed:
            fields = argument_fields(workflow.arguments)
            self.fields |= {argument_field(workflow.name, name): field for name, field in fields.items()}

    def files_offered(self) -> list[Document]:
        """The first of the library, and whichever others are chosen."""
        given = self.fields["from_library"].widget.value_from_datadict(self.data, {}, "from_library")
        asked = [int(id) for id in given or self.initial.get("from_library", ()) if id.isdecimal() and len(id) < 19]
        chosen = files_open_to(self.user).filter(IN_USE, pk__in=[*asked, *(file.pk for file in self.files_now.files)])
        return sorted({*chosen, *library_of(self.user)[:MOST_OFFERED]}, key=lambda file: (file.name, file.pk))

    def offer_servers(self) -> None:
        try:
            self.servers = [server.name for server in servers_of(self.user, load_configuration())]
        except ResearchError:
            # Asking says what is wrong with the settings.
            self.servers = []
        only = {name: _("Only %(name)s, in place of the web") % {"name": name} for name in self.servers}
        self.offer("server", {"": _("All, whenever the web is searched"), NO_SERVER: _("None of them"), **only})
        if self.before and (earlier := self.before.options.get("servers")) is not None:
            self.initial["server"] = next(iter(earlier), NO_SERVER)

    def offer(self, name: str, choices: dict[Any, Any]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        # A question about one's own documents may be private, so forgetting them must not send it to a search.
        chosen = {name for name, value in self.cleaned_data.items() if value and value != NO_SERVER}
        if self.of_documents and not (self.errors or chosen & {*FILE_FIELDS, "server", "no_search"}):
            self.add_error("files", _("Attach the files that you want to ask. Nothing was sent to the web."))

    def refuse(self, error: ResearchError) -> None:
        if getattr(error, "field", "") == "arguments":
            self.add_error("workflow", worded(error))
        else:
            super().refuse(error)

    def asked(self) -> str:
        """A grid needs no question besides its columns."""
        question: str = self.cleaned_data["question"]
        return question if question.strip() else " · ".join(one.question for one in self.cleaned_data["columns"][:3])

    def options(self) -> Options:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        if "template" in chosen:
            chosen["template"] = find_template(self.user, chosen["template"])
        filters = Filters(**{name: chosen[name] for name in Filters.model_fields if name in chosen})
        named = {name: chosen[name] for name in Options.model_fields if name in chosen}
        if "server" in chosen:
            named["servers"] = [] if chosen["server"] == NO_SERVER else [chosen["server"]]
        if self.before and "no_search" not in chosen:
            has_files = chosen.keys() & FILE_FIELDS
            named["web"] = "web" in chosen or not (has_files or named.get("servers") or self.asks_about_web)
            named["no_model"] = bool(self.before.options.get("no_model") and not self.before.options.get("example"))
        return Options(filters=filters, arguments=storable(self.arguments()), **named)

    def arguments(self) -> dict[str, Any]:
        prefix = argument_field(self.cleaned_data["workflow"], "")
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return {name.removeprefix(prefix): value for name, value in given.items() if name.startswith(prefix)}

    def documents(self) -> list[Document]:
        attached = [file for file in self.attachments if file.pk in self.cleaned_data["attached"]]
        if self.cleaned_data["library"]:
            return attached
        return [*(file for file in self.kept if file.pk in self.cleaned_data["from_library"]), *attached]

    def scope(self) -> Scope:
        library, collections = self.cleaned_data["library"], tuple(sorted(set(self.cleaned_data["collections"])))
        return Scope(library=library, collections=collections, **dict(self.narrowing())) or Scope()

    @property
    def asks_about_web(self) -> bool:
        """A question that had files or an earlier report does not go to the web just because they are gone."""
        return bool(self.before and (self.before.follows or self.before.scope or self.before.documents.exists()))

    def attached_files(self) -> list[Document]:
        chosen = set(map(str, self["attached"].value() or ()))
        return [file for file in self.attachments if str(file.pk) in chosen]

    def library_files(self) -> list[tuple[Document, bool]]:
        """Each with whether it is chosen."""
        chosen = set(map(str, self["from_library"].value() or ()))
        return [(file, str(file.pk) in chosen) for file in self.kept]

    def shared_collections(self) -> list[tuple[Collection, bool]]:
        chosen = set(map(str, self["collections"].value() or ()))
        return [(collection, str(collection.pk) in chosen) for collection in self.shared]

    def workflows(self) -> Iterator[dict[str, Any]]:
        for workflow in self.installed:
            fields = [self[argument_field(workflow.name, name)] for name in workflow.arguments["properties"]]
            yield {"name": workflow.name, "description": translated(workflow.description), "fields": fields}

    def has_options(self) -> bool:
        """Whether the folded part of the form holds anything that the user should see again."""
        folded = (*Filters.model_fields, "language", "template", "server", "workflow", "review", "no_search", "fresh")
        return any(self[name].value() for name in folded)


def argument_field(workflow: str, argument: str) -> str:
    # A workflow's name has no dot, so no two pairs give one name.
    return f"{workflow}.{argument}"
