"""`--workflow`, and the chosen workflow's own arguments as options."""

import json
import sys
from argparse import SUPPRESS, ArgumentError, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any, NoReturn, get_args

from django.core.management.base import CommandParser

from research.config.configuration import configured_workflows
from research.flow.options import AgentName
from research.management.base import WRONG_CALL
from research.workflows.catalogue import find
from research.workflows.faults import BadWorkflow
from research.workflows.loading import Workflow, is_path

PREFIX = "workflow:"
# Common names for an argument. A workflow that has one keeps it, and the command's own option gives way.
GIVING_WAY = {"agent", "collection", "column", "folder", "kind", "server", "since", "until"}


def add_to(parser: CommandParser, stop: Callable[[str, int], NoReturn]) -> CommandParser:
    """Which options exist depends on the workflow, so it is loaded before the rest is parsed."""
    parser.add_argument("--workflow", metavar="FILE_OR_NAME", help="Run this in place of the standard chain.")
    add_agent(parser, "The coding agent that serves the workflow's agent().")
    parse = parser.parse_args

    def parse_args(args: Sequence[str] | None = None, namespace: None = None) -> Namespace:
        scout = ArgumentParser(add_help=False, allow_abbrev=False)
        scout.add_argument("--workflow", nargs="?")
        if named := scout.parse_known_args(sys.argv[2:] if args is None else args)[0].workflow:
            try:
                with redirect_stdout(sys.stderr):
                    add_declared(parser, find(named, configured_workflows(), files=True))
            except BadWorkflow as error:
                stop(str(error), WRONG_CALL)
        return parse(args, namespace)

    parser.parse_args = parse_args  # type: ignore[method-assign, assignment]
    return parser


def add_agent(parser: ArgumentParser, about: str) -> None:
    parser.add_argument("--agent", type=str.lower, choices=get_args(AgentName), help=about)


def add_declared(parser: ArgumentParser, workflow: Workflow) -> None:
    group = parser.add_argument_group(f"the workflow {workflow.meta.name}", workflow.meta.description)
    for name, schema in workflow.schema["properties"].items():
        flag = name.replace("_", "-")
        default = f" Default: {schema['default']}." if schema.get("default") not in (None, "", []) else ""
        about = f"{schema.get('description', '')}{default}".replace("%", "%%")
        option = {"dest": PREFIX + name, "default": SUPPRESS, "help": about, **how_to_read(name, schema, workflow)}
        if flag in GIVING_WAY:
            parser.set_defaults(**{flag: parser.get_default(flag)})
        group.conflict_handler = "resolve" if flag in GIVING_WAY else "error"
        try:
            group.add_argument(f"--{flag}", **option)
        except ArgumentError:
            group.add_argument(f"--workflow-{flag}", **option)


def how_to_read(name: str, schema: dict[str, Any], workflow: Workflow) -> dict[str, Any]:
    """Values stay text, which pydantic converts, except for an object's JSON."""

    def kind(schema: dict[str, Any]) -> dict[str, Any]:
        first = schema.get("anyOf", [schema])[0]
        return workflow.schema["$defs"][first["$ref"].rpartition("/")[2]] if "$ref" in first else first  # type: ignore[no-any-return]

    outer = kind(schema)
    if outer.get("type") == "boolean":
        return {"action": BooleanOptionalAction}
    repeated = outer.get("type") == "array"
    value = kind(outer.get("items", {})) if repeated else outer
    choices = {str(choice): choice for choice in value.get("enum", [])}
    return {
        "action": "append" if repeated else "store",
        "type": json.loads if value.get("type") == "object" else lambda text: choices.get(text, text),
        "metavar": "|".join(choices) or name.upper(),
    }


def chosen(given: Mapping[str, Any]) -> dict[str, Any]:
    """A file is stored by its whole path, so that `--resume` works from any folder."""
    if not (named := given["workflow"]):
        if given["agent"]:
            raise BadWorkflow("--agent serves a workflow's agent(). Name one with --workflow.")
        return {}
    workflow = find(named, configured_workflows(), files=True)
    arguments = {key.removeprefix(PREFIX): value for key, value in given.items() if key.startswith(PREFIX)}
    if agent := given["agent"] or workflow.meta.agent:
        from research.workflows.coding.programs import locate

        locate(agent)
    name = workflow.file if is_path(named) else workflow.meta.name
    return {"workflow": name, "arguments": arguments, "agent": given["agent"]}
