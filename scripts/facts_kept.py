"""Scores any shortener against labelled facts: how many it keeps, and how many tokens it cuts.

    python3 scripts/facts_kept.py facts.jsonl ORIGINAL_FOLDER SHORTENED_FOLDER

Both folders hold the same MCP tool files; `training/README.md` has the format of the labels. A fact is kept if all its
words, but for the commonest, stand together in its own description or in one parameter that it may have moved to.
Comparing words is fair to cutting and moving, and unfair to rewording. Needs `tiktoken`.
"""

import argparse
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import tiktoken

COMMON_WORDS = "a an and are as be by can e for g in is it of on or that the this to use will with you your"
TOOL_CAP, PARAMETER_CAP = 150, 80


@cache
def tools_by_name(path: Path) -> dict[str, Any]:
    listed = json.loads(path.read_text("utf-8"))
    return {tool["name"]: tool for tool in reversed(listed["tools"] if isinstance(listed, dict) else listed)}


def words(text: str) -> set[str]:
    # Chinese, Japanese and Korean are compared by their characters.
    return set(re.findall(r"[\u2e80-\ud7af]|[^\W_\u2e80-\ud7af]+", text.lower()))


def tokens(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode_ordinary(text))


def parameters(tool: dict[str, Any]) -> dict[str, Any]:
    return {name: own for name, own in tool["inputSchema"].get("properties", {}).items() if isinstance(own, dict)}


def description(tool: dict[str, Any], parameter: str | None) -> str:
    return str((tool if parameter is None else parameters(tool).get(parameter, {})).get("description") or "")


def score(label: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> Counter[str]:
    parameter = label["parameter"]
    before, after = description(old, parameter), description(new, parameter)
    schemas = {name: own for name, own in parameters(new).items() if parameter in (None, name)}
    texts = [re.sub(r"\\[nt]", " ", json.dumps(pair, ensure_ascii=False)) for pair in schemas.items()]
    places = [words(f"{new['name']} {text}") for text in [after, *texts]]
    facts = [(words(before[start:end]) & words(before)) - words(COMMON_WORDS) for start, end in label["facts"]]
    growth = (tokens(description(new, name)) - tokens(description(old, name)) for name in schemas)
    return Counter(
        descriptions=1,
        capped=len(after) <= (TOOL_CAP if parameter is None else PARAMETER_CAP),
        facts=len(facts),
        kept=sum(any(fact <= place for place in places) for fact in facts),
        before=tokens(before),
        # Text that moved to a parameter is still paid for.
        after=tokens(after) + (sum(max(more, 0) for more in growth) if parameter is None else 0),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("labels", "original", "shortened"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for label in map(json.loads, args.labels.read_text("utf-8").splitlines()):
        old, new = (tools_by_name(folder / label["file"])[label["tool"]] for folder in (args.original, args.shortened))
        total.update(score(label, old, new))
    print(f"{total['kept'] / total['facts']:.1%} of {total['facts']} facts kept")
    print(f"{1 - total['after'] / total['before']:.1%} of the descriptions' {total['before']} tokens cut")
    print(f"{total['capped'] / total['descriptions']:.1%} of {total['descriptions']} descriptions within their cap")


if __name__ == "__main__":
    main()
