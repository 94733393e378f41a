"""How each coding agent is called, and how its lines of JSON are read."""

import glob
import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from research.errors import SettingsError
from research.llm.schemas import response_format
from research.messages import msg
from research.reading.text import one_line
from research.workflows.coding.orders import Answer, Order

SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|PROXY", re.IGNORECASE)


@dataclass
class Program(ABC):
    """One call of it."""

    title: ClassVar[str]
    package: ClassVar[str]
    # The variables that say where its own settings and sign-in are. None of them is ours.
    own_variables: ClassVar[tuple[str, ...]]

    order: Order
    folder: Path
    # For files that last as long as the call.
    scratch: Path
    hidden: Sequence[Path]
    env: Mapping[str, str] = field(repr=False)
    schema: type[BaseModel] | None
    dollars: float
    answer: Answer = field(default_factory=Answer)

    @abstractmethod
    def arguments(self) -> Iterator[str]:
        """The prompt comes on standard input."""

    @abstractmethod
    def hear(self, event: dict[str, Any]) -> Iterator[str]:
        """Notes what belongs to the answer, and yields what the agent is doing."""

    @property
    def writes(self) -> bool:
        return self.order.sandbox != "read-only"

    def masked(self, text: str) -> str:
        for name, value in self.env.items():
            if SECRET_NAME.search(name) and len(value) >= 8:
                text = text.replace(value, f"[{name}]")
        return text

    def quoted(self, text: str) -> str:
        return one_line(self.masked(text))[:300]

    def file_of(self, name: str, value: object) -> str:
        (path := self.scratch / name).write_text(json.dumps(value), encoding="utf-8")
        return str(path)


class Codex(Program):
    title, package = "Codex", "@openai/codex"
    own_variables = ("CODEX_HOME", "CODEX_API_KEY")
    last_words = ""

    def arguments(self) -> Iterator[str]:
        yield from ("exec", "--json", "--ephemeral", "--skip-git-repo-check", "-c", 'approval_policy="never"')
        # A shell's start-up files would bring back the keys that we left out. Bash reads .bashrc only at the top level.
        yield from ("-c", "allow_login_shell=false", "-c", "features.shell_snapshot=false")
        yield from ("-c", 'shell_environment_policy.set.SHLVL="1"')
        if self.order.sandbox == "danger-full-access":
            yield "--sandbox=danger-full-access"
        else:
            # A profile can hide files, which --sandbox cannot. The user's rules could let a command out of it.
            access = {":root": "read", ":workspace_roots": "write" if self.writes else "read"}
            for path in map(str, self.hidden):
                # It takes a path with brackets for a pattern, and a pattern matches only files.
                plain = glob.escape(path)
                access |= dict.fromkeys([path] if plain == path else [plain, f"{plain}/**"], "deny")
            table = ",".join(f'{json.dumps(path, ensure_ascii=False)}="{how}"' for path, how in access.items())
            yield from ("-c", 'default_permissions="deertrail"', "-c", f"permissions.deertrail.filesystem={{{table}}}")
            yield from ("--ignore-rules", *(f"--add-dir={path}" for path in self.order.writable))
        if self.schema and (shape := response_format(self.schema)["json_schema"])["strict"]:
            yield from ("--output-schema", self.file_of("schema.json", shape["schema"]))

    def hear(self, event: dict[str, Any]) -> Iterator[str]:
        answer = self.answer
        match event:
            case {"type": "item.started", "item": {"command": str(command)}}:
                yield command
            case {"type": "item.completed", "item": {"type": "file_change", "changes": list(changes)}}:
                yield from map(deed, (change["kind"] for change in changes), changes)
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.last_words = text
            case {"type": "error", "message": str(trouble)}:
                yield trouble
            case {"type": "turn.failed", "error": {"message": str(error)}}:
                answer.error = self.quoted(error)
            case {"type": "turn.completed", "usage": dict(usage)}:
                answer.text = self.last_words
                answer.prompt_tokens += usage.get("input_tokens", 0) - usage.get("cached_input_tokens", 0)
                answer.completion_tokens += usage.get("output_tokens", 0)


