"""Threads, forks and the installed command."""

import importlib.metadata
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import schemacomp
from samples import COMMAND, request, shop

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals or a named pipe")


def test_threads_can_share_a_trimmer() -> None:
    requests = [{**request(f"line {number}\n" * 4000), "tools": shop()[: number % 4]} for number in range(16)]
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(schemacomp.Trimmer().trim, requests))
    assert together == list(map(schemacomp.Trimmer().trim, requests))


def exits_cleanly(job: multiprocessing.process.BaseProcess) -> bool:
    job.start()
    job.join(timeout=60)
    job.kill()
    return job.exitcode == 0


@on_unix
def test_a_forked_process_can_go_on() -> None:
    trimmer, expected = schemacomp.Trimmer(), schemacomp.compress(shop())

    def work() -> None:
        assert schemacomp.compress(shop()) == expected
        assert trimmer.trim(request()) != request()

    assert exits_cleanly(multiprocessing.get_context("fork").Process(target=work))


@on_unix
def test_ranking_by_meaning_goes_on_in_a_forked_process() -> None:
    """This downloads the model once."""
    selector = schemacomp.Selector(shop())
    assert selector.rank("I want my money back", 1) == ["refund_order"]

    def work() -> None:
        assert selector.rank("give me a reimbursement", 1) == ["refund_order"]

    assert exits_cleanly(multiprocessing.get_context("fork").Process(target=work))


@on_unix
def test_other_threads_run_during_a_call() -> None:
    def work() -> None:
        # The call waits for a line that only a Python thread can write.
        os.mkfifo("runs")
        line = '{"query": "money", "tools": ["refund_order"]}'
        threading.Thread(target=Path("runs").write_text, args=[line]).start()
        assert schemacomp.Selector(shop(), lexical=True, runs=["runs"]).rank("money", 1) == ["refund_order"]

    assert exits_cleanly(multiprocessing.get_context("fork").Process(target=work))


@pytest.mark.parametrize("start", [[COMMAND], [sys.executable, "-m", "schemacomp"]])
def test_the_command_has_its_version_and_exit_statuses(start: list[str]) -> None:
    Path("tools.json").write_text(json.dumps(shop()))
    version = subprocess.check_output([*start, "--version"], text=True).split()
    assert version == ["schemacomp", schemacomp.__version__] == ["schemacomp", importlib.metadata.version("schemacomp")]
    runs = [["tools.json"], ["--fix", "tools.json"], ["missing.json"], ["--no-such-flag"]]
    assert [subprocess.call([*start, *run]) for run in runs] == [1, 0, 2, 2]


@on_unix
def test_ctrl_c_stops_the_command() -> None:
    # A shell's background job ignores the signal, and so would the command that it starts.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([COMMAND, "trim"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as running:
        signal.signal(signal.SIGINT, usual)
        assert running.stdin and running.stdout
        print(json.dumps(request("Done.")), file=running.stdin, flush=True)
        running.stdout.readline()
        running.send_signal(signal.SIGINT)
        assert running.wait(timeout=60) == -signal.SIGINT


def test_the_command_does_not_load_the_rest_of_the_module() -> None:
    program = "import sys, schemacomp.__main__; print('schemacomp._api' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
    assert all(hasattr(schemacomp, name) for name in schemacomp.__all__)
