"""One app server and one Chromium for all the browser tests.

`page` is a fresh 1280x720 tab, in which `page.goto("/Oracle?corpus=examples")` opens the shared server.
A test fails if its pages throw an error or ask anything of a host other than 127.0.0.1.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_S = 120  # a first request may have to compile the decoder on a busy machine


class Server:
    """`synsem app` in a process of its own, with `data` as its data folder."""

    def __init__(self, data: Path, *arguments):
        self.data, self.arguments = data, [str(argument) for argument in arguments]
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data / "server.log"
        data.mkdir(parents=True, exist_ok=True)
        self.start()

    def start(self):
        """Also starts it again after `kill`, on the same port and data."""
        command = [
            sys.executable,
            "-c",
            "from synsem.cli import main; main()",
            "app",
            "--port",
            str(self.port),
        ]
        settings = {
            "SYNSEM_DATA": str(self.data),
            "STREAMLIT_SERVER_HEADLESS": "true",
            "OMP_NUM_THREADS": "1",
        }
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command + self.arguments, env=os.environ | settings, cwd=self.data, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_S
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.kill()
        pytest.fail(f"the app did not start:\n{self.log.read_text()}")

    def cpu_seconds(self):
        """For the benchmarks, on Linux."""
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def kill(self):
        """SIGKILL: the server gets no chance to tidy up."""
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("data"))
    yield started
    started.kill()


@pytest.fixture
def start_server(tmp_path):
    """`start_server(*arguments of synsem app)` gives a Server of the test's own."""
    started = []

    def start(*arguments, data=tmp_path / "data"):
        started.append(Server(data, *arguments))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        # With no system Chromium, Playwright uses the one from `playwright install chromium`.
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        launched = playwright.chromium.launch(executable_path=path)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser, request):
    """`new_page(server=None, **context options)` opens a tab in a browser profile of its own."""
    contexts, faults = [], []

    def check_host(address):
        parts = urlsplit(address)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != "127.0.0.1":
            faults.append(f"a request for {address}")

    def open_page(server=None, **options):
        base_url = (server or request.getfixturevalue("server")).url
        context = browser.new_context(
            **{"base_url": base_url, "viewport": {"width": 1280, "height": 720}} | options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        context.on("request", lambda sent: check_host(sent.url))
        context.on("page", lambda page: page.on("websocket", lambda opened: check_host(opened.url)))
        context.on("weberror", lambda thrown: faults.append(f"a script error: {thrown.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
