"""The module gives what the commands give."""

import copy
import enum
import json
from collections import OrderedDict
from types import MappingProxyType
from typing import Any

import pytest

import schemacomp
from samples import ROOT, command, fixture, request, shop, tool

CASES = sorted(f"cases/{path.name}" for path in (ROOT / "fixtures/cases").glob("*.json"))


@pytest.mark.parametrize("name", ["tools/helpdesk.json", *CASES])
def test_compress_agrees_with_the_command(name: str) -> None:
    tools = fixture(name)
    result = schemacomp.compress(tools)
    report = command("--format", "json", "-", stdin=tools)

    assert json.dumps(result.tools) == json.dumps(command("--fix", "-", stdin=tools))
    assert result.findings == [
        {key: finding[key] for key in schemacomp.Finding.__annotations__} for finding in report["findings"]
    ]
    assert result.tokens_before == report["summary"]["tokens_before"]
    assert result.tokens_after == report["summary"]["tokens_after"]


def test_a_finding_has_the_keys_of_its_type() -> None:
    (title,) = schemacomp.compress([tool("ping")]).findings
    assert (title["rule"], title["tool"], title["pointer"]) == ("title", "ping", "/0/input_schema/title")
    assert list(title) == list(schemacomp.Finding.__annotations__)
    assert list(title["fix"] or {}) == list(schemacomp.Fix.__annotations__)


def test_no_tools_and_a_providers_own_pass_through() -> None:
    search = {"type": "web_search_20250305", "name": "web_search"}
    assert schemacomp.compress([]) == schemacomp.Compression([], [], 0, 0)
    assert schemacomp.compress([search, tool("ping")]).tools[0] == search


@pytest.mark.parametrize("model", [None, "gpt-4o", "claude-sonnet-4-5"])
def test_count_tokens_agrees_with_the_command(model: str | None) -> None:
    tools = [*shop(), {**tool("later"), "defer_loading": True}]
    report = command("tokens", "--format", "json", *(["--model", model] if model else []), "-", stdin=tools)
    assert schemacomp.count_tokens(tools, model=model) == report["tool_tokens"] > 0


def test_select_keeps_the_order_of_the_tools_and_rank_does_not() -> None:
    selector = schemacomp.Selector(shop(), lexical=True)
    assert selector.select("refund my order", k=2) == shop()[:2]
    assert selector.rank("refund my order", k=2) == ["refund_order", "track_parcel"]


def test_select_agrees_with_the_command() -> None:
    declarations = [{"name": t["name"], "parametersJsonSchema": t["input_schema"], "tags": ["shop"]} for t in shop()]
    for tools in fixture("select/tools.json"), [{"functionDeclarations": declarations}]:
        printed = command("select", "--lexical", "--compress", "-k2", "--query", "refund my order", "-", stdin=tools)
        assert schemacomp.Selector(tools, lexical=True, compress=True).select("refund my order", k=2) == printed


def test_trim_agrees_with_the_command() -> None:
    trimmed = schemacomp.Trimmer().trim_with_report(request())
    assert trimmed.request == command("trim", stdin=request()) == schemacomp.Trimmer().trim(request())
    assert trimmed.tokens_after < trimmed.tokens_before / 2


def test_a_skipped_step_is_noted() -> None:
    trimmed = schemacomp.Trimmer(level="lossless", head=10).trim_with_report(request())
    assert trimmed.notes == ["truncate is skipped: the lossless level drops nothing"]


def test_arguments_are_neither_changed_nor_shared() -> None:
    sent = request()
    before = copy.deepcopy(sent)
    selector = schemacomp.Selector(sent["tools"], lexical=True)
    schemacomp.compress(sent).tools["messages"][0].clear()
    schemacomp.Trimmer().trim(sent)["messages"][0].clear()
    selector.select("parcel")[0].clear()
    assert sent == before
    assert selector.select("parcel") == before["tools"]


def test_values_come_back_exactly() -> None:
    class Size(enum.IntEnum):
        HUGE = 2**70

    class Colour(str, enum.Enum):
        RED = "red"

    moved = OrderedDict(a=1, b=2)
    moved.move_to_end("a")
    values: list[Any] = [
        2**64 + 1,
        -(10**40),
        1.0,
        -0.0,
        0.1,
        1e300,
        True,
        None,
        'é\0"\n😀',
        Size.HUGE,
        Colour.RED,
        moved,
    ]
    kept = schemacomp.compress(MappingProxyType(tool("pick", value={"enum": tuple(values)}))).tools
    assert "title" not in kept["input_schema"]
    assert json.dumps(kept["input_schema"]["properties"]["value"]["enum"]) == json.dumps(values)
