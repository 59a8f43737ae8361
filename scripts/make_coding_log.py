"""Prints fixtures/logs/coding-agent.json: an invented debugging session whose tools print a lot.

It is one Anthropic request with the whole history and no cache markers. `schemacomp audit --replay` expands it.
"""

import json
import random
from typing import Any

Json = dict[str, Any]

RANDOM = random.Random(7)
MODULES = ["cart", "tax", "discount", "invoice", "shipping", "currency", "stock", "refund"]
NOUNS = ["total", "rate", "line", "price", "region", "coupon", "weight", "balance"]
VERBS = ["compute", "apply", "load", "round", "split", "merge", "check", "format"]
FAILING = ["tests/test_tax.py::test_rounds_each_line", "tests/test_invoice.py::test_total_matches_lines"]

SYSTEM = """You are a coding agent in a checkout of the shop's billing service, which is written in Python.

Read the code before you change it. Make the smallest change that mends the cause, and keep the style of the file. \
Run the tests that cover a change, then the whole suite. Never delete or skip a test to make it pass.

Amounts are decimals in the currency's minor unit. Never use floats for money. Tax is rounded for each line, half to \
even, and an invoice's total is the sum of its rounded lines.

When you are done, open a pull request that says what was wrong and how you checked the fix. Answer briefly."""


def tool(name: str, description: str, **parameters: str) -> Json:
    """A definition as Pydantic writes one."""
    properties = {
        key: {"title": key.replace("_", " ").title(), "type": "string", "description": text}
        for key, text in parameters.items()
    }
    schema = {
        "title": f"{name}Arguments",
        "type": "object",
        "properties": properties,
        "required": list(parameters)[:1],
        "additionalProperties": False,
    }
    return {"name": name, "description": description, "input_schema": schema}


PATH = (
    "The path of the file, relative to the root of the repository. For example, billing/cart.py or tests/conftest.py."
)
TOOLS = [
    tool(
        "run_tests",
        "Run the test suite with pytest and return its output. This is useful for finding out whether a change works, "
        "and for seeing which tests fail and why. The output includes a line for each test and a summary at the end.",
        target="A folder, a file or a test id to run. For example, tests/ or tests/test_cart.py::test_empty_cart.",
    ),
    tool(
        "read_file",
        "Read a text file and return its lines with their numbers. You can use this tool whenever you want to look at "
        "source code, configuration or documentation in the repository.",
        path=PATH,
    ),
    tool(
        "search_code",
        "Search the repository for a regular expression and return each matching line with its file and number. This "
        "is a quick way to find where a function is defined or used.",
        pattern="The regular expression to search for.",
        folder="The folder to search in. If it is left out, the whole repository is searched, which takes longer.",
    ),
    tool(
        "edit_file",
        "Replace one piece of text in a file. The old text must occur exactly once.",
        path=PATH,
        old_text="The text to replace.",
        new_text="The text to put in its place.",
    ),
    tool("git_log", "List the latest commits that touched a path, newest first.", path=PATH),
    tool("list_ci_runs", "List the latest CI runs of a branch as JSON.", branch="The name of the branch."),
    tool("open_pull_request", "Commit the changes and open a pull request.", title="Its title.", body="Its text."),
    tool("delete_file", "Delete a file from the repository. This cannot be undone.", path=PATH),
    tool("fetch_url", "Download a web page and return its text.", url="The address of the page."),
]


def function_name() -> str:
    return f"{RANDOM.choice(VERBS)}_{RANDOM.choice(NOUNS)}"


