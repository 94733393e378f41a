"""Errors and notices that a page may show are messages, so that they can be worded in the reader's language."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "research"
# What only a terminal shows, and the faults of workflows, which are for their programmers.
ENGLISH = ("management/", "migrations/", "deerflow/", "workflows/", "config/config_file.py")
TELLING = re.compile(r"\b(notice|log|on_wait|(warnings|notices|shortfalls)\.append)$")
FIELDS = {"reason", "warnings", "notices", "error", "note"}
WORDS = re.compile(r"[A-Za-z]{2,} |[a-z]\.$")


def is_plain(node):
    match node:
        case ast.Constant(value=str(text)):
            return bool(WORDS.search(text))
        case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts) | ast.List(elts=parts):
            return any(map(is_plain, parts))
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return is_plain(one) or is_plain(other)
    return False


def plain_lines(tree, errors):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            told = node.args if called in errors or TELLING.search(called) else []
            if any(map(is_plain, [*told, *(given.value for given in node.keywords if given.arg in FIELDS)])):
                yield node.lineno


def error_names(trees):
    classes = [node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    names = {"ResearchError"}
    while heirs := {node.name for node in classes if names & set(map(ast.unparse, node.bases))} - names:
        names |= heirs
    return names


def test_no_error_or_notice_is_plain_english():
    trees = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
    errors = error_names(trees.values())
    assert {"Unreadable", "OverQuota"} < errors
    shown = {name: tree for name, tree in trees.items() if not name.startswith(ENGLISH)}
    assert [f"{name}:{line}" for name, tree in shown.items() for line in plain_lines(tree, errors)] == []


@pytest.mark.parametrize(
    ("code", "plain"),
    [
        ('raise Unreadable(f"The file has {count} pages.")', True),
        ('run.notice(msg("One page.") + " And more.")', True),
        ('builder.warnings.append("Sheet 2 was left out." if hidden else "")', True),
        ('Source(reason="Not a page.")', True),
        ('raise Unreadable(msg("The file has %(count)s pages.", count=count))', False),
        ('raise Unreadable(_("It is empty."), "files")', False),
    ],
)
def test_plain_english_is_told_from_a_message(code, plain):
    assert any(plain_lines(ast.parse(code), {"Unreadable"})) == plain
