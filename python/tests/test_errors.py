"""A bad argument raises `schemacomp.Error`, with its place."""

import pickle
from collections.abc import Callable
from typing import Any

import pytest

import schemacomp
from samples import request, shop, tool

TAKE_TOOLS = [schemacomp.compress, schemacomp.count_tokens, lambda tools: schemacomp.Selector(tools, lexical=True)]


@pytest.mark.parametrize("call", TAKE_TOOLS)
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({1, 2}, "a value of type set is not JSON"),
        (b"bytes", "a value of type bytes is not JSON"),
        (float("nan"), "NaN is not JSON"),
        (float("-inf"), "-inf is not JSON"),
        ({1: "one"}, "a key of type int is not JSON"),
        ("\ud83d", "a str with a lone surrogate is not valid Unicode"),
    ],
)
def test_what_is_not_json(call: Callable[[Any], object], value: object, cause: str) -> None:
    with pytest.raises(schemacomp.Error) as raised:
        call([tool("first"), tool("second", **{"a/b": {"default": value}})])
    assert raised.value.pointer == "/1/input_schema/properties/a~1b/default"
    assert str(raised.value) == f"tools{raised.value.pointer}: {cause}"


@pytest.mark.parametrize("call", TAKE_TOOLS)
@pytest.mark.parametrize(
    ("tools", "pointer"),
    [
        (None, ""),
        ("[]", ""),
        ({"type": "object"}, ""),
        ([*shop(), 7], "/3"),
        ([{"name": "ping"}], "/0"),
        ({"tools": [tool("ping"), {"description": "No name.", "input_schema": {}}]}, "/tools/1"),
    ],
)
def test_what_is_not_a_tool(call: Callable[[Any], object], tools: object, pointer: str) -> None:
    with pytest.raises(schemacomp.Error, match=f"^tools{pointer}: .*not a tool") as raised:
        call(tools)
    assert raised.value.pointer == pointer


def test_a_cycle_and_an_endless_value_are_refused() -> None:
    cycle: list[Any] = []
    cycle.append(cycle)
    doubled: Any = "x" * 100_000
    for _ in range(60):
        doubled = (doubled, doubled)
    with pytest.raises(schemacomp.Error, match="contains itself"):
        schemacomp.compress(cycle)
    with pytest.raises(schemacomp.Error, match="limit of 64 MiB"):
        schemacomp.compress(doubled)


def test_the_deepest_schema_that_is_allowed_works() -> None:
    schema: dict[str, Any] = {"title": "Leaf", "type": "string"}
    for _ in range(126):
        schema = {"items": schema}
    deepest = {"name": "deep", "input_schema": schema}
    assert schemacomp.compress(deepest).tokens_before == schemacomp.count_tokens(deepest)
    with pytest.raises(schemacomp.Error, match="limit of 128 levels"):
        schemacomp.compress([deepest])


def test_a_trimmer_outlives_a_bad_request() -> None:
    trimmer = schemacomp.Trimmer()
    with pytest.raises(schemacomp.Error, match="^request: not a request"):
        trimmer.trim({"prompt": "Hello"})
    with pytest.raises(schemacomp.Error, match="^request/messages/0: a value of type object is not JSON"):
        trimmer.trim({"messages": [object()]})
    assert trimmer.trim(request()) == schemacomp.Trimmer().trim(request())


@pytest.mark.parametrize(
    ("query", "k", "culprit"), [(None, 1, "query"), ("a", 0, "k"), ("a", -1, "k"), ("a", "2", "k")]
)
def test_a_bad_question(query: Any, k: Any, culprit: str) -> None:
    with pytest.raises(schemacomp.Error, match=f"^{culprit}: expected"):
        schemacomp.Selector(shop(), lexical=True).select(query, k)


def test_an_error_can_cross_processes() -> None:
    error = pickle.loads(pickle.dumps(schemacomp.Error("tools/0: wrong", "/0")))
    assert (str(error), error.pointer) == ("tools/0: wrong", "/0")
