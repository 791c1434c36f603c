"""`topseed demo` as a process."""

import os
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.cli.conftest import RESULTS


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_its_page_and_leaves_nothing_behind(tmp_path, stop):
    (tmp_path / "results.csv").write_text(RESULTS)
    (scratch := tmp_path / "scratch").mkdir()
    # A shell's background job, which the test run may be, would hand down an ignored Ctrl-C.
    program = (
        "import signal; signal.signal(2, signal.default_int_handler); from bot.cli.main import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, "demo", "--no-browser", "--from", tmp_path / "results.csv"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address) as page:
                assert b"Viewing as" in page.read()
            with build_opener(ProxyHandler({})).open(process.stdout.readline().split()[-1]) as page:
                assert b"How this ladder works" in page.read()
            assert list(scratch.glob("*/topseed.db"))
        finally:
            process.send_signal(stop)
        _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (0, "")
    assert list(scratch.iterdir()) == []


def refusal(ran):
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    return ran.err


def test_a_port_in_use_gets_one_line(topseed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(topseed(f"demo --from results.csv --port {port}"))


def test_a_missing_or_empty_file_gets_one_line(topseed, tmp_path):
    assert "Cannot read gone.csv" in refusal(topseed("demo --from gone.csv"))
    (tmp_path / "empty.csv").write_text(RESULTS.partition("\n")[0])
    assert "no matches" in refusal(topseed("demo --from empty.csv"))


def test_without_its_extra_it_says_how_to_install_it(topseed, monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    assert 'pip install ".[demo]"' in refusal(topseed("demo"))
