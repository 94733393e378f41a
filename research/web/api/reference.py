"""The documentation page: the OpenAPI document as plain HTML, which needs no script and so suits the strict CSP."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from research.web.api.routes import api

Node = dict[str, Any]


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    document = api.get_openapi_schema()
    operations = [
        operation_of(method, path, operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = [
        {"name": name, "description": shape.get("description"), "fields": fields_of(shape)}
        for name, shape in sorted(document["components"]["schemas"].items())
        if "properties" in shape and name != "Paging"
    ]
    return render(request, "api/reference.html", {"operations": operations, "shapes": shapes})


def operation_of(method: str, path: str, operation: Node) -> Node:
    bodies = operation.get("requestBody", {}).get("content", {})
    body = next(iter(bodies.values()))["schema"] if bodies else {}
    parameters = [
        row(parameter["name"], parameter["schema"], parameter["required"]) | {"place": parameter["in"]}
        for parameter in operation["parameters"]
        if parameter["in"] != "path" or "enum" in parameter["schema"]
    ]
    return operation | {
        "method": method.upper(),
        "path": path,
        "fields": parameters + fields_of(body),
        "body": body and "properties" not in body and type_of(body),
        "body_types": list(bodies),
        "answers": [
            {"status": status, "description": answer["description"], "shape": shape_of(answer)}
            for status, answer in operation["responses"].items()
            if status != "default"
        ],
    }


def shape_of(answer: Node) -> str:
    content = answer.get("content", {}).get("application/json")
    return type_of(content["schema"]) if content else ""


def fields_of(shape: Node) -> list[Node]:
    return [row(name, field, name in shape.get("required", [])) for name, field in shape.get("properties", {}).items()]


def row(name: str, field: Node, required: bool) -> Node:
    default = json.dumps(field["default"]) if field.get("default") else ""
    description = field.get("description", "")
    return {"name": name, "type": type_of(field), "required": required, "default": default, "description": description}


def type_of(schema: Node) -> SafeString:
    if "$ref" in schema:
        return format_html('<a href="#shape-{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return mark_safe(" | ".join(map(type_of, schema["anyOf"])))
    if "enum" in schema:
        return escape(" | ".join(map(json.dumps, schema["enum"])))
    if schema.get("type") == "array":
        return format_html("[{}]", type_of(schema["items"]))
    return escape(schema.get("format") or schema.get("type", "any"))
