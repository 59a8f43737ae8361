"""The exception, the shapes of findings, and the keywords that stand for keys of `schemacomp.toml`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Path = str | os.PathLike[str]
Level = Literal["lossless", "standard", "unsafe"]


class Error(ValueError):
    """A call could not be done. If the fault is in an argument, `pointer` is its place there as a JSON Pointer."""

    __module__ = "schemacomp"

    def __init__(self, message: str, pointer: str | None = None) -> None:
        super().__init__(message)
        self.pointer = pointer


class Fix(TypedDict):
    """What `compress` did about a finding. If it is `partial`, the finding remains."""

    title: str
    level: Level
    text: str | None
    tokens_saved: int
    partial: bool
    lost_guards: list[str]


class Finding(TypedDict):
    """Something that a rule found in the tools as they were passed."""

    rule: str
    severity: Literal["note", "warning", "error"]
    tool: str
    pointer: str
    tool_pointer: str
    message: str
    fix: Fix | None


class FixSettings(TypedDict, total=False):
    """The top-level keys that decide how tools are compressed and counted."""

    level: Level
    tool_description_cap: int
    parameter_description_cap: int
    target: Sequence[Literal["openai", "anthropic", "gemini", "bedrock", "mcp"]]
    select: Sequence[str]
    ignore: Sequence[str]
    unfixable: Sequence[str]
    allowed_names: Sequence[str]
    ignores: Sequence[Mapping[str, Any]]
    rewrites: Path | None
    model: str | None


class SelectSettings(FixSettings, total=False):
    """Those, and the keys of `[selection]`."""

    top_k: int | None
    always: Sequence[str]
    runs: Sequence[Path]
    expand: int
    lexical: bool
    model_dir: Path | None


class TrimSettings(FixSettings, total=False):
    """Those, the keys of `[trim]`, and `always` of `[selection]`."""

    compress: bool
    truncate: bool
    head: int | None
    tail: int | None
    prune: bool
    keep_turns: int
    prune_every: int
    top_k: int | None
    sort_tools: bool
    cache_markers: bool
    tools: Mapping[str, Mapping[str, int | bool]]
    always: Sequence[str]
