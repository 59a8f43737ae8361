"""Writes the MCP tools that Python packages define, one file for each package, as training data.

    python3 scripts/tools_from_wheels.py OUTPUT_FOLDER WHEEL...

It reads the source and runs none of it. So it sees only what is written as a literal, and its schemas are rough:
types, enums, defaults and descriptions.
"""

import argparse
import ast
import json
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object"}
FIELD_KEYWORDS = {"description": "description", "default": "default", "ge": "minimum", "le": "maximum"}

Json = dict[str, Any]


def literal(node: ast.expr | None) -> Any:
    """The value without its computed parts."""
    if isinstance(node, ast.Dict):
        pairs = ((literal(key), literal(value)) for key, value in zip(node.keys, node.values, strict=True))
        return {key: value for key, value in pairs if isinstance(key, str) and value is not None}
    if isinstance(node, ast.List | ast.Tuple):
        return [value for value in map(literal, node.elts) if value is not None]
    is_plain = isinstance(node, ast.Constant) and isinstance(node.value, str | int | float)
    return node.value if isinstance(node, ast.Constant) and is_plain else None


def last_name(node: ast.AST) -> str:
    return last_name(node.func) if isinstance(node, ast.Call) else getattr(node, "attr", getattr(node, "id", ""))


def keywords(node: ast.AST) -> Json:
    named = ((keyword.arg, literal(keyword.value)) for keyword in getattr(node, "keywords", []))
    return {name: value for name, value in named if name and value is not None}


def parameter_schema(annotation: ast.expr | None, default: ast.expr | None) -> Json:
    schema: Json = {} if literal(default) is None else {"default": literal(default)}
    for node in (node for root in (annotation, default) if root for node in ast.walk(root)):
        if last_name(node).lower() in TYPES:
            schema.setdefault("type", TYPES[last_name(node).lower()])
        elif isinstance(node, ast.Call):
            schema |= {FIELD_KEYWORDS[name]: value for name, value in keywords(node).items() if name in FIELD_KEYWORDS}
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
            if last_name(node.value) == "Literal":
                schema["enum"] = literal(node.slice)
            elif last_name(node.value) == "Annotated" and isinstance(literal(node.slice.elts[-1]), str):
                schema["description"] = literal(node.slice.elts[-1])
    return schema


def decorated_tool(function: ast.FunctionDef | ast.AsyncFunctionDef, given: Json) -> Json:
    plain = function.args
    defaults = [None] * (len(plain.args) - len(plain.defaults)) + plain.defaults + plain.kw_defaults
    properties = {
        argument.arg: parameter_schema(argument.annotation, default)
        for argument, default in zip(plain.args + plain.kwonlyargs, defaults, strict=False)
        if argument.arg not in ("self", "ctx")
    }
    tool = {"name": function.name, "description": ast.get_docstring(function)} | given
    return tool | {"inputSchema": {"type": "object", "properties": properties}}


def tools_in(source: bytes) -> Iterator[Json]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from (decorated_tool(node, keywords(own)) for own in node.decorator_list if last_name(own) == "tool")
        elif isinstance(node, ast.Call):
            yield keywords(node)
        elif isinstance(node, ast.Dict):
            yield literal(node)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("wheels", type=Path, nargs="+")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    shape = {"name": str, "description": str, "inputSchema": dict}
    for path in args.wheels:
        with zipfile.ZipFile(path) as wheel:
            sources = [wheel.read(name) for name in sorted(wheel.namelist()) if name.endswith(".py")]
        found = (tool for source in sources if b"tool" in source.lower() for tool in tools_in(source))
        whole = (tool for tool in found if all(isinstance(tool.get(key), kind) for key, kind in shape.items()))
        tools = {tool["name"]: {key: tool[key] for key in shape} for tool in whole}
        if tools:
            name = "-".join(path.name.split("-")[:2])
            (args.output / f"{name}.json").write_text(json.dumps({"tools": list(tools.values())}), "utf-8")


if __name__ == "__main__":
    main()
