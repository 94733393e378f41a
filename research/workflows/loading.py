"""From a file or an importable module to a workflow that can be run."""

import hashlib
import sys
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel, ValidationError

from research.messages import msg
from research.workflows.declaration import Meta, declared
from research.workflows.faults import BadWorkflow, at, cause_of, faults_in, line_in


@dataclass(frozen=True)
class Workflow:
    meta: Meta
    file: str
    # Of `run`, for a fault that has no line of its own.
    line: int
    # Of the source, so that a changed workflow is not answered from the cache.
    digest: str
    run: Callable[..., Awaitable[object]]
    arguments: type[BaseModel] | None
    schema: dict[str, Any]

    def parse(self, given: Mapping[str, Any]) -> BaseModel | None:
        name, known = self.meta.name, self.schema["properties"]
        if unknown := [key for key in given if key not in known]:
            takes = ", ".join(known) or "none"
            raise BadWorkflow(
                msg(
                    "The workflow %(name)s has no argument %(unknown)s. It takes %(takes)s.",
                    name=name,
                    unknown=repr(unknown[0]),
                    takes=takes,
                ),
                "arguments",
            )
        try:
            return self.arguments.model_validate(given) if self.arguments else None
        except ValidationError as error:
            message = msg(
                "The arguments of the workflow %(name)s are wrong. %(cause)s.", name=name, cause=faults_in(error)
            )
            raise BadWorkflow(message, "arguments") from error
        except Exception as error:  # The module's own validators can fail in any way.
            raise BadWorkflow(at(self.file, line_in(self.file, error), cause_of(error)), "arguments") from error


def is_path(text: str) -> bool:
    return text.lower().endswith(".py") or "/" in text or "\\" in text


def load(place: str) -> Workflow:
    """`place` is a file's path or a module's name. Raises `BadWorkflow`."""
    file = str(Path(place).expanduser().absolute()) if is_path(place) else file_of(place)
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise BadWorkflow(
            msg("The workflow %(file)s cannot be read: %(cause)s. Check the path.", file=file, cause=error.strerror)
        ) from error
    return build(file, source, "" if is_path(place) else place)


def file_of(module: str) -> str:
    try:
        spec = find_spec(module)
    except Exception as error:  # Finding a module runs its package.
        raise BadWorkflow(
            msg("The workflow module %(module)s did not load. %(cause)s", module=module, cause=cause_of(error))
        ) from error
    if not (spec and spec.origin):
        raise BadWorkflow(
            msg("There is no workflow module %(module)s. Install it, or correct RESEARCH_WORKFLOWS.", module=module)
        )
    return spec.origin


@lru_cache(maxsize=128)
def build(file: str, source: bytes, name: str) -> Workflow:
    declaration, digest = declared(source, file), hashlib.sha256(source).hexdigest()
    try:
        if name:
            module = import_module(name)
        else:
            # Pydantic and dataclasses look a class's module up by name.
            module = sys.modules[f"workflow_{digest}"] = ModuleType(f"workflow_{digest}")
            module.__file__ = file
            exec(compile(declaration.tree, file, "exec", dont_inherit=True), vars(module))
        arguments = getattr(module, "Arguments", None)
        is_model = isinstance(arguments, type) and issubclass(arguments, BaseModel)
        schema = arguments.model_json_schema() if arguments and is_model else {"type": "object"}
    except (Exception, SystemExit) as error:
        raise BadWorkflow(at(file, line_in(file, error) or declaration.line, cause_of(error))) from error
    if is_model != declaration.takes_arguments:
        rule = "`run(question, arguments)` and `class Arguments(pydantic.BaseModel)` go together. Have both or neither."
        raise BadWorkflow(at(file, declaration.line, rule))
    schema = {"properties": {}, **schema}
    return Workflow(
        declaration.meta, file, declaration.line, digest, module.run, arguments if is_model else None, schema
    )
