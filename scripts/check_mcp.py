"""Drives `pull` and `proxy` against real servers. check-mcp.sh installs them and runs this."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from mcp.client import Client
from mcp.client.stdio import StdioServerParameters
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent, Tool

SCHEMACOMP = [os.environ["SCHEMACOMP"], "--isolated"]
TIMEOUT = 120

# server-everything listens on every interface and has no setting for that. This binds it to a free port on loopback.
LOOPBACK_ONLY = """
import { Server } from "node:net";
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log("port", this.address().port));
};
"""


@dataclass
class Server:
    name: str
    command: list[str]
    tool: str
    arguments: dict[str, Any]
    expected: str


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise AssertionError(failure)


def schemacomp(*args: str, stdin: str = "", statuses: tuple[int, ...] = (0,)) -> str:
    run = subprocess.run(
        [*SCHEMACOMP, *args], input=stdin, capture_output=True, encoding="utf-8", timeout=TIMEOUT, check=False
    )
    require(run.returncode in statuses, f"schemacomp {' '.join(args)}: status {run.returncode}\n{run.stderr}")
    return run.stdout


def pull(*args: str) -> str:
    return schemacomp("pull", "--timeout", str(TIMEOUT), *args)


def proxy(server: Server, *flags: str) -> list[str]:
    return [*SCHEMACOMP, "proxy", *flags, "--", *server.command]


def stdio(command: list[str]) -> StdioServerParameters:
    return StdioServerParameters(command=command[0], args=command[1:])


def tools_in(listing: str) -> list[Tool]:
    return [Tool.model_validate(tool) for tool in json.loads(listing)["tools"]]


def text_of(result: CallToolResult) -> str:
    require(not result.is_error, f"the call failed: {result}")
    return "".join(block.text for block in result.content if isinstance(block, TextContent))


async def check_stdio(server: Server) -> None:
    pulled = pull("--", *server.command)
    async with Client(stdio(server.command)) as client:
        require((await client.list_tools()).tools == tools_in(pulled), "pull and the Python client list other tools")
    schemacomp("budget", "-", "--prompt-tokens", "100000", stdin=pulled)
    schemacomp("budget", "-", "--prompt-tokens", "10", stdin=pulled, statuses=(1,))

    fixed = tools_in(schemacomp("--fix", "-", stdin=pulled, statuses=(0, 1)))
    require(fixed != tools_in(pulled), "--fix changed nothing, so the proxy is not put to the test")
    modes: list[Literal["auto", "legacy"]] = ["auto", "legacy"]
    for mode in modes:
        async with Client(stdio(proxy(server)), mode=mode) as client:
            require((await client.list_tools()).tools == fixed, "the proxy and --fix give other tools")
            text = text_of(await client.call_tool(server.tool, server.arguments))
            require(server.expected in text, f"{server.tool} gave {text!r}")
            print(f"ok: {server.name}, {len(fixed)} tools, revision {client.protocol_version}")


async def check_other_traffic(everything: Server) -> None:
    """The server's own requests and notifications reach the client, and a long result is cut."""
    questions: list[str] = []
    steps: list[float] = []

    async def decline(context: object, params: ElicitRequestParams) -> ElicitResult:
        questions.append(params.message)
        return ElicitResult(action="decline")

    async def note(progress: float, total: float | None, message: str | None) -> None:
        steps.append(progress)

    async with Client(stdio(proxy(everything, "--truncate")), elicitation_callback=decline) as client:
        await client.call_tool("trigger-long-running-operation", {"duration": 1, "steps": 2}, progress_callback=note)
        require(steps[:1] == [1], f"progress was {steps}")
        text = text_of(await client.call_tool("trigger-elicitation-request"))
        require(len(questions) == 1 and "declined" in text, f"the server asked {questions} and said {text!r}")
        text = text_of(await client.call_tool("echo", {"message": "x" * 5000}))
        require("characters omitted" in text and len(text) < 900, f"a long result kept {len(text)} characters")
    print("ok: requests from the server, progress and truncation")


def check_http(everything: Server) -> None:
    command = ["node", "--import", f"data:text/javascript,{quote(LOOPBACK_ONLY)}", *everything.command]
    with subprocess.Popen([*command, "streamableHttp"], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            port = next(line.split()[1] for line in process.stdout or [] if line.startswith("port "))
            over_http = pull("--url", f"http://127.0.0.1:{port}/mcp", "--header", "X-Client: check")
        finally:
            process.kill()
    require(over_http == pull("--", *everything.command), "pull prints other bytes over HTTP than on stdio")
    print("ok: everything over HTTP")


def check_nothing_runs(folders: list[Path]) -> None:
    processes = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], encoding="utf-8", errors="replace")
    servers = [line for line in processes.splitlines() if "mcp-server-" in line]
    left = [line for line in servers if any(f"{folder}{os.sep}" in line for folder in folders)]
    require(not left, f"still running: {left}")
    print("ok: no server is left running")


async def main(scratch: Path, repository: str) -> None:
    python, node = scratch / "python/bin", scratch / "node/node_modules/.bin"
    git = Server("git", [str(python / "mcp-server-git")], "git_status", {"repo_path": repository}, "notes.txt")
    time = Server("time", [str(python / "mcp-server-time")], "get_current_time", {"timezone": "Asia/Tokyo"}, "+09:00")
    everything = Server("everything", [str(node / "mcp-server-everything")], "echo", {"message": "お茶"}, "お茶")
    for server in [git, time, everything]:
        await check_stdio(server)
    await check_other_traffic(everything)
    check_http(everything)
    check_nothing_runs([python, node])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        Path(folder, "notes.txt").touch()
        asyncio.run(asyncio.wait_for(main(Path(sys.argv[1]).resolve(), folder), 5 * TIMEOUT))
