#!/usr/bin/env python3
"""Compares schemacomp's estimates with the input tokens that providers billed.

The data is JSON with a list `cases`, each with `api`, `model`, `request` and the billed `input_tokens`.
Cases that name no model, or one from before o200k_base, are left out.
"""

import argparse
import json
import math
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any


def estimates(binary: str, cases: list[dict[str, Any]]) -> list[int]:
    log = "".join(json.dumps({"request": {**case["request"], "model": case["model"]}}) + "\n" for case in cases)
    command = [binary, "audit", "-", "--isolated", "--format", "json"]
    audit = subprocess.run(command, input=log, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return [call["estimated_input_tokens"] for call in json.loads(audit.stdout)["calls"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--binary", default="target/release/schemacomp")
    args = parser.parse_args()

    recorded = json.loads(args.data.read_text("utf-8"))["cases"]
    cases = [case for case in recorded if case["model"] and not case["model"].startswith("gpt-3.5")]
    errors: dict[str, list[float]] = defaultdict(list)
    for case, estimate in zip(cases, estimates(args.binary, cases), strict=True):
        errors[case["api"]].append(abs(estimate / case["input_tokens"] - 1))

    print("| API | Requests | Median error | 90th percentile | Worst |\n|---|--:|--:|--:|--:|")
    for api, found in sorted(errors.items()):
        ninetieth = sorted(found)[math.ceil(0.9 * len(found)) - 1]
        print(f"| {api} | {len(found)} | {statistics.median(found):.1%} | {ninetieth:.1%} | {max(found):.1%} |")


if __name__ == "__main__":
    main()
