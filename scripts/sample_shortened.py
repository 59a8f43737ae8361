"""Prints a seeded sample of shortened descriptions beside their originals, for review.

    python3 scripts/sample_shortened.py FOLDER [--binary PATH] [--seed N] [--size N]

Each subfolder of FOLDER is one source of JSON or JSON Lines tool files, which are copied and never changed. The sample
is drawn from the distinct descriptions that were over their cap and that `--fix` changed by more than white space.
A source's share grows with the square root of its size, so that one large source cannot fill the sample.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

SUFFIXES = (".json", ".jsonl", ".snap")
SCHEMA_KEYS = ("inputSchema", "input_schema", "parameters")
BOUND_KEYS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
STATED_KEYS = ("enum", "format", "pattern", "default", *BOUND_KEYS)
TOOL_CAP, PARAMETER_CAP = 150, 80


class Change(NamedTuple):
    name: str
    stated: list[str]
    old: str
    new: str


def load(path: Path) -> Any:
    text = path.read_text("utf-8-sig")
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.splitlines() if line.strip()]


def parameter_keywords(tool: dict[str, Any]) -> list[str]:
    """What a tool's parameters state themselves, as `name:keyword`."""
    schema = next(tool[key] for key in SCHEMA_KEYS if key in tool)
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return [
        f"{name}:{keyword}"
        for name, parameter in (properties.items() if isinstance(properties, dict) else [])
        for keyword in ("enum", "default")
        if isinstance(parameter, dict) and parameter.get(keyword) is not None
    ] + [f"{name}:nested-enum" for name in nested_enums(properties)]


def nested_enums(properties: Any) -> list[str]:
    """The parameters that have an enum further down, in their items or their own properties."""
    members = properties.items() if isinstance(properties, dict) else []
    return [
        name
        for name, schema in members
        if isinstance(schema, dict) and "enum" not in schema and '"enum"' in json.dumps(schema)
    ]


def own_keywords(schema: Any) -> list[str]:
    """What a schema, its items and its union's branches state, with the value of a default."""
    if isinstance(schema, list):
        return [keyword for branch in schema for keyword in own_keywords(branch)]
    if not isinstance(schema, dict):
        return []
    stated = [f"{key}={json.dumps(schema[key])}" if key == "default" else key for key in STATED_KEYS if key in schema]
    return stated + own_keywords([schema.get(key) for key in ("items", "anyOf", "oneOf")])


def changes(old: Any, new: Any, name: str = "", tool: str = "") -> Iterator[Change]:
    """The long descriptions that differ between two versions of a document."""
    if isinstance(old, list) and isinstance(new, list):
        for before, after in zip(old, new, strict=False):
            yield from changes(before, after, name, tool)
    elif isinstance(old, dict) and isinstance(new, dict):
        is_tool = isinstance(old.get("name"), str) and any(key in old for key in SCHEMA_KEYS)
        for key in ("description", "modelDescription"):
            before, after = old.get(key), new.get(key, "")
            is_long = isinstance(before, str) and len(before) > (TOOL_CAP if is_tool else PARAMETER_CAP)
            if isinstance(before, str) and is_long and before.split() != after.split():
                if is_tool:
                    yield Change(old["name"], parameter_keywords(old), before, after)
                else:
                    yield Change(f"{tool}.{name}", own_keywords(old), before, after)
        for key in old:
            yield from changes(old[key], new.get(key), key, old["name"] if is_tool else tool)


def shortened(source: Path, binary: str) -> list[Change]:
    files = [file for file in sorted(source.rglob("*")) if file.suffix in SUFFIXES]
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, f"{index}.json") for index in range(len(files))]
        for file, copy in zip(files, copies, strict=True):
            shutil.copyfile(file, copy)
        done = subprocess.run([binary, "--fix", "--allow-empty", scratch], capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise SystemExit(f"{source}: {done.stderr}")
        found = [change for file, copy in zip(files, copies, strict=True) for change in changes(load(file), load(copy))]
    return list({change.old: change for change in found}.values())


def one_line(text: str) -> str:
    return "⏎".join(line.strip() for line in text.splitlines() if line.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--binary", default="target/release/schemacomp")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=150)
    args = parser.parse_args()
    draw = random.Random(args.seed)
    ranked: list[tuple[float, str, Change]] = []
    for source in sorted(path for path in args.folder.iterdir() if path.is_dir()):
        found = shortened(source, args.binary)
        ranked += [(draw.random() * len(found) ** 0.5, source.name, change) for change in found]
    for number, (_, source_name, change) in enumerate(sorted(ranked)[: args.size], 1):
        print(f"{number}. {source_name} {change.name} {' '.join(change.stated)}")
        print(f"  - {one_line(change.old)}\n  + {one_line(change.new)}")


if __name__ == "__main__":
    main()
