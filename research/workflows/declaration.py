"""What a workflow's source must declare. All of it is read without running the module."""

import ast
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints, ValidationError, field_validator

from research.flow.options import AgentName
from research.workflows.faults import BadWorkflow, at, faults_in

EXAMPLE = 'META = {"name": "my-workflow", "description": "What it does.", "phases": ["Research", "Write"]}'


class Meta(BaseModel, extra="forbid", frozen=True, str_strip_whitespace=True):
    # Having neither dot nor slash, a name can never be taken for a path.
    name: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]*$", max_length=50)]
    description: Annotated[str, StringConstraints(min_length=1, max_length=300)]
    phases: list[Annotated[str, StringConstraints(min_length=1, max_length=60)]] = Field(min_length=1, max_length=20)
    agent: AgentName | None = Field(None, exclude=True)

    @field_validator("phases")
    @classmethod
    def differ(cls, phases: list[str]) -> list[str]:
        if len(set(phases)) < len(phases):
            raise ValueError("Each phase needs a title of its own")
        return phases


@dataclass(frozen=True)
class Declaration:
    tree: ast.Module
    meta: Meta
    # Where `run` is defined, and whether it takes arguments after the question.
    line: int
    takes_arguments: bool


def declared(source: str | bytes, file: str) -> Declaration:
    """Raises `BadWorkflow`."""
    try:
        tree = ast.parse(source, file)
        # Some errors, such as `await` outside an async function, appear only on compiling.
        compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        cause = f"SyntaxError: {getattr(error, 'msg', error)}."
        raise BadWorkflow(at(file, getattr(error, "lineno", 1), cause)) from error
    meta, entry = meta_of(tree, file), entry_of(tree, file)
    return Declaration(tree, meta, entry.lineno, len(entry.args.posonlyargs + entry.args.args) == 2)


def meta_of(tree: ast.Module, file: str) -> Meta:
    values = [
        node.value
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign)
        and ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target) == "META"
    ]
    if not values or not isinstance(value := values[-1], ast.Dict):
        line = values[-1].lineno if values and values[-1] else 1
        raise BadWorkflow(at(file, line, f"A workflow needs a dict named META, such as {EXAMPLE}"))
    try:
        return Meta.model_validate(ast.literal_eval(value))
    except ValidationError as error:
        wrong = error.errors()[0]["loc"][:1]
        lines = [key.lineno for key in value.keys if isinstance(key, ast.Constant) and (key.value,) == wrong]
        raise BadWorkflow(at(file, [*lines, value.lineno][0], f"META is wrong. {faults_in(error)}.")) from error
    except (ValueError, TypeError) as error:
        raise BadWorkflow(at(file, value.lineno, f"META must hold only literals, as in {EXAMPLE}")) from error


def entry_of(tree: ast.Module, file: str) -> ast.AsyncFunctionDef:
    found = [n for n in tree.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef) and n.name == "run"]
    entry = found[-1] if found else None
    if isinstance(entry, ast.AsyncFunctionDef) and len(entry.args.posonlyargs + entry.args.args) in (1, 2):
        return entry
    wanted = "A workflow needs `async def run(question)`, or `async def run(question, arguments)`."
    raise BadWorkflow(at(file, entry.lineno if entry else 1, wanted))
