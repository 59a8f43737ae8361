"""`schemacomp.toml` is read on request, and a keyword replaces its key."""

import json
from pathlib import Path
from typing import Any

import pytest

import schemacomp
from samples import request, shop, tool


def write(name: str, text: str) -> Path:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def keeps_title(**keywords: Any) -> bool:
    return "title" in schemacomp.compress(tool("ping"), **keywords).tools["input_schema"]


def test_the_file_is_read_only_on_request(monkeypatch: pytest.MonkeyPatch) -> None:
    file = write("schemacomp.toml", 'ignore = ["title"]').absolute()
    monkeypatch.chdir(write("inner/other.toml", "").parent)
    assert not keeps_title() and not keeps_title(config=False) and not keeps_title(config="other.toml")
    assert keeps_title(config=True) and keeps_title(config=file) and keeps_title(config=".")
    assert not keeps_title(config=True, ignore=[])
    monkeypatch.setenv("SCHEMACOMP_CONFIG", "other.toml")
    assert not keeps_title(config=True)


def test_rewrites_come_with_the_configuration_or_by_name() -> None:
    old, new = "Tells you where a parcel is at the moment.", "Locates a parcel."
    tools = [tool("track_parcel", old)]
    file = write("schemacomp-rewrites.jsonl", json.dumps({"old": old, "new": new}))
    write("schemacomp.toml", "")

    def descriptions(**keywords: Any) -> set[str]:
        compressed = schemacomp.compress(tools, **keywords).tools
        selected = schemacomp.Selector(tools, lexical=True, compress=True, **keywords).select("parcel")
        trimmed = schemacomp.Trimmer(**keywords).trim({**request(), "tools": tools})["tools"]
        return {sent[0]["description"] for sent in (compressed, selected, trimmed)}

    assert descriptions() == descriptions(config=True, level="lossless") == {old}
    assert descriptions(config=True) == descriptions(config=write("agent/empty.toml", ""), rewrites=file) == {new}
    assert descriptions(rewrites=file) == {new}


def test_a_keyword_leaves_the_rest_of_its_table() -> None:
    write("schemacomp.toml", "[trim]\nhead = 26\ntail = 500\ncache-markers = false")
    trimmer = schemacomp.Trimmer(config=True, tail=13, top_k=1, always=["ask_user"])
    sent = trimmer.trim({**request(), "tools": [*shop(), tool("print_label")]})
    assert [tool["name"] for tool in sent["tools"]] == ["ask_user", "track_parcel"]
    result = sent["messages"][2]["content"][0]
    assert result["content"].count("Compiling") == 3 and "cache_control" not in result


def test_paths_start_from_the_file_or_else_from_the_working_folder() -> None:
    config = write("agent/schemacomp.toml", '[selection]\nlexical = true\ntop-k = 1\nruns = ["runs.jsonl"]')
    write("agent/runs.jsonl", '{"query": "money back", "tools": ["refund_order"]}')
    runs = write("runs.jsonl", '{"query": "money back", "tools": ["ask_user"]}')
    assert schemacomp.Selector(shop(), config=config).rank("money") == ["refund_order"]
    assert schemacomp.Selector(shop(), config=config, runs=[runs]).rank("money") == ["ask_user"]
    write("runs.jsonl", "\n{}")
    with pytest.raises(schemacomp.Error, match="^runs.jsonl:2: "):
        schemacomp.Selector(shop(), config=config, runs=[runs])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"config": True}, "there is no schemacomp.toml in or above"),
        ({"config": "missing.toml"}, "^missing.toml: "),
        ({"config": "bad.toml"}, "^bad.toml: .* line 2"),
        ({"rewrites": "missing.jsonl"}, "^missing.jsonl: "),
        ({"config": 3}, "^config: "),
        ({"lossless": True}, "unknown setting `lossless`, expected one of level"),
        ({"level": "gentle"}, "`gentle`.*`level`"),
        ({"ignore": ["titel"]}, "titel"),
        ({"tool_description_cap": 0}, "tool-description-cap"),
    ],
)
def test_bad_settings(keywords: dict[str, Any], message: str) -> None:
    write("bad.toml", "\nlevl = 1")
    with pytest.raises(schemacomp.Error, match=message):
        schemacomp.compress(shop(), **keywords)


def test_what_a_command_warns_of_is_a_warning_at_the_call() -> None:
    with pytest.warns(UserWarning, match="no-such-model") as of_model:
        schemacomp.count_tokens(shop(), model="no-such-model")
    with pytest.warns(UserWarning, match="`ask_user`") as of_name:
        schemacomp.Selector([*shop(), tool("ask_user")], lexical=True)
    assert of_model[0].filename == of_name[0].filename == __file__
