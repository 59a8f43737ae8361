"""Times the installed module. Build it with optimisation first, as `pip install .` does."""

import json
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any

import schemacomp

ROUNDS = 300


def tool(number: int) -> dict[str, Any]:
    text = {"title": "Text", "anyOf": [{"type": "string"}, {"type": "null"}], "default": None}
    properties = {name: {**text, "description": f"The {name} to look in."} for name in ("folder", "branch", "label")}
    return {
        "name": f"search_store_{number}",
        "description": f"Searches store {number} for records. Never pass a folder that is outside the project.",
        "input_schema": {"title": "Arguments", "type": "object", "properties": properties},
    }


def turn(number: int, seed: int = 0) -> list[dict[str, Any]]:
    lines = "".join(f'src/part_{seed}_{number}.py:{line}: total = add(total, "row {line}")\n' for line in range(60))
    call = {"type": "tool_use", "id": f"call_{number}", "name": "search_store_1", "input": {"folder": "src"}}
    return [
        {"role": "assistant", "content": [{"type": "text", "text": "I will look there next."}, call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": f"call_{number}", "content": lines}]},
    ]


def request(seed: int = 0) -> dict[str, Any]:
    """40 tools and 23 turns, of which only the last depends on `seed`."""
    history = [message for number in range(22) for message in turn(number)]
    return {
        "model": "claude-sonnet-4-5",
        "max_tokens": 1000,
        "system": "You find faults in a code base.",
        "tools": [tool(number) for number in range(40)],
        "messages": [{"role": "user", "content": "Why is the total wrong?"}, *history, *turn(22, seed)],
    }


def report(name: str, call: Callable[[Any], object], arguments: Iterable[Any]) -> None:
    milliseconds = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        milliseconds.append((time.perf_counter() - start) * 1000)
    median, high = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=10)[-1]
    print(f"{name}: median {median:.2f} ms, 90th percentile {high:.2f} ms")


def main() -> None:
    first = request()
    size = len(json.dumps(first, separators=(",", ":"))) // 1000
    trimmer, selector = schemacomp.Trimmer(), schemacomp.Selector(first["tools"], lexical=True)
    trimmer.trim(first)
    report(f"Trimmer.trim, {size} kB, seen before", trimmer.trim, (request() for _ in range(ROUNDS)))
    report(f"Trimmer.trim, {size} kB, a new last turn", trimmer.trim, map(request, range(1, ROUNDS + 1)))
    report("compress, 40 tools", schemacomp.compress, [first["tools"]] * ROUNDS)
    report("Selector.select, 40 tools", selector.select, ["find records in store 7"] * ROUNDS)


if __name__ == "__main__":
    main()
