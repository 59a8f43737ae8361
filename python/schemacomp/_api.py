"""The module's functions and classes."""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._settings import load
from ._types import Finding, FixSettings, Path, SelectSettings, TrimSettings

if TYPE_CHECKING:
    from typing_extensions import Unpack

Tools = Sequence[Mapping[str, Any]] | Mapping[str, Any]
T = TypeVar("T", bound=Tools)


@dataclass(frozen=True)
class Compression(Generic[T]):
    """Compressed tools, in the shape in which they were passed, and what was found in the originals."""

    tools: T
    findings: list[Finding]
    tokens_before: int
    tokens_after: int


@dataclass(frozen=True)
class Trimmed:
    """A request to send, estimates of its billed input tokens, and a note for each step that was skipped."""

    request: dict[str, Any]
    tokens_before: int
    tokens_after: int
    notes: list[str]


def compress(tools: T, *, config: Path | bool | None = None, **settings: Unpack[FixSettings]) -> Compression[T]:
    """Does what `schemacomp --fix` does to a tool, a list of tools, or a dict that holds some.

    No file is read unless `config` is a path, or True for the nearest `schemacomp.toml`. Any other keyword replaces
    the key of that name.
    """
    output, findings, before, after = load(config, settings, FixSettings).compress(tools)
    return Compression(json.loads(output), json.loads(findings), before, after)


def count_tokens(tools: Tools, *, config: Path | bool | None = None, model: str | None = None) -> int:
    """The tokens that the tools add to a prompt: exact in `o200k_base`, or an estimate of what `model` bills."""
    return load(config, {"model": model}, FixSettings).count_tokens(tools)


class Selector:
    """An index that finds the few tools which a query needs. Build it once; threads can share it.

    Unless `lexical` is True it also ranks by meaning, with a model that is downloaded on first use. With `compress`,
    it returns the tools compressed.
    """

    def __init__(
        self,
        tools: Tools,
        *,
        compress: bool = False,
        config: Path | bool | None = None,
        **settings: Unpack[SelectSettings],
    ) -> None:
        self._selector = load(config, settings, SelectSettings).selector(tools, bool(compress))
        for warning in self._selector.warnings():
            warnings.warn(warning, stacklevel=2)

    def select(self, query: str, k: int | None = None) -> list[dict[str, Any]]:
        """The `k` best tools (5 unless `top_k` is set), with those that are pinned or that they require.

        They keep the order in which they were passed, so that the same set never misses the provider's cache.
        """
        chosen: list[dict[str, Any]] = json.loads(self._selector.select(query, k))
        return chosen

    def rank(self, query: str, k: int | None = None) -> list[str]:
        """The names of the same tools, best first."""
        return self._selector.rank(query, k)


class Trimmer:
    """Cuts requests down as `schemacomp trim` does. Keep one, since it remembers recent work; threads can share it."""

    def __init__(self, *, config: Path | bool | None = None, **settings: Unpack[TrimSettings]) -> None:
        self._trimmer = load(config, settings, TrimSettings).trimmer()

    def trim(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The request to send. Pass the whole, untrimmed history every time."""
        return self.trim_with_report(request).request

    def trim_with_report(self, request: Mapping[str, Any]) -> Trimmed:
        """The same, with what it saved."""
        text, before, after, notes = self._trimmer.trim(request)
        return Trimmed(json.loads(text), before, after, notes)
