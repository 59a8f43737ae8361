"""Drives `pull` and `proxy` against real servers. check-mcp.sh installs them and runs this."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from mcp.client import Client
from mcp.client.stdio import StdioServerParameters
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent, Tool

SCHEMACOMP = [os.environ["SCHEMACOMP"], "--isolated"]
TIMEOUT = 120
TIGHT_CUT = ["--truncate", "--head", "600"]
MODES: list[Literal["auto", "legacy"]] = ["auto", "legacy"]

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
    query: str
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
    for mode in MODES:
        async with Client(stdio(proxy(server)), mode=mode) as client:
            require((await client.list_tools()).tools == fixed, "the proxy and --fix give other tools")
            text = text_of(await client.call_tool(server.tool, server.arguments))
            require(server.expected in text, f"{server.tool} gave {text!r}")
            print(f"ok: {server.name}, {len(fixed)} tools, revision {client.protocol_version}")


async def check_other_traffic(command: list[str], mode: Literal["auto", "legacy"]) -> None:
    """server-everything's own requests, notifications, prompts and resources get through, and a long result is cut."""
    questions: list[str] = []
    steps: list[float] = []

    async def decline(context: object, params: ElicitRequestParams) -> ElicitResult:
        questions.append(params.message)
        return ElicitResult(action="decline")

    async def note(progress: float, total: float | None, message: str | None) -> None:
        steps.append(progress)

    async with Client(stdio(command), mode=mode, elicitation_callback=decline) as client:

        async def call(name: str, **arguments: object) -> str:
            if "--lazy" in command:
                name, arguments = "call_tool", {"name": name, "arguments": arguments}
            return text_of(await client.call_tool(name, arguments, progress_callback=note))

        await call("trigger-long-running-operation", duration=1, steps=2)
        require(steps[:1] == [1], f"progress was {steps}")
        text = await call("trigger-elicitation-request")
        require(len(questions) == 1 and "declined" in text, f"the server asked {questions} and said {text!r}")
        text = await call("echo", message="x" * 5000)
        require("characters omitted" in text and len(text) < 900, f"a long result kept {len(text)} characters")
        require("Everything" in (client.instructions or ""), f"the instructions are {client.instructions!r}")
        prompt, resource = (await client.list_prompts()).prompts[0], (await client.list_resources()).resources[0]
        require(bool((await client.get_prompt(prompt.name)).messages), "a prompt is empty")
        require(bool((await client.read_resource(resource.uri)).contents), "a resource is empty")
        print(f"ok: other traffic through {' '.join(command[command.index('proxy') :])}, {client.protocol_version}")


async def find_and_call(client: Client, server: Server) -> None:
    found = json.loads(text_of(await client.call_tool("find_tools", {"query": server.query})))
    caller = next(tool["callWith"] for tool in found if tool["name"] == server.tool)
    text = text_of(await client.call_tool(caller, {"name": server.tool, "arguments": server.arguments}))
    require(server.expected in text, f"{server.tool} gave {text!r}")


async def check_lazy(servers: list[Server], folder: Path, modules: Path) -> None:
    """Each client works with all the servers at once, and then with the first one killed."""
    (killed, *others), pid_file, config = servers, folder / "pid", folder / "servers.toml"
    commands = {server.name: server.command for server in servers}
    commands[killed.name] = ["sh", "-c", 'echo $$ > "$0"; exec "$@"', str(pid_file), *killed.command]
    config.write_text("".join(f"[servers.{name}]\ncommand = {json.dumps(it)}\n" for name, it in commands.items()))
    command = [SCHEMACOMP[0], "proxy", "--lazy", "--lexical", "--servers", "--config", str(config)]
    for mode in MODES:
        async with Client(stdio(command), mode=mode) as client:
            tools = (await client.list_tools()).tools
            require(len(tools) == 3, f"the list has {len(tools)} tools")
            await asyncio.gather(*(find_and_call(client, server) for server in servers))
            os.kill(int(pid_file.read_text()), signal.SIGKILL)
            lost = await client.call_tool("call_tool", {"name": killed.tool, "arguments": killed.arguments})
            require(lost.is_error, "a dead server answered")
            await asyncio.gather(*(find_and_call(client, server) for server in others))
            require((await client.list_tools()).tools == tools, "the list has changed")
            print(f"ok: three servers behind --lazy, revision {client.protocol_version}")
        await check_other_traffic([*command, *TIGHT_CUT], mode)
    job = {"modules": str(modules), "command": command, "tasks": list(map(asdict, servers)), "pidFile": str(pid_file)}
    script = Path(__file__).with_name("check_lazy.mjs")
    node = await asyncio.create_subprocess_exec("node", script, json.dumps(job))
    require(await node.wait() == 0, "the TypeScript client failed")


def check_http(everything: Server) -> None:
    command = ["node", "--import", f"data:text/javascript,{quote(LOOPBACK_ONLY)}", *everything.command]
    with subprocess.Popen([*command, "streamableHttp"], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            port = next(line.split()[1] for line in process.stdout or [] if line.startswith("port "))
            remote = ["--url", f"http://127.0.0.1:{port}/mcp", "--header", "X-Client: check"]
            over_http = pull(*remote)
            lazy = [*SCHEMACOMP, "proxy", "--lazy", "--lexical", *TIGHT_CUT, *remote]
            asyncio.run(asyncio.wait_for(check_other_traffic(lazy, "auto"), TIMEOUT))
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
    at_repository, in_tokyo = {"repo_path": repository}, {"timezone": "Asia/Tokyo"}
    git = Server(
        "git", [str(python / "mcp-server-git")], "working tree state", "git_status", at_repository, "notes.txt"
    )
    time = Server("time", [str(python / "mcp-server-time")], "time in Tokyo", "get_current_time", in_tokyo, "+09:00")
    everything = Server(
        "all", [str(node / "mcp-server-everything")], "echo a text", "echo", {"message": "お茶"}, "お茶"
    )
    for server in [git, time, everything]:
        await check_stdio(server)
    await check_other_traffic(proxy(everything, *TIGHT_CUT), "auto")
    await check_lazy([time, git, everything], Path(repository), node.parent)
    await asyncio.to_thread(check_http, everything)
    check_nothing_runs([python, node])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        Path(folder, "notes.txt").touch()
        asyncio.run(asyncio.wait_for(main(Path(sys.argv[1]).resolve(), folder), 5 * TIMEOUT))
