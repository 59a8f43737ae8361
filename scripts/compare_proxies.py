"""Sets `proxy --lazy` beside mcp-compressor and FastMCP's search. compare-proxies.sh installs them and runs this.

Each stands in front of the same server, which lists the given tools and answers a call at once. A task costs the list
and one look-up. For a search that is the task's query. mcp-compressor has no search, so it is asked for the right
tool's schema, as if the model never chose wrongly.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROUNDS = 5
CALLS = 100
# A tool that every list gains, so that a call needs no arguments of a particular server.
PROBE: Json = {
    "name": "probe",
    "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}},
    "annotations": {"readOnlyHint": True},
}
FASTMCP = """
import sys
from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from fastmcp.server import create_proxy
from fastmcp.server.transforms.search import BM25SearchTransform
proxy = create_proxy(Client(StdioTransport(sys.argv[1], sys.argv[2:])))
proxy.add_transform(BM25SearchTransform())
proxy.run(show_banner=False)
"""


def serve(path: str) -> None:
    listed = json.loads(Path(path).read_text(encoding="utf-8"))["tools"]
    info = {"name": "replay", "version": "1"}
    results = {
        "initialize": json.dumps({"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": info}),
        "tools/list": json.dumps({"tools": [*listed, PROBE]}),
        "tools/call": json.dumps({"content": [{"type": "text", "text": "probed"}]}),
        "ping": "{}",
    }
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = results.get(request["method"])
            outcome = f'"result":{result}' if result else '"error":{"code":-32601,"message":"no such method"}'
            print(f'{{"jsonrpc":"2.0","id":{json.dumps(request["id"])},{outcome}}}', flush=True)


class Session:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.last_id = 0
        info = {"name": "compare", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info})
        self.send({"method": "notifications/initialized"})
        self.tools: list[Json] = self.request("tools/list", {})["tools"]

    def send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        messages = map(json.loads, self.process.stdout or [])
        result: Json = next(it for it in messages if it.get("id") == self.last_id and "method" not in it)["result"]
        return result

    def call(self, ending: str, arguments: Json) -> str:
        """The text from the tool whose name has this ending."""
        name = next(tool["name"] for tool in self.tools if tool["name"].endswith(ending))
        result = self.request("tools/call", {"name": name, "arguments": arguments})
        if result.get("isError"):
            raise RuntimeError(f"{name} failed: {result}")
        return "".join(block["text"] for block in result["content"])


@dataclass
class System:
    name: str
    command: list[str]
    look_up: str | None
    caller: str
    first_lists: list[float] = field(default_factory=list)
    calls: list[float] = field(default_factory=list)

    @contextmanager
    def session(self) -> Iterator[Session]:
        start, pipe = time.perf_counter(), subprocess.PIPE
        with subprocess.Popen(self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as process:
            session = Session(process)
            self.first_lists.append(time.perf_counter() - start)
            yield session

    def time_calls(self, session: Session) -> None:
        arguments = {"text": "hello"}
        wrapped: dict[str, Json] = {
            "probe": arguments,
            "invoke_tool": {"tool_name": "probe", "tool_input": arguments},
            "call_tool": {"name": "probe", "arguments": arguments},
        }
        for _ in range(CALLS):
            start = time.perf_counter()
            if session.call(self.caller, wrapped[self.caller]) != "probed":
                raise RuntimeError(f"{self.name} did not pass the call on")
            self.calls.append(time.perf_counter() - start)

    def do_task(self, session: Session, task: Json) -> tuple[str, bool | None]:
        """What the model reads, and whether a search found every tool that the task needs."""
        if self.look_up is None:
            return "", None
        if self.look_up == "get_tool_schema":
            return "".join(session.call(self.look_up, {"tool_name": name}) for name in task["tools"]), None
        text = session.call(self.look_up, {"query": task["query"]})
        found = json.JSONDecoder().raw_decode(text or "[]")[0]
        return text, set(task["tools"]) <= {tool["name"] for tool in found}


def compare(binary: str, tools: str, queries: str) -> None:
    import tiktoken

    encoding = tiktoken.get_encoding("o200k_base")

    def count(text: str) -> int:
        return len(encoding.encode_ordinary(text))

    def cost(tool: Json) -> int:
        seen = {key: tool[key] for key in ("name", "description", "inputSchema") if key in tool}
        return count(json.dumps(seen, separators=(",", ":"), ensure_ascii=False))

    tasks = [json.loads(line) for line in Path(queries).read_text(encoding="utf-8").splitlines()]
    server = [sys.executable, __file__, "--serve", tools]
    compressor = str(Path(sys.executable).with_name("mcp-compressor"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "search.py").write_text(FASTMCP, encoding="utf-8")
        systems = [
            System("No proxy", server, None, "probe"),
            System("schemacomp", [binary, "proxy", "--isolated", "--lazy", "--", *server], "find_tools", "call_tool"),
            *(
                System(f"mcp-compressor {it}", [compressor, "-c", it, "--", *server], "get_tool_schema", "invoke_tool")
                for it in ("medium", "max")
            ),
            System("FastMCP", [sys.executable, f"{folder}/search.py", *server], "search_tools", "call_tool"),
        ]
        rows = {}
        # The systems take turns, so that all meet the same load.
        for system in systems * ROUNDS:
            with system.session() as session:
                if system.name not in rows:
                    up_front = sum(cost(tool) for tool in session.tools if tool["name"] != "probe")
                    texts, hits = zip(*(system.do_task(session, task) for task in tasks), strict=True)
                    found = "" if None in hits else f"{statistics.mean(hits):.1%}"
                    rows[system.name] = (
                        f"{up_front:,} | {up_front + statistics.median(map(count, texts)):,.0f} | {found}"
                    )
                system.time_calls(session)

    print("| | Tokens up front | Tokens a task | Found | First list | Added to a call |\n|---|--:|--:|--:|--:|--:|")
    for system in systems:
        added = statistics.median(system.calls) - statistics.median(systems[0].calls)
        first_list = statistics.median(system.first_lists)
        print(f"| {system.name} | {rows[system.name]} | {first_list * 1000:,.0f} ms | {added * 1000:.2f} ms |")


if __name__ == "__main__":
    if sys.argv[1] == "--serve":
        serve(sys.argv[2])
    else:
        compare(*sys.argv[1:])
