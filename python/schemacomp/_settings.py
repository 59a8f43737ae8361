"""From keywords to settings in the shape of `schemacomp.toml`."""

import os
import warnings
from collections.abc import Mapping
from typing import Any

from . import _native
from ._types import Error, FixSettings, Path, SelectSettings, TrimSettings

_OWN_TABLES = {SelectSettings: "selection", TrimSettings: "trim"}
_PATHS = {"rewrites", "runs", "model_dir"}


def load(config: Path | bool | None, keywords: Mapping[str, object], known: Any) -> _native.Settings:
    """`known` is the TypedDict that lists the keywords which the caller takes."""
    overrides: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in known.__annotations__:
            raise Error(f"unknown setting `{name}`, expected one of {', '.join(known.__annotations__)}")
        if value is None:
            continue
        table = overrides
        if name not in FixSettings.__annotations__:
            table = overrides.setdefault("selection" if name == "always" else _OWN_TABLES[known], {})
        table[name.replace("_", "-")] = _absolute(value) if name in _PATHS else value
    settings = _native.Settings(_file(config), overrides)
    for warning in settings.warnings():
        warnings.warn(warning, stacklevel=3)
    return settings


def _file(config: Path | bool | None) -> Path | None:
    if config is True:
        return os.environ.get("SCHEMACOMP_CONFIG") or os.curdir
    if config is None or config is False:
        return None
    if not isinstance(config, str | os.PathLike):
        raise Error("config: expected True or a path")
    return config


def _absolute(value: object) -> object:
    """A relative path would otherwise start from the folder of the file."""
    if isinstance(value, list | tuple):
        return [_absolute(item) for item in value]
    return os.path.abspath(value) if isinstance(value, str | os.PathLike) else value
