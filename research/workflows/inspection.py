"""Checks a module that a model wrote, without running it."""

import ast
import builtins
import symtable
from collections.abc import Iterator

import deertrail
from research.workflows.declaration import Declaration, declared
from research.workflows.faults import BadWorkflow, at

FILE = "the module"
AWAITED = {"agent", "calculate", "parallel", "pipeline", "plan", "research", "standard", "step", "write"}
PRIVATE = {"research", "portal", "django"}
HARMLESS = {
    *("__future__", "collections", "dataclasses", "decimal", "deertrail", "enum", "fractions", "functools"),
    *("itertools", "json", "math", "pydantic", "re", "statistics", "string", "textwrap", "typing"),
}
RISKY = {
    "__import__",
    "breakpoint",
    "compile",
    "eval",
    "exec",
    "getattr",
    "globals",
    "input",
    "open",
    "setattr",
    "vars",
}

Finding = tuple[int, str]


def inspect_module(source: str) -> list[str]:
    """Returns warnings for its reviewer. Raises `BadWorkflow` for what could not work."""
    declaration = declared(source, FILE)
    tree = declaration.tree
    if errors := sorted({*wrong_imports(tree), *undefined_names(source, tree), *misuses(declaration)}):
        raise BadWorkflow(" ".join(at(FILE, line, cause) for line, cause in errors[:5]))
    starts = [f"META has it start the coding agent {agent}."] if (agent := declaration.meta.agent) else []
    return [*starts, *(f"Line {line}: {cause}" for line, cause in sorted(set(risks(source, tree))))]


def imports(tree: ast.Module) -> Iterator[tuple[int, str, str]]:
    """Each line, package, and name taken from it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0], "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.lineno, (node.module or ".").partition(".")[0], alias.name) for alias in node.names)


def wrong_imports(tree: ast.Module) -> Iterator[Finding]:
    taken = [
        (node.lineno, "deertrail", node.attr)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "deertrail"
    ]
    for line, package, name in [*imports(tree), *taken]:
        if package in PRIVATE:
            yield line, f"{package} is private. Import from deertrail."
        elif name == "*":
            yield line, "Import each name by itself, not with *."
        elif package == "deertrail" and name and name not in deertrail.__all__:
            yield line, f"deertrail has no {name}."


def undefined_names(source: str, tree: ast.Module) -> Iterator[Finding]:
    scopes = [module := symtable.symtable(source, FILE, "exec")]
    for scope in scopes:
        scopes.extend(scope.get_children())
    known = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()} | set(dir(builtins))
    missing = {s.get_name() for scope in scopes for s in scope.get_symbols() if s.is_global()} - known - {"__file__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in missing:
            missing.remove(node.id)
            yield node.lineno, f"{node.id} is neither defined nor imported."


def misuses(declaration: Declaration) -> Iterator[Finding]:
    tree = declaration.tree
    if declaration.takes_arguments != any(isinstance(n, ast.ClassDef) and n.name == "Arguments" for n in tree.body):
        yield declaration.line, "`run(question, arguments)` and `class Arguments` go together. Have both or neither."
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) | ast.Assign(value=ast.Call(ast.Name(name))) if name in AWAITED:
                yield node.lineno, f"{name}() must be awaited."
            case ast.Call(ast.Name("phase"), [ast.Constant(title)]) if title not in declaration.meta.phases:
                yield node.lineno, f"The phase {title!r} is not among META's phases."
            case ast.Expr(ast.Call(ast.Name("phase"))) | ast.AsyncWith([ast.withitem(ast.Call(ast.Name("phase")))]):
                yield node.lineno, "A phase is written `with phase(title):`."


def risks(source: str, tree: ast.Module) -> Iterator[Finding]:
    for line, package, _ in imports(tree):
        if package not in HARMLESS:
            yield line, f"it imports {package}. See what it does with it."
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in RISKY | {"__builtins__"}:
            yield node.lineno, f"it uses {node.id}, which can reach files or run other code."
        elif isinstance(node, ast.keyword) and node.arg in ("cwd", "sandbox", "writable", "env"):
            yield node.lineno, f"it sets {node.arg}, which decides what a coding agent can reach."
        elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            yield node.lineno, f"it uses the private attribute {node.attr}."
    for statement in tree.body:
        defines = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        if not defines and any(isinstance(node, ast.Call) for node in ast.walk(statement)):
            yield statement.lineno, "this runs as soon as the module is loaded."
    for number, text in enumerate(source.split("\n"), 1):
        if not text.replace("\t", " ").isprintable():
            yield number, "it has characters that do not show."
