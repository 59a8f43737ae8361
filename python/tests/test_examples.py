"""The examples, run as programs with the real libraries."""

import asyncio
import json
import subprocess
import sys
import threading
from collections.abc import Iterator

import fastmcp
import pytest
from fastmcp.client.transports import StdioTransport

from mock_provider import ANSWER, MockProvider
from samples import ROOT

EXAMPLES = ROOT / "python/examples"


@pytest.fixture
def provider() -> Iterator[MockProvider]:
    with MockProvider() as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def run(example: str, provider: MockProvider) -> list[str]:
    url = f"http://127.0.0.1:{provider.server_port}"
    # Nothing is inherited, so no real key or proxy is used.
    variables = {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url}
    variables |= {"OPENAI_API_KEY": "none", "ANTHROPIC_API_KEY": "none"}
    return subprocess.check_output([sys.executable, EXAMPLES / example], env=variables, text=True).splitlines()


def test_both_clients_send_trimmed_requests(provider: MockProvider) -> None:
    provider.call = ("build", {})
    assert run("trim_requests.py", provider) == [ANSWER, ANSWER]

    assert len(provider.requests) == 4
    assert not any("title" in json.dumps(request["tools"]) for request in provider.requests)
    to_openai, to_anthropic = (json.dumps(request["messages"][2]) for request in provider.requests[1::2])
    for result in to_openai, to_anthropic:
        assert len(result) < 25_000 and "error: no linker" in result
    assert "cache_control" in to_anthropic


def test_pydantic_ai_offers_selected_and_compressed_tools(provider: MockProvider) -> None:
    provider.call = ("refund_order", {"order": "17"})
    assert run("select_tools.py", provider) == [ANSWER]

    first, second = provider.requests
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in first["tools"]}
    assert list(offered) == ["track_parcel", "refund_order"]
    assert offered["refund_order"]["properties"]["reason"] == {"type": ["string", "null"]}
    assert second["tools"] == first["tools"]
    assert second["messages"][-1]["content"] == "Order 17 is refunded."


def test_fastmcp_serves_compressed_tools_that_still_work() -> None:
    async def talk() -> None:
        offline = {"FASTMCP_CHECK_FOR_UPDATES": "off"}
        server = StdioTransport(sys.executable, [str(EXAMPLES / "compressed_server.py")], offline, keep_alive=False)
        async with fastmcp.Client(server) as client:
            (tool,) = await client.list_tools()
            assert tool.input_schema["properties"]["language"] == {"type": ["string", "null"]}
            assert tool.input_schema["properties"]["days"]["maximum"] == 14
            assert (await client.call_tool("get_forecast", {"city": "Oslo"})).data == "Sunny in Oslo for 3 days."
            assert (await client.call_tool("get_forecast", {"city": "Oslo", "days": 15}, raise_on_error=False)).is_error

    asyncio.run(talk())
