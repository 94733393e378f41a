"""The MCP servers that are sources: those in the operator's file, and those that an administrator saved."""

import json
import re
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from portal.environment import read_environment
from research.config.configuration import Configuration
from research.config.vault import read_saved, write_saved
from research.errors import SettingsError
from research.flow.options import Options
from research.messages import msg
from research.models.operation import COMMAND_LINE_OWNER
from research.reading.http.proxies import proxy_for
from research.tools.servers import Server, server_from

FILE, SAVED = "RESEARCH_MCP_SERVERS", "MCP_SERVERS_SECRET"
VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
EVERYONE = "*"


def all_servers(configuration: Configuration) -> list[Server]:
    """Read on every use, and apart from the other settings, so that a slip in the file stops only what needs it."""
    values, reading = configuration.values, configuration.reading
    servers = [server_from(name, entry) for name, entry in json.loads(values.text(SAVED) or "{}").items()]
    servers += in_file(Path(values[FILE]).expanduser()) if FILE in values else []
    return [
        server.model_copy(update={"proxy": proxy_for(server.url, reading.proxy, reading.no_proxy)})
        for server in {server.name: server for server in servers}.values()
        if not server.disabled
    ]


def servers_of(user: User, configuration: Configuration) -> list[Server]:
    return [server for server in all_servers(configuration) if may_use(user, server)]


def servers_for(user: User, options: Options, configuration: Configuration) -> list[Server]:
    """Unless it names servers, a question goes to them only if it also goes to the web."""
    if not (options.web if options.servers is None else options.servers):
        return []
    return [one for one in servers_of(user, configuration) if options.servers is None or one.name in options.servers]


def may_use(user: User, server: Server) -> bool:
    if user.username == COMMAND_LINE_OWNER:
        return True
    if server.users is None:
        # Where anyone can make an account, having one is no leave.
        return user.is_staff or settings.PORTAL_SIGNUP != "open"
    return EVERYONE in server.users or user.username in server.users


def in_file(path: Path) -> list[Server]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        raise SettingsError(
            msg("%(name)s names no JSON file that can be read: %(cause)s.", name=FILE, cause=cause)
        ) from error
    entries = data.get("mcpServers", data.get("servers")) if isinstance(data, dict) else None
    if not isinstance(entries, dict):
        raise SettingsError(msg("The file that %(name)s names needs an object “mcpServers”.", name=FILE))
    return [with_variables(name, entry) for name, entry in entries.items()]


def with_variables(name: str, entry: object) -> Server:
    """`${NAME}` and `${NAME:-default}` keep keys out of the file, as in other clients."""

    def value(variable: re.Match[str]) -> str:
        found = read_environment().get(variable[1])
        if found is None and variable[2] is None:
            raise KeyError(variable[1])
        return variable[2] if found is None else json.dumps(found)[1:-1]

    try:
        return server_from(name, json.loads(VARIABLE.sub(value, json.dumps(entry))))
    except KeyError as unset:
        fault = msg("Its entry needs the variable %(name)s, which is not set.", name=unset.args[0])
        return server_from(name, entry).model_copy(update={"fault": fault})


def saved_entries() -> dict[str, dict[str, Any]]:
    return dict(json.loads(read_saved()[0].get(SAVED, "{}")))


@transaction.atomic
def save_entry(name: str, entry: dict[str, Any] | None) -> None:
    """None removes it. They are stored encrypted, all together."""
    entries = {name: entry for name, entry in (saved_entries() | {name: entry}).items() if entry}
    write_saved({SAVED: json.dumps(entries) if entries else ""})
