"""The settings that an administrator may save. Each field has the name that its setting has in the environment."""

import re
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from research.config.configuration import KEY_SAVED_FOR, Values, endpoint_in, from_environment, parse, saved_settings
from research.config.vault import SECRET_PART, write_saved
from research.errors import SettingsError
from research.llm.types import OPENAI_URL
from research.search.providers.catalogue import DEFAULTS, available
from research.search.types import SEARCH_KEYS
from research.templatetags.wording import worded

ENDPOINT, MODEL_KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"
KEYS = (MODEL_KEY, *SEARCH_KEYS)
ADDRESSES = (ENDPOINT, "SEARXNG_URL")


def text(label: Any, help_text: Any = "", placeholder: Any = "") -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder, "autocomplete": "off", "spellcheck": "false"})
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000, widget=widget)


def key(label: Any, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000, widget=widget)


class ConnectionForm(forms.Form):
    OPENAI_BASE_URL = text(
        _("Endpoint"),
        _("Any OpenAI-compatible server, such as http://localhost:11434/v1. Changing it drops the saved key."),
        OPENAI_URL,
    )
    OPENAI_API_KEY = key(_("Key"), _("A local server usually needs none."))
    RESEARCH_MODEL = text(_("Model"), _("Empty means a current default on OpenAI, or the server's only model."))
    RESEARCH_CONTEXT_TOKENS = text(_("Context window, in tokens"), _("Only if the test reports the wrong one."))
    RESEARCH_MODEL_PLANNER = text(_("Planner"))
    RESEARCH_MODEL_READER = text(pgettext_lazy("agent", "Reader"))
    RESEARCH_MODEL_CODER = text(_("Coder"))
    RESEARCH_MODEL_REPORTER = text(_("Reporter"))
    RESEARCH_MODEL_CRITIC = text(_("Critic"))
    RESEARCH_MODEL_PODCASTER = text(_("Podcaster"))

    RESEARCH_SEARCH = text(_("Providers, in the order to try them"), placeholder=", ".join(DEFAULTS))
    RESEARCH_CONTACT = text(
        _("Contact address for websites"),
        _("Optional. It is sent to every site that is read. Without one, Wikipedia is slow and may refuse."),
    )
    SEARXNG_URL = text(_("SearXNG address"))
    TAVILY_API_KEY = key(_("Tavily key"))
    BRAVE_API_KEY = key(_("Brave key"))
    EXA_API_KEY = key(_("Exa key"))
    SERPER_API_KEY = key(_("Serper key"))
    OPENALEX_API_KEY = key(_("OpenAlex key"))
    NCBI_API_KEY = key(_("NCBI key, for PubMed"), _("Optional. It allows more searches a second."))
    SEMANTIC_SCHOLAR_API_KEY = key(
        _("Semantic Scholar key"), _("Optional. Without one, it is often too busy to answer.")
    )

    def __init__(self, data: QueryDict | None) -> None:
        self.environment = from_environment()
        self.saved, self.lost = saved_settings(self.environment)
        self.locked = {name for name in self.base_fields if name in self.environment}
        if MODEL_KEY in self.locked:
            # The operator's key goes only where the operator sends it.
            self.locked.add(ENDPOINT)
        super().__init__(data, initial={name: self.shown(name) for name in self.base_fields})
        self.fields["RESEARCH_SEARCH"].help_text = _("Any of: %s.") % ", ".join(available())
        for name in self.locked:
            self.fields[name].disabled = True
        for name in filter(self.in_force, KEYS):
            self.fields[name].widget.attrs["placeholder"] = _("Set, and never shown again")
        for name in self.lost & set(self.fields):
            self.fields[name].widget.attrs["placeholder"] = _("Enter it again")

    def in_force(self, name: str) -> str:
        return (self.environment if name in self.locked else self.saved).get(name, "")

    def shown(self, name: str) -> str:
        if name in KEYS:
            return ""
        return SECRET_PART.sub("•••", self.in_force(name)) if name in ADDRESSES else self.in_force(name)

    def clean_RESEARCH_SEARCH(self) -> str:
        names = Values(self.cleaned_data).list("RESEARCH_SEARCH")
        # The environment may name a module to import. A browser may not.
        unknown = [name for name in names if name.lower() not in available()]
        if unknown and "RESEARCH_SEARCH" not in self.locked:
            raise forms.ValidationError(_("There is no provider called “%s”.") % unknown[0])
        return ", ".join(names).lower()

    def clean(self) -> None:
        if self.errors:
            return
        self.values = self.new_values()
        try:
            parse(Values({name: value for name, value in self.values.items() if value} | self.environment), self.lost)
        except SettingsError as error:
            named = [word for word in re.findall(r"[A-Z_]+", str(error)) if word in self.fields]
            self.add_error(named[0] if named else None, worded(error))
        for name in set(ADDRESSES) & set(self.values):
            if "•" in self.values[name]:
                self.add_error(name, _("Part of this address is hidden. Type the whole of it to change it."))
        if self.values.get(MODEL_KEY) and ENDPOINT in self.lost - set(self.values):
            # Or the key would go to OpenAI.
            self.add_error(ENDPOINT, _("Enter it again"))

    def new_values(self) -> dict[str, str]:
        """Of every field that is not locked. What was left as shown keeps its saved value, hidden parts and all."""
        values = {
            name: self.cleaned_data[name] if name in self.changed_data else self.in_force(name)
            for name in self.fields
            if name not in self.locked
        }
        dropped = {name for name in (*KEYS, *self.lost) if f"remove-{name}" in self.data}
        if ENDPOINT in values and values[ENDPOINT].rstrip("/") != self.in_force(ENDPOINT).rstrip("/"):
            # Or an administrator could read a colleague's key by sending it to a server of their own.
            dropped.add(MODEL_KEY)
        values |= {name: self.cleaned_data[name] for name in dropped if name in values}
        # What cannot be read stays until it is replaced or removed, since the old secret key may yet be found.
        return {name: value for name, value in values.items() if value or name not in self.lost - dropped}

    @property
    def drops_model_key(self) -> bool:
        return self.values.get(MODEL_KEY) == "" and MODEL_KEY in self.saved

    def save(self) -> None:
        rows = dict(self.values)
        if MODEL_KEY in rows:
            rows[KEY_SAVED_FOR] = rows[MODEL_KEY] and endpoint_in(rows | self.environment)
        write_saved(rows)
