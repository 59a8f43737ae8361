"""Compress, count and select LLM tool definitions, and trim requests.

Plain dicts and lists go in, and new ones come out: an argument is never changed. Every fault raises `Error`.
"""

from ._native import VERSION as _VERSION

__version__ = _VERSION
__all__ = [
    "Compression",
    "Error",
    "Finding",
    "Fix",
    "FixSettings",
    "SelectSettings",
    "Selector",
    "TrimSettings",
    "Trimmed",
    "Trimmer",
    "compress",
    "count_tokens",
]

# The command imports this file too. It would wait longer for `typing` and `dataclasses` than it takes to check a file.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import Compression, Selector, Trimmed, Trimmer, compress, count_tokens
    from ._types import Error, Finding, Fix, FixSettings, SelectSettings, TrimSettings
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _api, _types

        return globals().setdefault(name, getattr(_types, name, None) or getattr(_api, name))

    def __dir__() -> list[str]:
        return __all__
