"""Inputs that several tests share, and the installed command."""

import json
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sysconfig.get_path("scripts")) / "schemacomp")


def fixture(name: str) -> Any:
    return json.loads((ROOT / "fixtures" / name).read_text(encoding="utf-8"))


def command(*arguments: str, stdin: object) -> Any:
    """What the command prints for this input, parsed."""
    ran = subprocess.run(
        [COMMAND, *arguments], input=json.dumps(stdin), capture_output=True, encoding="utf-8", check=False
    )
    assert ran.returncode < 2, ran.stderr
    return json.loads(ran.stdout)


def tool(name: str, description: str = "Does its job.", /, **properties: object) -> dict[str, Any]:
    schema = {"title": "Arguments", "type": "object", "properties": properties}
    return {"name": name, "description": description, "input_schema": schema}


def shop() -> list[dict[str, Any]]:
    return [
        tool("track_parcel", "Tells where the parcel of an order is."),
        tool("refund_order", "Refunds an order."),
        tool("ask_user", "Asks a question."),
    ]


def request(result: str = "Compiling...\n" * 5000) -> dict[str, Any]:
    return {
        "model": "claude-sonnet-4-5",
        "tools": shop(),
        "messages": [
            {"role": "user", "content": "Where is my parcel?"},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "track_parcel", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": result}]},
        ],
    }