class Claude(Program):
    title, package = "Claude Code", "@anthropic-ai/claude-code"
    own_variables = (
        *("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"),
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"),
    )

    def arguments(self) -> Iterator[str]:
        yield from ("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
        yield from ("--max-budget-usd", f"{max(self.dollars, 0.01):.2f}")
        if self.order.sandbox == "danger-full-access":
            yield "--dangerously-skip-permissions"
        else:
            # Restricted, it keeps to its folders, and takes no hooks or permissions from the user or the folder.
            yield from ("--restricted", "--strict-mcp-config", "--settings", self.file_of("own.json", self.settings()))
            yield from ("--tools", "Read,Grep,Glob" + ",Edit,Write" * self.writes)
            yield from ("--permission-mode", "acceptEdits" if self.writes else "dontAsk")
            yield from (f"--add-dir={path}" for path in self.order.writable)
        if self.schema:
            yield from ("--json-schema", json.dumps(response_format(self.schema)["json_schema"]["schema"]))

    def settings(self) -> dict[str, Any]:
        """Of the user's own, only how to reach a model."""
        kept, folder = {}, Path(self.env.get("CLAUDE_CONFIG_DIR") or Path(self.env.get("HOME", "~"), ".claude"))
        # Claude Code too passes over settings that it cannot read.
        with suppress(OSError, ValueError, TypeError):
            own = json.loads((folder.expanduser() / "settings.json").read_bytes())
            kept = {name: own[name] for name in ("env", "apiKeyHelper", "model") if name in own}
        patterns = ["/" + "".join(f"\\{c}" if c in "\\[]*?" else c for c in str(path)) for path in self.hidden]
        denied = [f"{tool}({one}{below})" for one in patterns for tool in ("Read", "Edit") for below in ("", "/**")]
        return kept | {"permissions": {"deny": denied}}

    def hear(self, event: dict[str, Any]) -> Iterator[str]:
        answer = self.answer
        match event:
            case {"type": "assistant", "message": {"content": list(parts)}}:
                yield from (deed(part["name"], part["input"]) for part in parts if part["type"] == "tool_use")
            case {"type": "system", "subtype": "api_retry", "error": str(trouble)}:
                yield trouble
            case {"type": "result"}:
                usage, typed = event.get("usage", {}), event.get("structured_output")
                answer.prompt_tokens += usage.get("input_tokens", 0) + usage.get("cache_creation_input_tokens", 0)
                answer.completion_tokens += usage.get("output_tokens", 0)
                answer.cost_usd = float(event["total_cost_usd"]) if "total_cost_usd" in event else None
                if event.get("is_error"):
                    error = event.get("result") or " ".join(event.get("errors", [])) or event["subtype"]
                    answer.error = self.quoted(error)
                else:
                    answer.text = str(event.get("result", "")) if typed is None else json.dumps(typed)
                    answer.cut_short = event.get("stop_reason") == "max_tokens"


class Pi(Program):
    title, package = "Pi", "@mariozechner/pi-coding-agent"
    own_variables = ("PI_CODING_AGENT_DIR",)

    def arguments(self) -> Iterator[str]:
        yield from ("--print", "--mode", "json", "--no-session")
        if self.order.sandbox != "danger-full-access":
            # Pi has no sandbox, so it gets no shell. Online, it would install the packages that a folder asks for.
            yield from ("--offline", "--no-extensions", "--no-skills")
            yield from ("--tools", "read,grep,find,ls" + ",edit,write" * self.writes)
            open_to = [self.folder, *self.order.writable]
            self.file_of("paths.json", {"open": list(map(str, open_to)), "hidden": list(map(str, self.hidden))})
            yield from ("--extension", str(shutil.copy(Path(__file__).with_name("pi_guard.js"), self.scratch)))

    def hear(self, event: dict[str, Any]) -> Iterator[str]:
        answer = self.answer
        match event:
            case {"type": "tool_execution_start", "toolName": str(tool), "args": dict(given)}:
                yield deed(tool, given)
            case {"type": "auto_retry_start", "errorMessage": str(trouble)}:
                yield trouble
            case {"type": "message_end", "message": {"role": "assistant", "stopReason": str(reason)} as message}:
                usage = message.get("usage", {})
                answer.prompt_tokens += usage.get("input", 0) + usage.get("cacheWrite", 0)
                answer.completion_tokens += usage.get("output", 0)
                # It gives 0 for a model whose price it does not know.
                answer.cost_usd = (answer.cost_usd or 0) + usage.get("cost", {}).get("total", 0) or None
                # It exits with 0 even after an error.
                failed = reason in ("error", "aborted")
                answer.error = self.quoted(message.get("errorMessage") or reason) if failed else ""
                text = "".join(part["text"] for part in message["content"] if part["type"] == "text")
                answer.text, answer.cut_short = text if reason in ("stop", "length") else None, reason == "length"


PROGRAMS: dict[str, type[Program]] = {"codex": Codex, "claude": Claude, "pi": Pi}


def deed(tool: str, given: Mapping[str, Any]) -> str:
    return f"{tool} {next((given[name] for name in ('command', 'pattern', 'file_path', 'path') if name in given), '')}"


def locate(agent: str, path: str | None = None) -> str:
    if found := shutil.which(agent, path=path):
        return os.path.abspath(found)
    raise SettingsError(
        msg(
            "There is no program “%(program)s” on the PATH. Install it with `npm install -g %(package)s`, and sign in.",
            program=agent,
            package=PROGRAMS[agent].package,
        )
    )
