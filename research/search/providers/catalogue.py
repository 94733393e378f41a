"""The table of search providers, and the way to those that an operator installed. Cheap to import."""

import inspect
from pkgutil import resolve_name
from typing import NamedTuple

from research.errors import SettingsError
from research.messages import msg, series
from research.search.addresses import is_web_address
from research.search.provider import SearchProvider
from research.search.types import SearchSettings


class Row(NamedTuple):
    path: str
    # The field of SearchSettings that must be filled. In upper case, it is the name of the setting.
    needs: str = ""


PROVIDERS = {
    "ddgs": Row("research.search.providers.ddgs:Ddgs"),
    "searxng": Row("research.search.providers.searxng:Searxng", needs="searxng_url"),
    "tavily": Row("research.search.providers.tavily:Tavily", needs="tavily_api_key"),
    "brave": Row("research.search.providers.brave:Brave", needs="brave_api_key"),
    "exa": Row("research.search.providers.exa:Exa", needs="exa_api_key"),
    "serper": Row("research.search.providers.serper:Serper", needs="serper_api_key"),
    "wikipedia": Row("research.search.providers.wikipedia:Wikipedia"),
    "arxiv": Row("research.search.providers.arxiv:Arxiv"),
    "openalex": Row("research.search.providers.openalex:OpenAlex"),
    "pubmed": Row("research.search.providers.pubmed:PubMed"),
    "semanticscholar": Row("research.search.providers.semanticscholar:SemanticScholar"),
}
DEFAULTS = ("ddgs", "wikipedia")
ENTRY_POINTS = "deertrail.search"


def available() -> list[str]:
    return list(dict.fromkeys([*PROVIDERS, *sorted(_installed())]))


def provider_names(settings: SearchSettings) -> tuple[str, ...]:
    names = (name.strip() if ":" in name else name.strip().lower() for name in settings.providers)
    return tuple(dict.fromkeys(filter(None, names))) or DEFAULTS


def check_settings(settings: SearchSettings) -> None:
    """Raise SettingsError for an unknown provider or a missing key or address. Imports no built-in provider."""
    for name in provider_names(settings):
        if name in PROVIDERS:
            _check_needs(name, settings)
        else:
            load(name, settings)


def load(name: str, settings: SearchSettings) -> type[SearchProvider]:
    if name in PROVIDERS:
        _check_needs(name, settings)
        path = PROVIDERS[name].path
    elif not (path := name if ":" in name else _installed().get(name, "")):
        raise SettingsError(
            msg(
                "RESEARCH_SEARCH names an unknown provider, %(name)s. Use %(known)s.",
                name=repr(name),
                known=", ".join(available()),
            )
        )
    try:
        found = resolve_name(path)
    except Exception as error:  # An operator's module can fail in any way.
        cause = series([type(error).__name__, error], ": ")
        raise SettingsError(
            msg("The search provider %(name)s did not load (%(cause)s). Check RESEARCH_SEARCH.", name=name, cause=cause)
        ) from error
    if not (isinstance(found, type) and issubclass(found, SearchProvider)):
        raise SettingsError(
            msg("%(path)s in RESEARCH_SEARCH must be a subclass of deertrail.SearchProvider.", path=path)
        )
    if inspect.isabstract(found) or not inspect.iscoroutinefunction(found.search):
        raise SettingsError(
            msg("%(path)s in RESEARCH_SEARCH must define `async def search(self, request)`.", path=path)
        )
    return found


def _check_needs(name: str, settings: SearchSettings) -> None:
    if not (field := PROVIDERS[name].needs):
        return
    value, setting = getattr(settings, field).strip(), field.upper()
    if not value:
        raise SettingsError(
            msg(
                "The search provider %(name)s needs %(setting)s. Set it, or change RESEARCH_SEARCH.",
                name=name,
                setting=setting,
            )
        )
    if field.endswith("_url") and not is_web_address(value):
        raise SettingsError(
            msg("%(setting)s must be an http(s) address, such as http://localhost:8888.", setting=setting)
        )
    if field.endswith("_key") and not (value.isascii() and value.isprintable()):
        raise SettingsError(msg("%(setting)s has characters that no key has. Copy the key again.", setting=setting))


def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points  # Slow to import, and most installations never need it.

    return {entry.name.lower(): entry.value for entry in entry_points(group=ENTRY_POINTS)}