def test_run(count: int, failing: list[str]) -> str:
    passing = sorted(f"tests/test_{RANDOM.choice(MODULES)}.py::test_{function_name()}" for _ in range(count))
    verdicts = sorted([f"{test} PASSED" for test in passing] + [f"{test} FAILED" for test in failing])
    lines = [f"{verdict} [{100 * (index + 1) // len(verdicts):3}%]" for index, verdict in enumerate(verdicts)]
    reasons = [f"FAILED {test} - AssertionError: Decimal('19.98') != Decimal('19.99')" for test in failing]
    summary = f"=== {len(failing)} failed, {count} passed in {RANDOM.uniform(1, 9):.2f}s ==="
    return "\n".join(["=== test session starts ===", f"collected {len(verdicts)} items", *lines, *reasons, summary])


def source(module: str, functions: int) -> str:
    lines = [f'"""Billing: {module}."""', "", "from decimal import Decimal"]
    for _ in range(functions):
        first, second = RANDOM.sample(NOUNS, 2)
        lines += [
            "",
            f"def {function_name()}({first}: Decimal, {second}: Decimal) -> Decimal:",
            f"    if {second} < 0:",
            f'        raise ValueError("negative {second}")',
            f"    return {function_name()}({first} {RANDOM.choice('+-*')} {second}, places={RANDOM.randrange(5)})",
        ]
    return "\n".join(f"{number:4} {line}" for number, line in enumerate(lines, 1))


def matches(name: str, count: int) -> str:
    places = sorted((RANDOM.choice(MODULES), RANDOM.randrange(400)) for _ in range(count))
    return "\n".join(f"billing/{file}.py:{line}:    return {name}({RANDOM.choice(NOUNS)})" for file, line in places)


def commit_hash() -> str:
    return f"{RANDOM.getrandbits(40):010x}"


def commits(count: int) -> str:
    subjects = (f"{RANDOM.choice(VERBS).title()} the {RANDOM.choice(NOUNS)} once" for _ in range(count))
    return "\n".join(f"{commit_hash()} {subject} (#{900 - index})" for index, subject in enumerate(subjects))


def ci_runs(count: int) -> str:
    runs = [
        {"id": 58200 - age, "head_sha": commit_hash(), "conclusion": "failure" if age < 3 else "success"}
        | {"seconds": RANDOM.randrange(90, 400), "jobs": ["lint", "types", "unit", "integration"]}
        for age in range(count)
    ]
    return json.dumps({"runs": runs}, indent=1)


def steps() -> list[tuple[str, Json, str]]:
    def edit(path: str) -> tuple[str, Json, str]:
        return "edit_file", {"path": path, "old_text": "ROUND_DOWN", "new_text": "ROUND_HALF_EVEN"}, "Edited."

    return [
        ("list_ci_runs", {"branch": "main"}, ci_runs(20)),
        ("run_tests", {"target": "tests/"}, test_run(110, FAILING)),
        ("read_file", {"path": "tests/test_tax.py"}, source("tax tests", 14)),
        ("read_file", {"path": "billing/tax.py"}, source("tax", 26)),
        ("search_code", {"pattern": "round_line"}, matches("round_line", 45)),
        ("git_log", {"path": "billing/tax.py"}, commits(40)),
        edit("billing/tax.py"),
        ("run_tests", {"target": "tests/"}, test_run(111, FAILING[1:])),
        ("read_file", {"path": "billing/invoice.py"}, source("invoice", 30)),
        ("search_code", {"pattern": "split_total"}, matches("split_total", 25)),
        ("read_file", {"path": "billing/currency.py"}, source("currency", 12)),
        edit("billing/currency.py"),
        ("run_tests", {"target": "tests/"}, test_run(112, [])),
        ("open_pull_request", {"title": "Round tax half to even"}, "Opened #901."),
    ]


def main() -> None:
    messages: list[Json] = [{"role": "user", "content": "CI fails on main. Find the cause and mend it."}]
    for number, (name, arguments, output) in enumerate(steps(), 1):
        call_id = f"toolu_{number:02}"
        call = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    request = {"model": "claude-sonnet-4-6", "max_tokens": 2048, "system": SYSTEM, "tools": TOOLS, "messages": messages}
    print(json.dumps(request, indent=1))


if __name__ == "__main__":
    main()
